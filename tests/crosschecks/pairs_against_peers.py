"""Compare the pair metrics with mir_eval, and with smg-metrics where the definitions meet.

    python pairs_against_peers.py ROSTRUM POP909

Each peer reads the files itself. Exits with 1 if any value differs.
"""

from __future__ import annotations

import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import mir_eval
import numpy as np
import pretty_midi
import symusic
from smg_metrics.chord_accuracy import compute_ca
from smg_metrics.note_f1 import compute_all as compute_notes
from smg_metrics.similarity import compute_all as compute_bars

PAIRS = 40
QUARTER = 480
ROOTS = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"]
SHAPES = {
    "maj": [0, 4, 7],
    "min": [0, 3, 7],
    "dim": [0, 3, 6],
    "7": [0, 4, 7, 10],
    "maj7": [0, 4, 7, 11],
    "min7": [0, 3, 7, 10],
}

#: A start, a length and a pitch.
Note = tuple[int, int, int]
#: Takes a pair's number and the files of its output and its target.
Peer = Callable[[int, Path, Path], dict[str, float]]


def piece_of(notes: Sequence[Note], like: symusic.Score | None = None, bpm: float = 120) -> symusic.Score:
    """Readers differ on overlapping notes of one pitch, so the earlier is cut."""
    score = symusic.Score(like.tpq if like else QUARTER)
    score.tempos = like.tempos if like else [symusic.Tempo(0, bpm)]
    track = symusic.Track()
    next_start: dict[int, int] = {}
    for start, length, pitch in sorted(notes, reverse=True):
        end = min(start + length, next_start.get(pitch, start + length))
        if end > start:
            track.notes.append(symusic.Note(start, end - start, pitch, 80))
            next_start[pitch] = start
    score.tracks.append(track)
    return score


def agrees(title: str, pairs: Sequence[tuple[symusic.Score, symusic.Score]], peer: Peer, *settings: str) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        outputs, targets = Path(scratch, "outputs"), Path(scratch, "targets")
        for side, folder in enumerate([outputs, targets]):
            folder.mkdir()
            for number, pair in enumerate(pairs):
                pair[side].dump_midi(folder / f"{number}.mid")
        command: list[str | Path] = [sys.argv[1], "compare", targets, outputs, "--paired", "--format=json", "--quiet"]
        command += [f"--out={scratch}/out", *(f"--set={setting}" for setting in settings)]
        ours = json.loads(subprocess.check_output(command))["comparisons"][0]["pairing"]
        gaps: dict[str, list[float]] = {}
        for place, name in enumerate(ours["names"]):
            for metric, value in peer(int(Path(name).stem), outputs / name, targets / name).items():
                gaps.setdefault(metric, []).append(abs(value - ours["values"][metric][place]))
    for metric, own in gaps.items():
        values = ours["values"][metric]
        print(
            f"{title}, {metric}: {sum(gap < 1e-9 for gap in own)} of {len(own)} agree, "
            f"on values from {min(values):.2f} to {max(values):.2f}; the largest gap is {max(own):.1e}"
        )
    return all(max(own) < 1e-9 for own in gaps.values())


def damaged(notes: Sequence[Note], share: float, step: int) -> list[Note]:
    """Drops, moves, stretches and transposes notes, each with the chance `share`."""

    def change(amounts: Sequence[int]) -> int:
        return random.choice(amounts) if random.random() < share else 0

    return [
        (max(start + step * change(range(-80 // step, 80 // step + 2)), 0), length + change(range(200)), pitch + change([0, 1]))
        for start, length, pitch in notes
        if not change([0, 1])
    ]


def notes_by_mir_eval(_: int, output: Path, target: Path) -> dict[str, float]:
    arrays = []
    for file in (target, output):
        notes = pretty_midi.PrettyMIDI(str(file)).instruments[0].notes
        arrays += [np.array([[n.start, n.end] for n in notes]), mir_eval.util.midi_to_hz(np.array([n.pitch for n in notes]))]
    values: dict[str, float] = {}
    for prefix, ratio in (("note", None), ("note_offset", 0.2)):
        shares = mir_eval.transcription.precision_recall_f1_overlap(*arrays, offset_ratio=ratio)
        values |= {f"{prefix}_{name}": share for name, share in zip(["precision", "recall", "f1"], shares, strict=False)}
    return values


def check_notes(songs: Sequence[symusic.Score]) -> list[bool]:
    played, snapped = [], []
    notes = [[(n.time, n.duration, n.pitch) for track in song.tracks for n in track.notes] for song in songs]
    for i, song in enumerate(songs):
        # Every fourth output is another song, at that song's tempo.
        source = i - 1 if i % 4 == 0 else i
        played.append((piece_of(damaged(notes[source], i / len(songs), 1), songs[source]), piece_of(notes[i], song)))
        grid = [(start * 4 // song.tpq * (QUARTER // 4), length, pitch) for start, length, pitch in notes[i]]
        snapped.append((piece_of(damaged(grid, i / len(songs), QUARTER // 4)), piece_of(grid)))
    return [
        agrees("mir_eval", played, notes_by_mir_eval),
        agrees("smg-metrics, on sixteenths", snapped, lambda _, a, b: {"note_f1": compute_notes(a, b).note_f1}),
    ]


def progression(qualities: Sequence[str], lengths: Sequence[int]) -> list[tuple[int, int, str]]:
    """Sixteen bars of chords, as their first quarters, last quarters and labels."""
    chords, now = [], 0
    while now < 64:
        end = min(now + random.choice(lengths), 64)
        chords.append((now, end, f"{random.choice(ROOTS)}:{random.choice(qualities)}"))
        now = end
    return chords


def block_chords(chords: Sequence[tuple[int, int, str]], inverts: bool) -> symusic.Score:
    notes = []
    for start, end, label in chords:
        root, quality = label.split(":")
        raised = random.randrange(3) if inverts and len(SHAPES[quality]) == 3 else 0
        for i, interval in enumerate(SHAPES[quality]):
            notes.append((start * QUARTER, (end - start) * QUARTER, 48 + ROOTS.index(root) + interval + 12 * (i < raised)))
    return piece_of(notes)


def check_chords() -> list[bool]:
    def draw(qualities: Sequence[str], lengths: Sequence[int]) -> list[list[list[tuple[int, int, str]]]]:
        """Each output takes the target's chord where its own chord starts, more or less often."""
        pairs = []
        for i in range(PAIRS):
            target = progression(qualities, lengths)
            output = [
                (start, end, next(c[2] for c in target if c[1] > start) if random.random() < i / PAIRS else label)
                for start, end, label in progression(qualities, lengths)
            ]
            pairs.append([output, target])
        return pairs

    labelled = draw(list(SHAPES), [1, 2, 3, 4, 8])
    pieces = [(block_chords(output, True), block_chords(target, True)) for output, target in labelled]

    def by_mir_eval(level: str) -> Peer:
        def peer(number: int, *_: Path) -> dict[str, float]:
            output, target = ((np.array([c[:2] for c in side], float), [c[2] for c in side]) for side in labelled[number])
            return {"chord_accuracy": mir_eval.chord.evaluate(*target, *output)[level]}

        return peer

    triads = [(block_chords(output, False), block_chords(target, False)) for output, target in draw(["maj", "min"], [4])]
    return [
        *(agrees(f"mir_eval, {level}", pieces, by_mir_eval(level), f"chord_accuracy.level={level}") for level in ("triads", "root")),
        agrees("smg-metrics, a triad a bar", triads, lambda _, a, b: {"chord_accuracy": compute_ca(a, b)}),
    ]


def check_bars() -> bool:
    """smg-metrics takes the most similar bar of the target, so the two meet on pieces of one bar."""

    def bar() -> symusic.Score:
        notes = [(120 * random.randrange(16), 120, random.randrange(48, 72)) for _ in range(20)]
        return piece_of([*notes, (3 * QUARTER, QUARTER, 36)])

    def peer(_: int, output: Path, target: Path) -> dict[str, float]:
        both = compute_bars(output, target)
        return {"chroma_similarity": both.sim_chr, "groove_similarity": both.sim_grv}

    return agrees("smg-metrics, one bar", [(bar(), bar()) for _ in range(PAIRS)], peer)


def check_key_and_tempo() -> bool:
    keys = [(tonic, mode) for tonic in range(12) for mode in ("major", "minor")]
    cases = [(output, target, random.randrange(85, 116)) for output in keys for target in keys[4:6]]

    def scale(tonic: int, mode: str, bpm: int) -> symusic.Score:
        degrees = [0, 0, 2, 4, 4, 5, 7, 7, 9, 11, 12] if mode == "major" else [0, 0, 2, 3, 3, 5, 7, 7, 8, 11, 12]
        return piece_of([(i * QUARTER, QUARTER, 60 + tonic + degree) for i, degree in enumerate(degrees)], bpm=bpm)

    def peer(number: int, *_: Path) -> dict[str, float]:
        output, target, bpm = cases[number]
        return {
            "key_match": mir_eval.key.weighted_score(*(f"{ROOTS[tonic]} {mode}" for tonic, mode in (target, output))),
            "tempo_match": mir_eval.tempo.detection(np.array([100, 100]), 0.5, np.array([bpm, bpm]))[0],
        }

    pieces = [(scale(*output, bpm), scale(*target, 100)) for output, target, bpm in cases]
    return agrees("mir_eval", pieces, peer, "key_match.weighted=true")


def main() -> None:
    random.seed(0)
    files = sorted(Path(sys.argv[2]).glob("*.mid"))
    songs = [symusic.Score(file) for file in files[:: len(files) // PAIRS][:PAIRS]]
    sys.exit(0 if all([*check_notes(songs), *check_chords(), check_bars(), check_key_and_tempo()]) else 1)


if __name__ == "__main__":
    main()
