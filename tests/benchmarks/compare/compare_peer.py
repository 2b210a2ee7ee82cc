"""The fastest comparison we could write in Python, as a peer for `rostrum compare`.

It uses symusic, vectorised NumPy, BLAS or SciPy distances, binned FFT densities and a process for
each core. It gives the nine features and the score: no intervals, tests, ceiling or report.

    compare_peer.py files REFERENCE_GLOB CANDIDATE_GLOB
    compare_peer.py features TABLE       rows of float64: the reference, then as many candidates
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the processes already fill the cores

import glob
import json
import multiprocessing
import sys
import time
from functools import partial
from typing import Any, TypeAlias

import numpy as np
import symusic
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Distances: TypeAlias = NDArray[np.float32]
Integers: TypeAlias = NDArray[np.int64]

WIDTHS = (1, 12, 144, 1, 1, 1, 1, 12, 144)
LENGTHS = np.array([96, 48, 24, 12, 6, 72, 36, 18, 9, 32, 16, 8])
ONSET_WINDOW = 0.029999


def group_starts(seconds: Floats) -> Integers:
    """Where each onset group starts in sorted times."""
    starts = np.flatnonzero(np.diff(seconds, prepend=-1.0) >= ONSET_WINDOW)
    while True:  # split the rare chains that outlast the window
        after = np.searchsorted(seconds, seconds[starts] + ONSET_WINDOW)
        extra = after[after < np.append(starts[1:], len(seconds))]
        if len(extra) == 0:
            return starts
        starts = np.sort(np.concatenate([starts, extra]))


def shares(counts: Floats) -> Floats:
    return counts.ravel() / counts.sum()


def features(path: str) -> Floats:
    score: Any = symusic.Score(path)  # its stubs lack most of its members
    tempos = score.tempos.numpy()
    tempo_ticks = np.append(0, tempos["time"])
    tick_seconds = np.append(500_000, tempos["mspq"]) / (1e6 * score.tpq)
    tempo_seconds = np.append(0, np.cumsum(np.diff(tempo_ticks) * tick_seconds[:-1]))
    chroma, lengths = np.zeros(12), np.zeros(12)
    moves, length_moves = np.zeros((12, 12)), np.zeros(144)
    pitches, times, steps = [], [], []
    for track in score.tracks:
        if track.is_drum or len(track.notes) == 0:
            continue
        notes = track.notes.numpy()
        order = np.argsort(notes["time"], kind="stable")
        tick, ticks, pitch = (notes[key][order].astype(np.int64) for key in ("time", "duration", "pitch"))
        tempo = np.searchsorted(tempo_ticks, tick, side="right") - 1
        seconds = tempo_seconds[tempo] + (tick - tempo_ticks[tempo]) * tick_seconds[tempo]
        kind = np.abs(24 * ticks[:, None] - LENGTHS * score.tpq).argmin(axis=1)
        starts = group_starts(seconds)
        group = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(tick)))
        chords = np.bincount(group * 12 + pitch % 12, minlength=12 * len(starts)).reshape(-1, 12).astype(float)
        top = np.maximum.reduceat((pitch << 40) | (ticks << 4) | kind, starts)
        chroma += np.bincount(pitch % 12, ticks, 12)
        lengths += np.bincount(kind, minlength=12)
        moves += chords[:-1].T @ chords[1:]
        length_moves += np.bincount((top[:-1] & 15) * 12 + (top[1:] & 15), minlength=144)
        steps.append(np.abs(np.diff(top >> 40)))
        pitches.append(pitch)
        times.append(seconds)
    pitch, seconds = np.concatenate(pitches), np.sort(np.concatenate(times))
    onsets = seconds[group_starts(seconds)]
    gap = (onsets[-1] - onsets[0]) / (len(onsets) - 1)
    scalars = [np.ptp(pitch), np.concatenate(steps).mean(), len(pitch), gap]
    return np.hstack(
        [
            np.count_nonzero(np.bincount(pitch)),
            shares(chroma),
            shares(moves),
            scalars,
            shares(lengths),
            shares(length_moves),
        ]
    )


def distances(a: Distances, b: Distances) -> Distances:
    if a.shape[1] == 1:
        result: Distances = a - b.T
        return np.abs(result, out=result)
    result = (-2 * a) @ b.T  # many times faster than scipy's cdist
    result += (a * a).sum(axis=1)[:, None]
    result += (b * b).sum(axis=1)
    return np.sqrt(np.maximum(result, 0, out=result), out=result)


def within(a: Distances) -> Distances:
    return distances(a, a)[np.tri(len(a), k=-1, dtype=bool)]


def density(sample: Distances, low: float, bandwidth: float, size: int) -> Floats:
    """Linear binning at an eighth of the bandwidth, in pieces that stay in the cache."""
    weights = np.zeros(size)
    for start in range(0, len(sample), 1 << 16):
        place = (sample[start : start + (1 << 16)] - low) * (8 / bandwidth)
        cell = place.astype(np.intp)
        upper = np.bincount(cell, place - np.floor(place), size)
        weights += np.bincount(cell, minlength=size) - upper + np.roll(upper, 1)
    response = np.exp(-2 * (np.pi * 8 * np.fft.rfftfreq(size)) ** 2)
    return np.maximum(np.fft.irfft(np.fft.rfft(weights) * response, size), 0) / len(sample)


def ninetieth(sample: Distances) -> float:
    rank = int(0.9 * (len(sample) - 1))
    return float(np.partition(sample, rank)[rank])


def overlap(own: Distances, between: Distances, between_ninetieth: float) -> tuple[float, float]:
    cap = 10 * max(ninetieth(own), between_ninetieth)
    own, between = (np.minimum(x, cap) if 0 < cap < x.max() else x for x in (own, between))
    bandwidth = max(float(x.std(ddof=1)) * len(x) ** -0.2 for x in (own, between))
    low = -6 * bandwidth
    size = int(8 * (max(own.max(), between.max()) - 2 * low) / bandwidth) + 2
    p, q = density(own, low, bandwidth, size), density(between, low, bandwidth, size)
    seen = p > 1e-14
    divergence = p[seen] * np.log(p[seen] / ((1 - 1e-6) * q[seen] + 1e-6 * p[seen]))
    return float(np.minimum(p, q).sum()), float(divergence.sum())


def compare_feature(values: Floats, references: int) -> dict[str, float]:
    points = (values - values.mean(axis=0)).astype(np.float32)
    real, made = points[:references], points[references:]
    between = distances(real, made).ravel()
    between_ninetieth = ninetieth(between)
    result = {"energy": 2 * float(between.mean())}
    for prefix, side in (("", real), ("candidate_", made)):
        own = within(side)
        result[prefix + "oa"], result[prefix + "kld"] = overlap(own, between, between_ninetieth)
        result["energy"] -= float(own.mean())
    return result


def main() -> None:
    with multiprocessing.get_context("fork").Pool(len(os.sched_getaffinity(0))) as pool:
        if sys.argv[1] == "files":
            real, made = sorted(glob.glob(sys.argv[2])), sorted(glob.glob(sys.argv[3]))
            table, references = np.array(pool.map(features, real + made, chunksize=16)), len(real)
        else:
            table = np.fromfile(sys.argv[2]).reshape(-1, sum(WIDTHS))
            references = len(table) // 2
        start = time.perf_counter()
        columns = np.split(table, np.cumsum(WIDTHS)[:-1], axis=1)
        results = pool.map(partial(compare_feature, references=references), columns, chunksize=1)
    score = np.mean([min(result["oa"], result["candidate_oa"]) for result in results])
    print(json.dumps({"score": score, "seconds": time.perf_counter() - start}))


if __name__ == "__main__":
    main()
