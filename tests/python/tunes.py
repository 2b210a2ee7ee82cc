"""Seeded tunes for the tests, and the program to compare with."""

import json
import struct
import subprocess
from pathlib import Path
from typing import Any

import numpy as np

SCALE = [48 + 12 * octave + step for octave in range(3) for step in (0, 2, 4, 5, 7, 9, 11)]
TICKS = 96


def tune(random: np.random.Generator, leap: int = 2, bars: int = 16) -> np.ndarray:
    """A walk on the major scale, as rows of start, end and pitch with times in quarter notes."""
    rhythms = ([1.0], [0.5, 0.5], [0.5, 0.5], [0.75, 0.25])
    lengths = np.concatenate([rhythms[choice] for choice in random.integers(4, size=4 * bars)])
    degrees = [10]
    for step in random.integers(-leap, leap + 1, size=len(lengths) - 1):
        degrees.append(min(max(degrees[-1] + step, 0), len(SCALE) - 1))
    return np.column_stack([lengths.cumsum() - lengths, lengths.cumsum(), np.take(SCALE, degrees)])


def midi(notes: np.ndarray) -> bytes:
    events = b"".join(
        bytes([0, 0x90, int(pitch), 100, round((end - start) * TICKS), 0x80, int(pitch), 0])
        for start, end, pitch in notes
    )
    events += b"\0\xff\x2f\0"
    return struct.pack(">4sI3H4sI", b"MThd", 6, 0, 1, TICKS, b"MTrk", len(events)) + events


def write_tunes(folder: Path, seed: int, leap: int = 2, bars: int = 16) -> Path:
    folder.mkdir(exist_ok=True)
    random = np.random.default_rng(seed)
    for index in range(40):
        (folder / f"{index:02}.mid").write_bytes(midi(tune(random, leap, bars)))
    return folder


def program(*arguments: str | Path) -> dict[str, Any]:
    done = subprocess.run(["rostrum", *arguments, "--format", "json"], check=True, stdout=subprocess.PIPE)
    return dict(json.loads(done.stdout))
