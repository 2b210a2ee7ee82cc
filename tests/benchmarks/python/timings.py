"""Prints the best of several timings of the Python package: timings.py DATA."""

import shutil
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import muspy
import numpy as np
import rostrum
import symusic

COUNT = 200


def show(task: str, seconds: float) -> None:
    print(f"| {task} | {1000 * seconds:.1f} |")


def best(work: Callable[[], object], repeats: int = 15) -> float:
    return min(timeit.repeat(work, number=1, repeat=repeats))


def import_seconds() -> float:
    script = "import numpy, time; start = time.perf_counter(); import rostrum; print(time.perf_counter() - start)"
    return min(float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(5))


def sixteen_bars(piece: rostrum.Piece) -> rostrum.Piece:
    _, beats, unit = piece.metres[0]
    kept = piece.notes[piece.notes["start"] < 16 * 4 * piece.ticks_per_quarter * beats / unit]
    return rostrum.Piece(kept, ticks_per_quarter=piece.ticks_per_quarter, metre=(beats, unit))


def array_of(piece: rostrum.Piece) -> np.ndarray:
    times = [piece.notes[edge] / piece.ticks_per_quarter for edge in ("start", "end")]
    return np.column_stack([*times, *(piece.notes[field] for field in ("pitch", "velocity", "track"))])


def measure_with_muspy(file: Path) -> list[float]:
    music = muspy.read_midi(file)
    bar = 4 * music.resolution
    return [
        muspy.n_pitch_classes_used(music),
        muspy.pitch_entropy(music),
        muspy.pitch_class_entropy(music),
        muspy.pitch_in_scale_rate(music, 0, "major"),
        muspy.scale_consistency(music),
        muspy.polyphony(music),
        muspy.polyphony_rate(music),
        muspy.empty_beat_rate(music),
        muspy.empty_measure_rate(music, bar),
        muspy.groove_consistency(music, bar),
        muspy.drum_in_pattern_rate(music, "duple"),
        muspy.drum_pattern_consistency(music),
    ]


def time_forms(title: str, sources: list[Path], folder: Path) -> None:
    folder.mkdir()
    files = [Path(shutil.copy(file, folder)) for file in sources]
    pieces = rostrum.read(folder)
    forms = {
        "files": folder,
        "MIDI bytes": [file.read_bytes() for file in files],
        "`Piece` objects": pieces,
        "symusic objects": [symusic.Score(file) for file in files],
        "NumPy arrays": [array_of(piece) for piece in pieces],
    }
    # The forms take turns, so that a busy moment does not fall on one alone.
    rounds = [[best(partial(rostrum.features, given), 3) for given in forms.values()] for _ in range(15)]
    for name, seconds in zip(forms, np.min(rounds, axis=0), strict=True):
        show(f"`features` of {COUNT} {title} as {name}", seconds)


def main(data: Path, scratch: Path) -> None:
    tunes = sorted((data / "nottingham-melody").rglob("*.mid"))
    reference, files = tunes[::2], tunes[1::2][:COUNT]
    print("| Task | Milliseconds |\n|---|---|")
    show("`import rostrum`, after NumPy", import_seconds())

    samples = [sixteen_bars(piece) for piece in rostrum.read(files)]
    show(f"`Judge` of {len(reference)} tunes", best(lambda: rostrum.Judge(reference), 5))
    judge = rostrum.Judge(reference)
    show(f"Its `compare` of {COUNT} pieces of 16 bars, with the ranking", best(lambda: judge.compare(samples).ranking))

    time_forms("tunes", files, scratch / "tunes")
    time_forms("pop songs", sorted((data / "pop909").rglob("*.mid"))[:COUNT], scratch / "songs")
    show(f"The group `muspy` on {COUNT} tunes", best(lambda: rostrum.features(scratch / "tunes", "muspy")))
    show("The same in MusPy", best(lambda: [measure_with_muspy(file) for file in files], 1))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
