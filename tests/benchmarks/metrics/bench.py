"""Time the per-piece metrics, and the `muspy` group beside MusPy.

    python bench.py BUILD_DIR DATA_DIR

One thread, processor time, pieces already read. MusPy is slow, so both sides of that comparison
take every tenth song of POP909.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import muspy
import symusic

GROUPS = ["yang_lerch", "per_bar", "muspy", "structure", "musegan"]
NINE = [
    "pitch_count",
    "pitch_class_histogram",
    "pitch_class_transition_matrix",
    "pitch_range",
    "pitch_interval",
    "note_count",
    "inter_onset_interval",
    "note_length_histogram",
    "note_length_transition_matrix",
]
CORPORA = ["pop909", "piano", "band", "nottingham"]


def time_rostrum(folder: Path, names: Sequence[str]) -> dict[str, float]:
    program = Path(sys.argv[1]) / "benchmarks" / "time_metrics"
    lines = subprocess.check_output([program, folder, *names], text=True).splitlines()
    return {name: float(seconds) for name, seconds in map(str.split, lines)}


def run_muspy(music: muspy.Music) -> None:
    """The twelve metrics of the `muspy` group."""
    bar = 4 * music.resolution
    muspy.n_pitch_classes_used(music)
    muspy.pitch_entropy(music)
    muspy.pitch_class_entropy(music)
    muspy.pitch_in_scale_rate(music, 0, "major")
    muspy.scale_consistency(music)
    muspy.polyphony(music)
    muspy.polyphony_rate(music)
    muspy.empty_beat_rate(music)
    muspy.empty_measure_rate(music, bar)
    muspy.groove_consistency(music, bar)
    muspy.drum_in_pattern_rate(music, "duple")
    muspy.drum_pattern_consistency(music)


def print_times(data: Path) -> None:
    times = [time_rostrum(data / corpus, NINE + GROUPS) for corpus in CORPORA]
    print(f"| Metric or group, ms | {' | '.join(CORPORA)} |\n|---{'|---' * len(CORPORA)}|")
    for name in NINE + GROUPS:
        print(f"| `{name}` | {' | '.join(f'{each[name] * 1e3:.1f}' for each in times)} |")


def print_against_muspy(songs: Sequence[Path], scratch: Path) -> None:
    theirs = 0.0
    for song in songs:
        shutil.copy(song, scratch)
        music = muspy.read_midi(song)
        start = time.process_time()
        run_muspy(music)
        theirs += time.process_time() - start
    ours = time_rostrum(scratch, ["muspy"])["muspy"]
    print("\n| Work | Rostrum | MusPy | Ratio |\n|---|---|---|---|")
    print(
        f"| `muspy` on {len(songs)} songs of pop909 | {ours * 1e3:.1f} ms "
        f"| {theirs * 1e3:,.0f} ms | {theirs / ours:,.0f}x |"
    )


def time_joined(songs: Sequence[Path], scratch: Path) -> dict[str, float]:
    """The songs end to end, as one piece."""
    joined = symusic.Score(songs[0])
    for song in songs[1:]:
        later = symusic.Score(song).shift_time(joined.end())
        for track, more in zip(joined.tracks, later.tracks, strict=False):
            track.notes.extend(more.notes)
    joined.dump_midi(scratch / "joined.mid")
    return time_rostrum(scratch, GROUPS)


def print_growth(songs: Sequence[Path], scratch: Path) -> None:
    short, long = time_joined(songs, scratch), time_joined(list(songs) * 10, scratch)
    print(f"\n| One piece | {len(songs)} songs | Ten times as long | Growth |\n|---|---|---|---|")
    for name in GROUPS:
        print(
            f"| `{name}` | {short[name] * 1e3:.2f} ms | {long[name] * 1e3:.2f} ms "
            f"| {long[name] / short[name]:.1f}x |"
        )


def main() -> None:
    data = Path(sys.argv[2])
    songs = sorted((data / "pop909").glob("*.mid"))
    print_times(data)
    with tempfile.TemporaryDirectory() as scratch:
        print_against_muspy(songs[::10], Path(scratch))
    with tempfile.TemporaryDirectory() as scratch:
        print_growth(songs[:20], Path(scratch))


if __name__ == "__main__":
    main()
