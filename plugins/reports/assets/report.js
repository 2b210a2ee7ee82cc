document.querySelectorAll(".player").forEach(synthesiser.attach);

// Paper cannot be unfolded.
addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((fold) => (fold.open = true)));
