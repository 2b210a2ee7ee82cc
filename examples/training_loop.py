"""Scores a model after every epoch, and keeps the best checkpoint: training_loop.py REAL OUT.

The model is a table of the odds of each note after another, fitted by gradient descent in NumPy.
A PyTorch model takes its place with no change to the loop.
"""

import sys
from pathlib import Path

import numpy as np
import rostrum

EPOCHS = 8
NOTES = 64
LONGEST = 8  # in sixteenths


def read_tunes(real: Path) -> list[np.ndarray]:
    """A token for each note, which stands for its pitch and its length."""
    tunes = []
    for piece in rostrum.read(real, tracks="melody"):
        sixteenths = 4 * (piece.notes["end"] - piece.notes["start"]) / piece.ticks_per_quarter
        lengths = np.clip(np.rint(sixteenths), 1, LONGEST).astype(int)
        tunes.append(piece.notes["pitch"] * LONGEST + lengths - 1)
    return tunes


class Model:
    def __init__(self, tunes: list[np.ndarray]) -> None:
        self.tokens, text = np.unique(np.concatenate(tunes), return_inverse=True)
        counts = np.zeros((len(self.tokens), len(self.tokens)))
        np.add.at(counts, (text[:-1], text[1:]), 1)
        self.targets = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        self.logits = np.zeros_like(counts)

    def odds(self) -> np.ndarray:
        weights = np.exp(self.logits)
        return weights / weights.sum(axis=1, keepdims=True)

    def train_one_epoch(self) -> None:
        for _ in range(10):
            self.logits += self.targets - self.odds()

    def sample(self, count: int, random: np.random.Generator) -> list[np.ndarray]:
        """Each piece is an array of start, end and pitch, with its times in quarter notes."""
        thresholds = self.odds().cumsum(axis=1)[:, :-1]
        states = [random.integers(len(self.tokens), size=count)]
        for _ in range(NOTES - 1):
            states.append((random.random((count, 1)) > thresholds[states[-1]]).sum(axis=1))
        tokens = self.tokens[np.transpose(states)]
        lengths = (tokens % LONGEST + 1) / 4
        ends = lengths.cumsum(axis=1)
        return list(np.stack([ends - lengths, ends, tokens // LONGEST], axis=2))


def main(real: Path, out: Path) -> None:
    judge = rostrum.Judge(real, tracks="melody")
    model = Model(read_tunes(real))
    best = -1.0
    for epoch in range(1, EPOCHS + 1):
        model.train_one_epoch()
        result = judge.compare({f"epoch {epoch}": model.sample(100, np.random.default_rng(0))})
        score = result.ranking["score"].iloc[0]
        print(f"epoch {epoch}: {score:.4f}")
        if score > best:
            best = score
            result.save(out)
            np.savez(out / "best.npz", epoch=epoch, tokens=model.tokens, logits=model.logits)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
