"""Time `compare --paired` on POP909 beside mir_eval and smg-metrics.

    python bench.py BUILD_DIR DATA_DIR

One thread, processor time. Each output is its song with a tenth of the notes dropped and the rest
loosely timed. The peers are slow, so they take every thirtieth song and their time is scaled by notes.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import mir_eval
import numpy as np
import symusic
from smg_metrics.chord_accuracy import compute_ca
from smg_metrics.note_f1 import compute_all as compute_notes
from smg_metrics.similarity import compute_all as compute_bars

STRIDE = 30
NOTE_METRICS = ",".join(f"{kind}_{share}" for kind in ("note", "note_offset") for share in ("precision", "recall", "f1"))


def write_outputs(songs: Sequence[Path], folder: Path) -> None:
    random.seed(0)
    folder.mkdir()
    for song in songs:
        score = symusic.Score(song)
        for track in score.tracks:
            track.notes = [
                symusic.Note(max(note.time + random.randint(-40, 40), 0), note.duration, note.pitch, note.velocity)
                for note in track.notes
                if random.random() < 0.9
            ]
        score.dump_midi(folder / song.name)


def time_rostrum(targets: Path, outputs: Path, *options: str) -> float:
    """The whole process, with the unpaired judge, chance levels, intervals and both reports."""

    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    program = Path(sys.argv[1]) / "bin" / "rostrum"
    times = []
    for _ in range(3):
        before = used()
        out = f"--out={outputs.parent}/out"
        subprocess.run([program, "compare", targets, outputs, "--paired", "--threads=1", out, *options], check=True, capture_output=True)
        times.append(used() - before)
    return min(times)


def run_mir_eval(output: Path, target: Path) -> None:
    """Notes with and without offsets. symusic reads them, as the fastest reader that Python has."""
    arrays = []
    for file in (target, output):
        tracks = [track.notes.numpy() for track in symusic.Score(file, ttype="second").tracks]
        start, length, pitch = (np.concatenate([t[key] for t in tracks]).astype(float) for key in ("time", "duration", "pitch"))
        arrays += [np.column_stack([start, start + np.maximum(length, 1e-3)]), mir_eval.util.midi_to_hz(pitch)]
    for ratio in (None, 0.2):
        mir_eval.transcription.precision_recall_f1_overlap(*arrays, offset_ratio=ratio)


def run_smg_metrics(output: Path, target: Path) -> None:
    """The four that Rostrum has too."""
    compute_notes(output, target)
    compute_bars(output, target)
    compute_ca(output, target)


def time_peer(peer: Callable[[Path, Path], None], songs: Sequence[Path], outputs: Path) -> float:
    notes = [symusic.Score(song).note_num() for song in songs]
    start = time.process_time()
    for song in songs[::STRIDE]:
        peer(outputs / song.name, song)
    return float((time.process_time() - start) * sum(notes) / sum(notes[::STRIDE]))


def main() -> None:
    targets = Path(sys.argv[2]) / "pop909"
    songs = sorted(targets.glob("*.mid"))
    print("| Rostrum's metrics | Its time | Peer | Its time | Ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        outputs = Path(scratch, "outputs")
        write_outputs(songs, outputs)
        for work, options, name, peer in (
            ("The six of notes", [f"--metrics={NOTE_METRICS}"], "mir_eval, the same six", run_mir_eval),
            ("All eighteen", [], "smg-metrics: notes, chords, chroma and groove", run_smg_metrics),
        ):
            ours, theirs = time_rostrum(targets, outputs, *options), time_peer(peer, songs, outputs)
            print(f"| {work} | {ours:.2f} s | {name} | {theirs:.0f} s | {theirs / ours:.0f}x |", flush=True)


if __name__ == "__main__":
    main()
