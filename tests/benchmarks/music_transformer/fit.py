"""How well each melody fits its own harmony, and other pieces'.

usage: fit.py FOLDER...

The first track of each MIDI file is the melody. Fit is the share of its sixteenths, of those under
which anything sounds, whose pitch class sounds in the other tracks too, pedal included. Other pieces
have the same metre and are given whichever transposition fits best, so key earns nothing.
"""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
import symusic
from numpy.typing import NDArray

RIVALS = 10
Chroma: TypeAlias = NDArray[np.bool_]


@dataclass
class Song:
    melody: Chroma
    harmony: Chroma
    metre: tuple[int, int]


def read(score: symusic.types.Score) -> Song:
    step = score.ticks_per_quarter / 4
    start = min(track.start() for track in score.tracks[1:])
    rolls = np.zeros((2, round((score.end() - start) / step) + 1, 12), dtype=np.bool_)
    for index, track in enumerate(score.tracks):
        presses = [(pedal.start, pedal.end) for pedal in track.pedals]
        for note in track.notes:
            end = next((up for down, up in presses if down <= note.end < up), note.end)
            first, last = (max(round((tick - start) / step), 0) for tick in (note.start, end))
            rolls[min(index, 1), first:last, note.pitch % 12] = True
    metre = next(((m.numerator, m.denominator) for m in score.time_signatures), (4, 4))
    return Song(rolls[0], rolls[1], metre)


def fit(melody: Chroma, harmony: Chroma, shift: int = 0) -> float:
    steps = min(len(melody), len(harmony))
    line, chords = melody[:steps], np.roll(harmony[:steps], shift, axis=1)
    together = np.count_nonzero(line.any(axis=1) & chords.any(axis=1))
    return float(np.count_nonzero((line & chords).any(axis=1)) / max(together, 1))


def fits(songs: list[Song]) -> NDArray[np.float64]:
    """A row for each song that has rivals: the fit to its own harmony, and to theirs."""
    rows = []
    for index, song in enumerate(songs):
        rivals = [s for s in songs[index + 1 :] + songs[:index] if s.metre == song.metre][:RIVALS]
        best = [max(fit(song.melody, r.harmony, shift) for shift in range(12)) for r in rivals]
        if best:
            rows.append((fit(song.melody, song.harmony), np.mean(best)))
    return np.array(rows)


def main() -> None:
    print("| Folder | Pieces | Own | Others | Difference, 95% interval | Own is better in |")
    print("|---|--:|--:|--:|--:|--:|")
    for folder in sys.argv[1:]:
        scores = [symusic.Score(path) for path in sorted(Path(folder).glob("*.mid"))]
        own, others = fits([read(score) for score in scores if len(score.tracks) > 1]).T
        gain = own - others
        margin = 1.96 * gain.std(ddof=1) / np.sqrt(len(gain))
        print(
            f"| {folder} | {len(gain)} | {own.mean():.3f} | {others.mean():.3f} "
            f"| {gain.mean():.3f} ± {margin:.3f} | {np.count_nonzero(gain > 0)} |"
        )


if __name__ == "__main__":
    main()
