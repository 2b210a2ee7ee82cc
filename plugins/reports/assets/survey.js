// Leads one listener through their trials, and keeps the answers across reloads.
(() => {
  const { survey, format } = document.body.dataset;
  // An address that ends in #7 is the seventh listener's.
  const linkNumber = Number(location.hash.match(/^#0*([1-9]\d{0,8})$/)?.[1]) || undefined;
  const storageKey = `rostrum-survey-${survey}${linkNumber ? `-${linkNumber}` : ""}`;
  const byId = (id) => document.getElementById(id);
  const trial = byId("trial");
  const secondsOf = (song) => Number(byId(`song-${song}`).dataset.seconds);
  const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
  const played = new Set();

  function withStorage(action) {
    try {
      return action(localStorage);
    } catch {
      byId("no-storage").hidden = false;
      return null;
    }
  }

  let state = withStorage((storage) => JSON.parse(storage.getItem(storageKey))) ?? design.newListener(linkNumber);

  const trialId = () => state.order[state.step - 1];
  const trialSongs = () => trialId().split(" ");
  // A trial has no answers, and takes none, until its songs have been played.
  const answersOf = (form) => (form === trial ? state.ratings[trialId()] : state.experience);

  function valueOf(input) {
    if (input.form !== trial || design.task === "human") return input.value === "yes";
    return design.task === "choice" ? trialSongs()[input.value] : Number(input.value);
  }

  function show() {
    const form = state.step === 0 ? byId("experience") : trialId() ? trial : byId("finish");
    const answers = answersOf(form);
    const inputs = [...form.querySelectorAll("input")];
    const unit = design.task === "choice" ? "Pair" : "Piece";
    const seconds = state.order.flatMap((id) => id.split(" ")).reduce((sum, song) => sum + secondsOf(song), 0);
    for (const other of document.forms) other.hidden = other !== form;
    for (const input of inputs) input.checked = answers?.[input.name] === valueOf(input);
    for (const question of form.querySelectorAll("fieldset")) question.disabled = !answers;
    trial.dataset.song = trialId() ?? "";
    trial.querySelector("h2").textContent = `${unit} ${state.step} of ${state.order.length}`;
    byId("extent").textContent = `${counted(state.order.length, unit.toLowerCase())}, about ${counted(Math.ceil(seconds / 60), "minute")}`;
    byId("play-first").hidden = Boolean(answers);
    byId("back").disabled = state.step === 0;
    byId("next").disabled = inputs.length === 0 || inputs.some((input) => answers?.[input.name] === undefined);
    byId("restart").hidden = !state.saved;
    Object.assign(document.querySelector("progress"), { max: state.order.length + 1, value: state.step });
  }

  function change(edit) {
    edit();
    withStorage((storage) => storage.setItem(storageKey, JSON.stringify({ ...state, format: Number(format) })));
    show();
  }

  function go(step) {
    speaker.stop();
    played.clear();
    byId("guidelines").open = step === 0;
    change(() => (state.step = step));
  }

  function save() {
    change(() => (state.saved = new Date().toISOString()));
    const { listener, number, saved, experience, order, ratings } = state;
    const text = JSON.stringify({ format: Number(format), survey, listener, number, saved, experience, order, ratings }, null, 1);
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    link.download = `answers-${listener}.json`;
    link.click();
  }

  // A player's button starts and stops the song that `songOf` names, and a click on its timeline plays from there.
  function attach(player, songOf, started) {
    const button = player.querySelector("button");
    const timeline = player.querySelector(".timeline");
    const showPlaying = (playing) => {
      player.classList.toggle("playing", playing);
      button.textContent = playing ? "Stop" : "Play";
    };
    const start = (share) => {
      const length = secondsOf(songOf());
      const moved = (seconds) => {
        player.dataset.position = seconds.toFixed(2);
        player.style.setProperty("--played", length > 0 ? seconds / length : 0);
      };
      speaker.play(byId(`song-${songOf()}`).textContent, share * length, length, { moved, stopped: () => showPlaying(false) });
      moved(share * length);
      showPlaying(true);
      started?.(songOf());
    };
    button.addEventListener("click", () => (player.classList.contains("playing") ? speaker.stop() : start(0)));
    timeline.addEventListener("click", (event) => {
      const box = timeline.getBoundingClientRect();
      start(Math.max(0, (event.clientX - box.left) / box.width));
    });
  }

  function notePlayed(song) {
    played.add(song);
    if (trialSongs().every((id) => played.has(id))) change(() => (state.ratings[trialId()] ??= {}));
  }

  attach(byId("sound-test"), () => "test");
  trial.querySelectorAll(".player").forEach((player, side) => attach(player, () => trialSongs()[side], notePlayed));
  addEventListener("change", ({ target }) =>
    change(() => {
      answersOf(target.form)[target.name] = valueOf(target);
      state.saved = null;
    }),
  );
  addEventListener("submit", (event) => event.preventDefault());
  addEventListener("hashchange", () => location.reload());
  // A second tab carries on from the first, rather than writing its older answers over them.
  addEventListener("storage", ({ key, newValue }) => {
    if (key !== storageKey || !newValue) return;
    state = JSON.parse(newValue);
    speaker.stop();
    played.clear();
    show();
  });
  byId("back").addEventListener("click", () => go(state.step - 1));
  byId("next").addEventListener("click", () => go(state.step + 1));
  byId("save").addEventListener("click", save);
  byId("restart").addEventListener("click", () => {
    if (!confirm("This clears the answers from the browser. Is their file saved?")) return;
    state = design.newListener(state.number && state.number + 1);
    go(0);
  });
  go(state.step);
})();
