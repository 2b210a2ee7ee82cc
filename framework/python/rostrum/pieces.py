"""A piece of music as NumPy arrays."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._core import UsageError

FIELDS = ("start", "end", "pitch", "velocity", "track")
NOTE = np.dtype(list(zip(FIELDS, ("i8", "i8", "u1", "u1", "u4"), strict=True)), align=True)
# Metrics subtract pitches, which must not wrap around as unsigned bytes do.
WIDE_NOTE = np.dtype([(field, "i8") for field in FIELDS])
TICKS_PER_QUARTER = 480
MOST_TRACKS = 65535


class Track(NamedTuple):
    """An instrument's part, with its General MIDI program."""

    name: str = ""
    program: int = 0
    is_drums: bool = False


class Piece:
    """One piece: what `generate` returns and a metric gets. It can be given wherever a piece can.

    `notes` has a row for each note, with the fields or columns `start`, `end`, `pitch`, and
    optionally `velocity` and `track`. Times are in ticks if `ticks_per_quarter` is given, and
    are otherwise floats that count quarter notes. `tempo` is in quarter notes a minute.
    """

    def __init__(
        self,
        notes: NDArray[Any] | Sequence[Sequence[float]],
        *,
        ticks_per_quarter: int | None = None,
        tracks: Sequence[Track] | None = None,
        tempo: float = 120,
        metre: tuple[int, int] = (4, 4),
        name: str = "",
    ) -> None:
        if ticks_per_quarter is not None and not 0 < operator.index(ticks_per_quarter) < 2**31:
            raise UsageError("ticks_per_quarter must be from 1 to 2147483647")
        if not 0 < tempo < math.inf:
            raise UsageError("the tempo must be above 0")
        packed = _pack(_columns_of(np.asarray(notes)), in_ticks=ticks_per_quarter is not None)
        track_count = int(packed["track"].max(initial=0)) + 1
        parts = [Track()] * track_count if tracks is None else tracks
        if len(parts) < track_count:
            raise UsageError(f"a note is on track {track_count - 1}, but `tracks` has only {len(parts)}")
        if not all(0 <= part.program <= 127 for part in parts):
            raise UsageError("a program must be from 0 to 127")
        self._score = _core.Score.of_notes(
            name,
            packed.tobytes(),
            ticks_per_quarter or TICKS_PER_QUARTER,
            [(part.name, int(part.program), bool(part.is_drums)) for part in parts],
            tempo,
            *metre,
        )

    @classmethod
    def _of(cls, score: _core.Score) -> Piece:
        piece = cls.__new__(cls)
        piece._score = score
        return piece

    @property
    def name(self) -> str:
        """Its name in its set, such as `001.mid`."""
        return self._score.name

    @property
    def ticks_per_quarter(self) -> int:
        """The unit of all times."""
        return self._score.ticks_per_quarter

    @cached_property
    def all_notes(self) -> NDArray[np.void]:
        """A read-only array of `start`, `end`, `pitch`, `velocity` and `track`, by track and then start."""
        notes = np.frombuffer(self._score.notes, NOTE).astype(WIDE_NOTE)
        notes.flags.writeable = False
        return notes

    @cached_property
    def notes(self) -> NDArray[np.void]:
        """A view of the notes to measure. Drums are left out, unless they are the tracks selected."""
        return self.all_notes[: self._score.measured_notes]

    @property
    def tracks(self) -> list[Track]:
        """What a note's `track` counts. Drums come last, and no track is empty."""
        return [Track(*track) for track in self._score.tracks]

    @property
    def tempos(self) -> list[tuple[int, float]]:
        """Each tempo as its tick and its quarter notes a minute."""
        return self._score.tempos

    @property
    def metres(self) -> list[tuple[int, int, int]]:
        """Each metre as its tick, numerator and denominator."""
        return self._score.metres

    def __repr__(self) -> str:
        return f"<rostrum.Piece {self.name!r} of {len(self.all_notes)} notes>"


def _columns_of(notes: NDArray[Any]) -> dict[str, NDArray[Any]]:
    names = notes.dtype.names
    if names and notes.ndim == 1 and {"start", "end", "pitch"} <= set(names):
        return {field: notes[field] for field in FIELDS if field in names}
    if not names and notes.size == 0:
        return dict.fromkeys(FIELDS, np.zeros(0))
    if not names and notes.ndim == 2 and 3 <= notes.shape[1] <= len(FIELDS):
        return dict(zip(FIELDS, notes.T, strict=False))
    raise UsageError("notes need the fields or columns start, end and pitch, and may have velocity and track")


def _pack(columns: dict[str, NDArray[Any]], in_ticks: bool) -> NDArray[np.void]:
    if not in_ticks and columns["start"].dtype.kind != "f":
        raise UsageError(
            "whole-number times could be ticks or quarter notes: "
            "use rostrum.Piece(notes, ticks_per_quarter=...), or floats for quarter notes"
        )
    ranges = {"pitch": (0, 127), "velocity": (1, 127), "track": (0, MOST_TRACKS - 1)}
    packed = np.zeros(len(columns["start"]), NOTE)
    packed["velocity"] = 100
    for field, column in columns.items():
        values = column.astype(float)
        if field not in ranges:
            values = np.rint(values if in_ticks else values * TICKS_PER_QUARTER)
        least, most = ranges.get(field, (0, 2**53))
        wrong = ~((values >= least) & (values <= most) & (values == np.rint(values)))
        if wrong.any():
            wanted = f"a whole number from {least} to {most}" if field in ranges else "a time from 0 on"
            raise UsageError(f"note {wrong.argmax()} has the {field} {column[wrong.argmax()]}, which is not {wanted}")
        packed[field] = values
    if (backwards := packed["end"] < packed["start"]).any():
        raise UsageError(f"note {backwards.argmax()} ends before it starts; its second column is its end")
    return packed
