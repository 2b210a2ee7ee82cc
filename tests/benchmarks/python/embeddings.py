"""Times the figures of an embedding model, without the model, and tries their intervals: embeddings.py PYTHON_WITH_THE_PEER."""

import subprocess
import sys
import tempfile
import timeit
from functools import partial
from pathlib import Path

import numpy as np
import rostrum

SIZES = [(1000, 200, 768), (1000, 1000, 384), (1000, 1000, 768), (5000, 5000, 768)]


def tables(real: int, made: int, dimensions: int, seed: int = 0, shift: float = 0.1) -> dict[str, np.ndarray]:
    """As in real embeddings, the variance falls from one direction to the next."""
    random = np.random.default_rng(0)
    mixing = random.normal(size=(dimensions, dimensions)) / np.sqrt(np.arange(1, dimensions + 1))[:, None]
    random = np.random.default_rng([1, seed])
    return {
        "real": random.normal(size=(real, dimensions)) @ mixing,
        "made": random.normal(shift, 1 + shift, size=(made, dimensions)) @ mixing,
    }


def comparison_of(real: np.ndarray, made: np.ndarray) -> partial:
    rows = np.vstack([real, made])
    model = rostrum.embedding(lambda pieces: rows[[int(piece.name) for piece in pieces]], name="stored")
    piece = rostrum.Piece([[0.0, 1, 60]])
    judge = rostrum.Judge(dict.fromkeys(range(len(real)), piece), metrics=[model])
    return partial(judge.compare, {"made": dict.fromkeys(range(len(real), len(rows)), piece)})


def print_coverage(draws: int = 200) -> None:
    """How often an interval holds the mean of its figure over all the draws."""
    print("\n| Shift | Frechet | Kernel | Precision | Recall |\n|---|---|---|---|---|")
    for shift in (0, 0.1):
        found = [comparison_of(**tables(300, 200, 256, seed, shift))().embeddings for seed in range(draws)]
        values, lows, highs = (np.array([table[key] for table in found]) for key in ("value", "low", "high"))
        shares = ((lows <= values.mean(axis=0)) & (values.mean(axis=0) <= highs)).mean(axis=0)
        print(f"| {shift} | {' | '.join(f'{share:.1%}' for share in shares)} |")


def main(python: str, folder: Path) -> None:
    files = [folder / f"{index}.npz" for index in range(len(SIZES))]
    for file, size in zip(files, SIZES, strict=True):
        np.savez(file, allow_pickle=False, **tables(*size))
    theirs = subprocess.check_output([python, Path(__file__).with_name("frechet_peer.py"), *files]).split()
    print("| Pieces and dimensions | Its distance, ms | Ours, ms | Faster | All of `embeddings`, ms |")
    print("|---|---|---|---|---|")
    for (real, made, dimensions), peer in zip(SIZES, map(float, theirs), strict=True):
        given = tables(real, made, dimensions)
        alone = min(timeit.repeat(partial(rostrum.frechet_distance, **given), number=1, repeat=3))
        whole = min(timeit.repeat(comparison_of(**given), number=1, repeat=2))
        print(
            f"| {real:,} against {made:,}, {dimensions} | {1000 * peer:.0f} | {1000 * alone:.0f} "
            f"| {peer / alone:.1f}x | {1000 * whole:.0f} |"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
    print_coverage()
