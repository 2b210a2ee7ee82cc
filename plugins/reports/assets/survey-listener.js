// Decides what one listener hears, and in which order. A trial is a song's id, or the ids of a pair as they are played.
const design = (() => {
  const { task, roundsHeard } = document.body.dataset;
  const rounds = document.body.dataset.rounds.split(",").map((round) => round.split(" "));
  const randomWord = () => crypto.getRandomValues(new Uint32Array(1))[0];
  const shuffled = (items) => items.map((item) => [randomWord(), item]).sort((a, b) => a[0] - b[0]).map(([, item]) => item);
  const pairsOf = (round) => round.flatMap((a, i) => round.slice(i + 1).map((b) => shuffled([a, b]).join(" ")));

  // Each listener's number takes up the rounds where the one before left off, so that all are heard equally often.
  function newListener(number = 1 + (randomWord() % rounds.length)) {
    const first = ((number - 1) * roundsHeard) % rounds.length;
    const own = [...rounds, ...rounds].slice(first, first + Number(roundsHeard));
    return {
      listener: [randomWord(), randomWord()].map((word) => word.toString(16).padStart(8, "0")).join(""),
      number,
      order: shuffled(task === "choice" ? own.flatMap(pairsOf) : own.flat()),
      experience: {},
      ratings: {},
      step: 0,
      saved: null,
    };
  }

  return { task, newListener };
})();

