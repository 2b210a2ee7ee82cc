"""Compare Rostrum's metrics with MusPy's, where the definitions are equal or can be made so.

    python metrics_against_muspy.py ROSTRUM FOLDER...

Takes up to 40 MIDI files, evenly spaced, from each folder. Exits with 1 if any value differs.
"""

import json
import math
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import muspy

FILES_PER_FOLDER = 40
SETTINGS = [
    "in_scale_rate.root=2",
    "in_scale_rate.mode=minor",
    "drum_pattern_rate.tolerance=0",
    "drum_pattern_consistency.tolerance=0",
]

Peer = Callable[[muspy.Music], float | None]
"""MusPy's value, or None where the file shows a documented difference."""


def read_notes(path: Path) -> muspy.Music:
    """MusPy lets a track last until its last controller or lyric, and Rostrum its last note."""
    music = muspy.read_midi(path)
    for track in music.tracks:
        track.annotations, track.lyrics = [], []
    return music


def pitch_range(music: muspy.Music) -> float | None:
    """MusPy gives -127 for drums alone."""
    return float(muspy.pitch_range(music)) if muspy.n_pitches_used(music) else None


def is_in_common_time(music: muspy.Music) -> bool:
    return all((m.time, m.numerator, m.denominator) == (0, 4, 4) for m in music.time_signatures)


def has_drums(music: muspy.Music) -> bool:
    return any(track.is_drum for track in music.tracks)


def one_tick_shorter(music: muspy.Music) -> muspy.Music:
    """So that a note which ends on a beat does not fill it."""
    shorter = music.deepcopy()
    for track in shorter.tracks:
        for note in track.notes:
            note.duration = max(note.duration - 1, 0)
    return shorter


def empty_beats(music: muspy.Music) -> float | None:
    return None if has_drums(music) else float(muspy.empty_beat_rate(one_tick_shorter(music)))


def empty_bars(music: muspy.Music) -> float | None:
    if has_drums(music) or not is_in_common_time(music):
        return None
    return float(muspy.empty_measure_rate(one_tick_shorter(music), 4 * music.resolution))


def groove(music: muspy.Music) -> float | None:
    """At four ticks to the quarter, for music that lies on that grid."""
    notes = [note for track in music.tracks for note in track.notes]
    on_grid = all(4 * t % music.resolution == 0 for note in notes for t in (note.time, note.end))
    if has_drums(music) or not is_in_common_time(music) or not on_grid:
        return None
    coarse = music.deepcopy().adjust_resolution(4)
    return float(muspy.groove_consistency(one_tick_shorter(coarse), 16))


def in_common_time(peer: Peer) -> Peer:
    """MusPy counts its drum grid from the start of the file, and not from the barline."""
    return lambda music: peer(music) if is_in_common_time(music) else None


PEERS: dict[str, Peer] = {
    "pitch_count": muspy.n_pitches_used,
    "pitch_range": pitch_range,
    "pitch_classes_used": muspy.n_pitch_classes_used,
    "pitch_entropy": muspy.pitch_entropy,
    "pitch_class_entropy": muspy.pitch_class_entropy,
    "in_scale_rate": lambda music: muspy.pitch_in_scale_rate(music, 2, "minor"),
    "scale_consistency": muspy.scale_consistency,
    "polyphony": muspy.polyphony,
    "polyphony_rate": lambda music: muspy.polyphony_rate(music, threshold=1),
    "empty_beat_rate": empty_beats,
    "empty_bar_rate": empty_bars,
    "groove_consistency": groove,
    "drum_pattern_rate": in_common_time(lambda music: muspy.drum_in_pattern_rate(music, "duple")),
    "drum_pattern_consistency": in_common_time(muspy.drum_pattern_consistency),
}


def measure(rostrum: str, folder: Path) -> dict[str, dict[str, float | None]]:
    call = [rostrum, "features", str(folder), "--format", "json", "--metrics", ",".join(PEERS)]
    call += [word for setting in SETTINGS for word in ("--set", setting)]
    pieces = json.loads(subprocess.check_output(call))["pieces"]
    return {piece["name"]: piece["features"] for piece in pieces}


def main() -> int:
    compared: Counter[str] = Counter()
    agreed: Counter[str] = Counter()
    for folder in map(Path, sys.argv[2:]):
        pieces = list(measure(sys.argv[1], folder).items())
        for name, features in pieces[:: math.ceil(len(pieces) / FILES_PER_FOLDER)]:
            music = read_notes(folder / name)
            for metric, peer in PEERS.items():
                ours, theirs = features[metric], peer(music)
                if theirs is None or (ours is None and math.isnan(theirs)):
                    continue
                compared[metric] += 1
                if ours is not None and math.isclose(ours, theirs, abs_tol=1e-6):
                    agreed[metric] += 1
                else:
                    print(f"{folder.name}/{name}: {metric} is {ours}, and {theirs} in MusPy")
    print("| Metric | Files compared | Agree |\n|---|---|---|")
    for metric in PEERS:
        print(f"| `{metric}` | {compared[metric]} | {agreed[metric]} |")
    return 0 if agreed == compared and compared else 1


if __name__ == "__main__":
    sys.exit(main())
