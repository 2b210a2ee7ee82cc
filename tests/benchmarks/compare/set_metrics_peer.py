"""The set metrics in NumPy and SciPy on all cores, with the same splits for a baseline.

set_metrics_peer.py TABLE       rows of float64: the reference, then as many candidates
"""

import json
import sys
import time
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import scipy.linalg
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

WIDTHS = (1, 12, 144, 1, 1, 1, 1, 12, 144)


def frechet_distance(real: Floats, made: Floats) -> float:
    a, b = np.cov(real, rowvar=False), np.cov(made, rowvar=False)
    root = np.linalg.cholesky(a + 1e-13 * np.eye(len(a)))  # much faster than the usual sqrtm
    roots = np.sqrt(np.maximum(scipy.linalg.eigvalsh(root.T @ b @ root), 0))
    shift = real.mean(axis=0) - made.mean(axis=0)
    return float(shift @ shift + a.trace() + b.trace() - 2 * roots.sum())


def squared_distances(first: Floats, second: Floats) -> NDArray[np.float32]:
    a, b = first.astype(np.float32), second.astype(np.float32)
    result: NDArray[np.float32] = (-2 * a) @ b.T
    result += (a * a).sum(axis=1)[:, None]
    result += (b * b).sum(axis=1)
    return result


def kernel_distance(real: Floats, made: Floats) -> float:
    def mean_kernel(a: Floats, b: Floats) -> float:
        kernel = squared_distances(a, b)
        kernel += 16
        np.divide(16, kernel, out=kernel)
        own = len(a) if a is b else 0
        return (float(kernel.sum(axis=1).sum(dtype=np.float64)) - own) / (kernel.size - own)

    return mean_kernel(real, real) + mean_kernel(made, made) - 2 * mean_kernel(real, made)


def precision_recall(real: Floats, made: Floats) -> float:
    real_radii, made_radii = (np.partition(squared_distances(x, x), 3)[:, 3] for x in (real, made))
    between = squared_distances(real, made)
    precision = (between <= real_radii[:, None]).any(axis=0).mean()
    recall = (between <= made_radii).any(axis=1).mean()
    return float(2 * precision * recall / (precision + recall))


def timed(measure: Callable[[Floats, Floats], float], table: Floats) -> dict[str, float]:
    start = time.perf_counter()
    half = len(table) // 2
    features = np.split(table, np.cumsum(WIDTHS)[:-1], axis=1)
    scaled = [(x - x[:half].mean(axis=0)) / x[:half].var(axis=0, ddof=1).sum() ** 0.5 for x in features]
    real, made = np.split(np.hstack(scaled), 2)
    value = measure(real, made)
    for seed in range(3):
        part, rest = np.array_split(np.random.default_rng(seed).permutation(real), 2)
        measure(rest, part)
        measure(rest, made[: len(part)])
    return {"value": value, "seconds": time.perf_counter() - start}


def main() -> None:
    table = np.fromfile(sys.argv[1]).reshape(-1, sum(WIDTHS))
    measures = (frechet_distance, kernel_distance, precision_recall)
    print(json.dumps({measure.__name__: timed(measure, table) for measure in measures}))


if __name__ == "__main__":
    main()
