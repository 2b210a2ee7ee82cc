"""Times the figures of an embedding model, without the model: embeddings.py PYTHON_WITH_THE_PEER."""

import subprocess
import sys
import tempfile
import timeit
from functools import partial
from pathlib import Path

import numpy as np
import rostrum

SIZES = [(1000, 200, 768), (1000, 1000, 384), (1000, 1000, 768), (5000, 5000, 768)]


def tables(real: int, made: int, dimensions: int) -> dict[str, np.ndarray]:
    """As in real embeddings, the variance falls from one direction to the next."""
    random = np.random.default_rng(0)
    mixing = random.normal(size=(dimensions, dimensions)) / np.sqrt(np.arange(1, dimensions + 1))[:, None]
    return {
        "real": random.normal(size=(real, dimensions)) @ mixing,
        "made": random.normal(0.1, 1.1, size=(made, dimensions)) @ mixing,
    }


def comparison_of(real: np.ndarray, made: np.ndarray) -> partial:
    rows = np.vstack([real, made])
    model = rostrum.embedding(lambda pieces: rows[[int(piece.name) for piece in pieces]], name="stored")
    piece = rostrum.Piece([[0.0, 1, 60]])
    judge = rostrum.Judge(dict.fromkeys(range(len(real)), piece), metrics=[model])
    return partial(judge.compare, {"made": dict.fromkeys(range(len(real), len(rows)), piece)})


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
