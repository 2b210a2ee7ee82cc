// Gives each piano roll its controls. The notes are read back from the roll's own paths.
"use strict";

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

// Each note of a track is "m", its step in milliseconds and semitones from the last one's end, "h", and its length.
function notesOf(track) {
  const velocities = track.dataset.velocities.split(" ");
  const pedalled = (track.dataset.pedalled ?? "0").split(" ");
  const drum = track.parentNode.matches(".drums") ? 128 : 0;
  let end = 0;
  let pitch = 0;
  return [...track.getAttribute("d").matchAll(/m(-?\d+) (-?\d+)h(\d+)/g)].map(([, wait, fall, length], i) => {
    const start = end + Number(wait);
    end = start + Number(length);
    pitch -= Number(fall);
    return [start, Number(length) + Number(pedalled[i] ?? pedalled[0]), pitch + drum, velocities[i] ?? velocities[0]];
  });
}

function equip(player) {
  const length = Number(player.dataset.seconds);
  const timeline = player.querySelector(".timeline");
  const tracks = [...player.querySelectorAll("[data-track]")];
  const button = element("button", { className: "play", textContent: "Play" });
  let position = 0;
  let until = length;

  const isPlaying = () => player.classList.contains("playing");
  const show = (playing) => {
    player.classList.toggle("playing", playing);
    button.textContent = playing ? "Stop" : "Play";
  };
  const moved = (seconds) => {
    position = seconds;
    player.dataset.position = seconds.toFixed(2);
    player.style.setProperty("--played", length > 0 ? seconds / length : 0);
    timeline.ariaValueNow = Math.round(seconds);
  };
  const start = (from, to = length) => {
    const notes = tracks.filter((track) => !track.matches(".muted")).flatMap(notesOf);
    const heard = notes.filter(([onset]) => onset < 1000 * to - 1).sort((a, b) => a[0] - b[0]);
    until = to;
    synthesiser.play(heard.join(), from, to, { moved, stopped: () => show(false) });
    show(true);
  };
  const toggle = () => (isPlaying() ? synthesiser.stop() : start(0));

  button.addEventListener("click", toggle);
  Object.assign(timeline, { tabIndex: 0, role: "slider", ariaLabel: "Seconds played", ariaValueNow: 0, ariaValueMax: Math.round(length) });
  timeline.addEventListener("click", (event) => {
    const box = timeline.getBoundingClientRect();
    start(Math.max(0, (event.clientX - box.left) / box.width) * length);
  });
  timeline.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -length / 8, ArrowRight: length / 8, Home: -length }[event.key];
    if (event.altKey || event.metaKey || (step === undefined && event.key !== " " && event.key !== "Enter")) return;
    event.preventDefault();
    if (step === undefined) toggle();
    else start(Math.min(Math.max((isPlaying() ? position : 0) + step, 0), length));
  });
  for (const finding of player.querySelectorAll("[data-span]")) {
    finding.title = "Play these bars";
    finding.addEventListener("click", () => start(...finding.dataset.span.split(" ").map(Number)));
  }

  const mutes = element("div", { className: "tracks", role: "group", ariaLabel: "Tracks that sound" });
  for (const track of tracks.length > 1 ? tracks : []) {
    const mute = element("button", { textContent: track.dataset.track, title: "Mute or unmute", ariaPressed: true });
    mute.style.setProperty("--track", track.getAttribute("stroke"));
    mute.addEventListener("click", () => {
      mute.ariaPressed = !track.classList.toggle("muted");
      if (isPlaying()) start(position, until);
    });
    mutes.append(mute);
  }
  player.prepend(button);
  timeline.after(mutes);
}

// A page of many systems has hundreds of rolls, nearly all folded away.
const equipped = new WeakSet();
function equipUnfolded(scope) {
  for (const player of scope.querySelectorAll(".player")) {
    if (equipped.has(player) || player.closest("details:not([open])")) continue;
    equipped.add(player);
    equip(player);
  }
}
// The rolls of each fault in turn, with a zero byte after each, deflated and in Base64.
async function unpack(diagnosis) {
  const bytes = Uint8Array.from(atob(diagnosis.dataset.packed), (letter) => letter.charCodeAt(0));
  delete diagnosis.dataset.packed;
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw"));
  const rolls = (await new Response(stream).text()).split("\0");
  diagnosis.querySelectorAll(".players").forEach((place, i) => (place.innerHTML = rolls[i]));
}

equipUnfolded(document);
document.addEventListener("toggle", async ({ target }) => {
  if (target.open && target.dataset.packed) await unpack(target);
  if (target.open) equipUnfolded(target);
  else if (target.querySelector(".playing")) synthesiser.stop();
}, true);
addEventListener("keydown", (event) => event.key === "Escape" && synthesiser.stop());
