"""Time Deep Composer's retrieval beside FAISS's flat binary index.

    python bench.py BUILD_DIR [DATA_DIR]

A million random codes of 64 digits. FAISS counts bits, so it gets each digit one-hot and its
distances are twice ours. It is timed with one query a call, as in composing, and with all in one.
"""

import json
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

import faiss
import numpy as np
from numpy.typing import NDArray

SEGMENTS = 1_000_000
QUERIES = 64
DIGITS = 64


def one_hot(digits: NDArray[np.uint8]) -> NDArray[np.uint8]:
    nibbles = np.left_shift(np.uint8(1), digits)
    return np.ascontiguousarray(nibbles[:, ::2] | nibbles[:, 1::2] << 4, dtype=np.uint8)


def check_answers(
    index: faiss.IndexBinaryFlat, queries: NDArray[np.uint8], count: int, ours: list[list[list[int]]]
) -> None:
    """We also return all that tie with the last, so FAISS's choice must be among ours."""
    for distances, labels, matches in zip(*index.search(queries, count), ours, strict=True):
        same_distances = [2 * distance for distance, _ in matches[:count]] == distances.tolist()
        if not same_distances or not set(labels.tolist()) <= {label for _, label in matches}:
            sys.exit("the answers differ from FAISS's")


def time_faiss(
    index: faiss.IndexBinaryFlat, queries: NDArray[np.uint8], count: int
) -> tuple[float, float]:
    def singly() -> None:
        for query in queries:
            index.search(query[None], count)

    return (
        min(timeit.repeat(singly, number=1, repeat=3)),
        min(timeit.repeat(lambda: index.search(queries, count), number=1, repeat=3)),
    )


def main() -> None:
    program = Path(sys.argv[1]) / "benchmarks" / "time_retrieval"
    random = np.random.default_rng(1)
    codes = random.integers(4, size=(SEGMENTS, DIGITS), dtype=np.uint8)
    queries = random.integers(4, size=(QUERIES, DIGITS), dtype=np.uint8)
    index = faiss.IndexBinaryFlat(4 * DIGITS)
    index.add(one_hot(codes))
    print("| Nearest | Threads | Rostrum, ms a query | FAISS, singly | FAISS, batched | Speed-up |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder) / "codes", Path(folder) / "queries"]
        codes.tofile(files[0])
        queries.tofile(files[1])
        for count, threads in ((1, 1), (64, 1), (64, 2)):
            command = [str(part) for part in (program, *files, count, threads)]
            ours = json.loads(subprocess.check_output(command))
            faiss.omp_set_num_threads(threads)
            check_answers(index, one_hot(queries), count, ours["matches"])
            theirs = time_faiss(index, one_hot(queries), count)
            times = " | ".join(f"{1e3 * each / QUERIES:.3f}" for each in (ours["seconds"], *theirs))
            print(f"| {count} | {threads} | {times} | {min(theirs) / ours['seconds']:.1f}x |")


if __name__ == "__main__":
    main()
