// Sorting, choosing a piece, and links into folds.

// The first click puts the lowest first. Cells without a number stay last either way.
function sortBy(heading) {
  const table = heading.closest("table");
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const collator = new Intl.Collator("en", { numeric: true });
  const rows = [...table.tBodies[0].rows].map((row) => {
    const text = row.cells[heading.cellIndex].textContent;
    return { row, text, number: parseFloat(text.replace("−", "-")) };
  });
  const byText = (a, b) => sign * collator.compare(a.text, b.text);
  const byNumber = (a, b) => isNaN(a.number) - isNaN(b.number) || sign * (a.number - b.number);
  table.tBodies[0].append(...rows.sort(heading.matches(".text") ? byText : byNumber).map(({ row }) => row));
  table.parentNode.scrollTop = 0;
}

for (const heading of document.querySelectorAll(".sortable th")) {
  heading.replaceChildren(element("button", { textContent: heading.textContent, onclick: () => sortBy(heading) }));
}

function choose(player) {
  const gallery = player.parentNode;
  if (gallery.querySelector(".playing")) synthesiser.stop();
  for (const other of gallery.querySelectorAll(".player")) other.hidden = other !== player;
  for (const link of gallery.querySelectorAll("a")) link.ariaCurrent = link.getAttribute("href") === `#${player.id}` || null;
}

for (const gallery of document.querySelectorAll(".gallery")) {
  choose(gallery.querySelector(".player"));
  const rows = [...gallery.querySelector("tbody").rows];
  const silent = rows.filter((row) => !row.querySelector("a"));
  if (silent.length === 0) continue;
  const all = element("input", { type: "checkbox", onchange: () => silent.forEach((row) => (row.hidden = !all.checked)) });
  const label = element("label");
  label.append(all, ` List ${silent.length} more, without piano rolls. `);
  gallery.querySelector(".caption").prepend(label);
  all.onchange();
}

// In a notebook's frame a link to a fragment would load the notebook, so the page follows its own.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link) return;
  event.preventDefault();
  const target = document.getElementById(link.getAttribute("href").slice(1));
  if (target.matches(".player")) {
    choose(target);
    target.scrollIntoView({ block: "nearest" });
    return;
  }
  for (let fold = target.closest("details"); fold; fold = fold.parentNode.closest("details")) fold.open = true;
  const heading = target.querySelector("summary, h2");
  if (heading.matches("h2")) heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
  target.scrollIntoView();
});

// Paper cannot be unfolded.
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((fold) => (fold.open = true)));
