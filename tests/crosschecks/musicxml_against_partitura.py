"""Compare Rostrum's MusicXML reader with partitura, and with the MIDI file beside a score.

    python musicxml_against_partitura.py PRINT_NOTES FOLDER

partitura unfolds repeats across movements and plays cue notes. So both readers are given the score
without its repeats, jumps and cue notes, and the notes as written are compared: pitch, onset and
length, with ties joined. Where the parts disagree on the length of a bar, partitura lets them drift
apart, so the exit status follows the share of scores in which 98% of the notes agree. A MIDI file is compared with the whole score, by its pitches.
"""

import sys
import tempfile
import warnings
import zipfile
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import partitura
from notes import TICKS_PER_QUARTER, Note, files_in, from_first_onset, read_with_rostrum

LEAST_NOTES = 0.98
LEAST_SCORES = 0.95
LEFT_OUT = {"repeat", "ending", "direction", "sound", "cue"}


def as_written(path: Path) -> bytes:
    if path.suffix == ".mxl":
        with zipfile.ZipFile(path) as archive:
            text = archive.read(next(name for name in archive.namelist() if not name.startswith("META-INF")))
    else:
        text = path.read_bytes()
    score = ElementTree.fromstring(text)
    for parent in list(score.iter()):
        parent[:] = [child for child in parent if child.tag not in LEFT_OUT]
    return ElementTree.tostring(score)


def read_with_partitura(path: Path) -> list[Note]:
    notes = []
    for part in partitura.load_musicxml(path).parts:
        quarters = part.quarter_map
        for note in part.notes_tied:
            if not isinstance(note, partitura.score.GraceNote):
                start, end = quarters([note.start.t, note.start.t + note.duration_tied]) * TICKS_PER_QUARTER
                notes.append((round(start), note.midi_pitch, round(end - start)))
    return notes


def all_notes(print_notes: Path, path: Path) -> list[Note]:
    (tracks,) = read_with_rostrum(print_notes, path)
    if isinstance(tracks, str):
        raise SystemExit(f"{path}: {tracks}")
    return [note for track in tracks for note in track]


def in_common(ours: list[Note], theirs: list[Note]) -> int:
    """The readers round tuplets apart, so a note may lie a tick off."""
    left = Counter(from_first_onset([theirs])[0])
    found = 0
    for onset, pitch, length in from_first_onset([ours])[0]:
        near = ((onset + early, pitch, length + short) for early in (0, -1, 1) for short in (0, -1, 1))
        if match := next((note for note in near if left[note] > 0), None):
            left[match] -= 1
            found += 1
    return found


def main() -> int:
    warnings.simplefilter("ignore")
    print_notes = Path(sys.argv[1])
    paths = files_in(Path(sys.argv[2]), ".mxl", ".musicxml")
    close = identical = 0
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder) / "plain.musicxml"
        for path in paths:
            plain.write_bytes(as_written(path))
            ours, theirs = all_notes(print_notes, plain), read_with_partitura(plain)
            found, most = in_common(ours, theirs), max(len(ours), len(theirs))
            close += found >= LEAST_NOTES * most
            identical += found == most
            if found < most:
                print(f"  {path.name}: {found} notes in common, of {len(ours)} against {len(theirs)}")
            if (midi := path.with_suffix(".mid")).exists():
                written, played = (Counter(note[1] for note in all_notes(print_notes, each)) for each in (path, midi))
                print(f"  {midi.name}: {(written & played).total()} of {played.total()} against {written.total()}")
    print(f"Of {len(paths)} scores, {identical} agree in all notes and {close} in {LEAST_NOTES:.0%} of them")
    return 0 if close / len(paths) >= LEAST_SCORES else 1


if __name__ == "__main__":
    sys.exit(main())
