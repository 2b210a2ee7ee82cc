"""Compare Rostrum's MusicXML reader with music21 on the Bach chorales in music21's package.

    python musicxml_against_music21.py PRINT_NOTES CACHE_FOLDER

Both play repeats out and join ties. Every part must have the same pitches, onsets and lengths.
music21's answers take minutes, so they are kept in the cache folder.
"""

import json
import sys
from pathlib import Path

import music21
from notes import TICKS_PER_QUARTER, Note, from_first_onset, read_with_rostrum, report


def read_with_music21(path: Path) -> list[list[Note]]:
    score = music21.converter.parse(path, forceSource=True, storePickle=False)
    tracks = []
    for part in score.getElementsByClass(music21.stream.Part):
        played = part.expandRepeats().toSoundingPitch().stripTies().flatten()
        tracks.append(
            sorted(
                (
                    round(note.offset * TICKS_PER_QUARTER),
                    pitch.midi,
                    round(note.quarterLength * TICKS_PER_QUARTER),
                )
                for note in played.notes
                for pitch in note.pitches
                if not note.duration.isGrace
            )
        )
    return [track for track in tracks if track]


def cached_answer(path: Path, cache: Path) -> list[list[Note]] | str:
    """music21's tracks, or its error."""
    kept = cache / f"music21-{music21.VERSION_STR}-{path.name}.json"
    if not kept.exists():
        try:
            kept.write_text(json.dumps(read_with_music21(path)))
        except music21.Music21Exception as error:
            kept.write_text(json.dumps(str(error)))
    answer = json.loads(kept.read_text())
    if isinstance(answer, str):
        return answer
    return [[(onset, pitch, length) for onset, pitch, length in track] for track in answer]


def main() -> int:
    print_notes, cache = Path(sys.argv[1]), Path(sys.argv[2])
    cache.mkdir(parents=True, exist_ok=True)
    folder = Path(music21.__file__).parent / "corpus" / "bach"
    paths = sorted(path for path in folder.iterdir() if path.suffix in {".mxl", ".xml"})
    differences = {}
    for path in paths:
        theirs = cached_answer(path, cache)
        (ours,) = read_with_rostrum(print_notes, path)
        if isinstance(theirs, str):
            differences[path.name] = f"music21 fails: {theirs}"
        elif isinstance(ours, str):
            differences[path.name] = f"Rostrum fails: {ours}"
        elif from_first_onset(ours) != from_first_onset(theirs):
            differences[path.name] = f"{sum(map(len, ours))} notes against {sum(map(len, theirs))}"
    return report("Bach chorales", len(paths), differences)


if __name__ == "__main__":
    sys.exit(main())
