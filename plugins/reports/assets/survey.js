// Leads one listener through the pieces in an order of their own, and keeps the answers across reloads.
(() => {
  const { survey, format } = document.body.dataset;
  const storageKey = `rostrum-survey-${survey}`;
  const byId = (id) => document.getElementById(id);
  const songs = new Map([...document.querySelectorAll(".song")].map((form) => [form.dataset.song, form]));
  const randomWords = (count) => [...crypto.getRandomValues(new Uint32Array(count))];

  function newListener() {
    const lots = randomWords(songs.size);
    return {
      listener: randomWords(2).map((word) => word.toString(16).padStart(8, "0")).join(""),
      order: [...songs.keys()].map((id, i) => [lots[i], id]).sort((a, b) => a[0] - b[0]).map(([, id]) => id),
      experience: {},
      ratings: {},
      step: 0,
      saved: null,
    };
  }

  function withStorage(action) {
    try {
      return action(localStorage);
    } catch {
      byId("no-storage").hidden = false;
      return null;
    }
  }

  let state = withStorage((storage) => JSON.parse(storage.getItem(storageKey))) ?? newListener();

  const steps = () => [byId("experience"), ...state.order.map((id) => songs.get(id)), byId("finish")];

  // A piece has no answers, and takes none, until it has been played.
  const answersOf = (form) => (form.dataset.song ? state.ratings[form.dataset.song] : state.experience);
  const valueOf = (input) => (input.form.dataset.song ? Number(input.value) : input.value === "yes");

  function show() {
    const forms = steps();
    const form = forms[state.step];
    const answers = answersOf(form);
    const inputs = [...form.querySelectorAll("input")];
    for (const other of forms) other.hidden = other !== form;
    for (const input of inputs) input.checked = answers?.[input.name] === valueOf(input);
    for (const question of form.querySelectorAll("fieldset")) question.disabled = !answers;
    if (form.dataset.song) form.querySelector("h2").textContent = `Piece ${state.step} of ${songs.size}`;
    byId("back").disabled = state.step === 0;
    byId("next").disabled = inputs.length === 0 || inputs.some((input) => answers?.[input.name] === undefined);
    byId("restart").hidden = !state.saved;
    Object.assign(document.querySelector("progress"), { max: forms.length - 1, value: state.step });
  }

  function change(edit) {
    edit();
    withStorage((storage) => storage.setItem(storageKey, JSON.stringify(state)));
    show();
  }

  function go(step) {
    synthesiser.stop();
    byId("guidelines").open = step === 0;
    change(() => (state.step = step));
  }

  function save() {
    change(() => (state.saved = new Date().toISOString()));
    const { listener, saved, experience, order, ratings } = state;
    const text = JSON.stringify({ format: Number(format), survey, listener, saved, experience, order, ratings }, null, 1);
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    link.download = `answers-${listener}.json`;
    link.click();
  }

  document.querySelectorAll(".player").forEach(synthesiser.attach);
  addEventListener("started", ({ target }) => change(() => (state.ratings[target.closest(".song").dataset.song] ??= {})));
  addEventListener("change", ({ target }) =>
    change(() => {
      answersOf(target.form)[target.name] = valueOf(target);
      state.saved = null;
    }),
  );
  addEventListener("submit", (event) => event.preventDefault());
  // A second tab carries on from the first, rather than writing its older answers over them.
  addEventListener("storage", ({ key, newValue }) => {
    if (key !== storageKey || !newValue) return;
    state = JSON.parse(newValue);
    synthesiser.stop();
    show();
  });
  byId("back").addEventListener("click", () => go(state.step - 1));
  byId("next").addEventListener("click", () => go(state.step + 1));
  byId("save").addEventListener("click", save);
  byId("restart").addEventListener("click", () => {
    if (!confirm("This clears the answers from the browser. Is their file saved?")) return;
    state = newListener();
    go(0);
  });
  go(state.step);
})();
