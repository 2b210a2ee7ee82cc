"""How often the judge's findings name the one bar of a real piece that was spoilt."""

import json
import random
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import symusic

Json = dict[str, Any]
SEMITONES = [-6, -5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6]


@dataclass
class Bar:
    """The notes of one track that start in one bar, in ticks."""

    number: int
    start: int
    end: int
    quarter: int
    notes: list[symusic.Note]


def wrong_notes(bar: Bar, chance: random.Random) -> None:
    for note in bar.notes:
        note.pitch += chance.choice(SEMITONES)


def other_key(bar: Bar, chance: random.Random) -> None:
    shift = chance.choice([-1, 1, 6])
    for note in bar.notes:
        note.pitch += shift


def octave_jumps(bar: Bar, chance: random.Random) -> None:
    for note in bar.notes:
        note.pitch = min(max(note.pitch + chance.choice([-24, -12, 12, 24]), note.pitch % 12), 108 + note.pitch % 12)


def loose_timing(bar: Bar, chance: random.Random) -> None:
    for note in bar.notes:
        note.time = min(max(note.time + round(chance.uniform(-0.3, 0.3) * bar.quarter), bar.start), bar.end - 1)


def silence(bar: Bar, _: random.Random) -> None:
    bar.notes.clear()


def clusters(bar: Bar, _: random.Random) -> None:
    bar.notes += [symusic.Note(note.time, note.duration, note.pitch + 1, note.velocity) for note in bar.notes]


def hammering(bar: Bar, _: random.Random) -> None:
    first, step = bar.notes[0], bar.quarter // 4
    bar.notes[:] = [symusic.Note(at, step, first.pitch, first.velocity) for at in range(bar.start, bar.end, step)]


def new_rhythm(bar: Bar, chance: random.Random) -> None:
    """The same pitches in order, on random sixteenths."""
    old = sorted({note.time for note in bar.notes})
    places = range(bar.start, bar.end, bar.quarter // 4)
    new = [*sorted(chance.sample(places, min(len(old), len(places)))), bar.end]
    for note in bar.notes:
        index = min(old.index(note.time), len(new) - 2)
        note.time, note.duration = new[index], new[index + 1] - new[index]


def scrambled(bar: Bar, chance: random.Random) -> None:
    """Random pitches of the bar's own pitch classes, within an octave either way."""
    pitches = [note.pitch for note in bar.notes]
    for note in bar.notes:
        note.pitch = chance.choice(pitches) + chance.choice([-12, 0, 12])


def backwards(bar: Bar, _: random.Random) -> None:
    for note in bar.notes:
        note.time = max(bar.start + bar.end - note.end, bar.start)


Spoil = Callable[[Bar, random.Random], None]
#: The findings were tuned on these, with other pieces.
TUNED_ON: list[Spoil] = [wrong_notes, other_key, octave_jumps, loose_timing, silence]
HELD_BACK: list[Spoil] = [clusters, hammering, new_rhythm, scrambled, backwards]


def bars_of(score: symusic.Score, track: symusic.Track) -> list[Bar]:
    """The file's own bars, which are 4/4 if it has no believable metre."""
    metres = [(m.time, 4 * m.numerator / m.denominator) for m in score.time_signatures if m.numerator > 1]
    if not metres or len(metres) < len(score.time_signatures):
        metres = [(0, 4)]
    metres = sorted({0: 4, **dict(metres)}.items())
    bars: list[Bar] = []
    for (start, quarters), (end, _) in zip(metres, [*metres[1:], (score.end(), 0)], strict=True):
        ticks = round(quarters * score.tpq)
        bars += [Bar(len(bars) + i + 1, at, min(at + ticks, end), score.tpq, []) for i, at in enumerate(range(start, end, ticks))]
    index = 0
    for note in sorted(track.notes, key=lambda note: note.time):
        while index + 1 < len(bars) and note.time >= bars[index].end:
            index += 1
        bars[index].notes.append(note.copy())
    return bars


def write_spoilt(file: Path, spoil: Spoil, out: Path, chance: random.Random) -> int | None:
    """Spoils a random bar of three notes or more in the first pitched track, and gives its number."""
    score = symusic.Score(str(file))
    pitched = [track for track in score.tracks if not track.is_drum and len(track.notes) > 0]
    if not pitched or 0 < sum(m.numerator == 1 for m in score.time_signatures) < len(score.time_signatures):
        return None
    bars = bars_of(score, pitched[0])
    full = [bar for bar in bars if len(bar.notes) >= 3][1:-1]
    if not full:
        return None
    bar = chance.choice(full)
    spoil(bar, chance)
    pitched[0].notes = [note for each in bars for note in each.notes]
    score.dump_midi(str(out))
    return bar.number


def spoil_all(files: Sequence[Path], kinds: Sequence[Spoil], out: Path) -> dict[str, int]:
    """Writes KIND-NUMBER.mid for each kind and file, and gives each one's spoilt bar by its name."""
    out.mkdir(parents=True)
    spoilt = {}
    for spoil in kinds:
        for number, file in enumerate(files):
            name = f"{spoil.__name__}-{number}.mid"
            if bar := write_spoilt(file, spoil, out / name, random.Random(name)):
                spoilt[name] = bar
    return spoilt


def judge(program: Path, reference: Path, pieces: Path) -> list[Json]:
    command: list[str | Path] = [program, "judge", reference, pieces, "--format", "json", "--quiet"]
    judged: list[Json] = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["pieces"]
    return judged


def names_bar(piece: Json, bar: int) -> bool:
    """Whether one of the first three findings holds the bar, within a span of four."""
    spans = (finding["bars"] for finding in piece["findings"][:3])
    return any(first <= bar <= last < first + 4 for first, last in spans)


def hits_by_kind(judged: Sequence[Json], spoilt: dict[str, int]) -> dict[str, list[bool]]:
    hits: dict[str, list[bool]] = {}
    for piece in judged:
        hits.setdefault(piece["name"].partition("-")[0], []).append(names_bar(piece, spoilt[piece["name"]]))
    return hits
