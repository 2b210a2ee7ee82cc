"""A piece of music as NumPy arrays."""

from __future__ import annotations

import copyreg
import math
import operator
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._core import UsageError
from .plugins import as_floats

FIELDS = ("start", "end", "pitch", "velocity", "track")
NOTE = np.dtype(list(zip(FIELDS, ("i8", "i8", "u1", "u1", "u4"), strict=True)), align=True)
# Metrics subtract pitches, which must not wrap around as unsigned bytes do.
WIDE_NOTE = np.dtype([(field, "i8") for field in FIELDS])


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
        notes: ArrayLike,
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
        if tracks is not None and not all(0 <= part.program <= 127 for part in tracks):
            raise UsageError("a program must be from 0 to 127")
        if len(metre) != 2 or min(metre) < 1:
            raise UsageError("a metre is two whole numbers from 1 up, such as (3, 4)")
        parts = None if tracks is None else [(part.name, int(part.program), bool(part.is_drums)) for part in tracks]
        table = _table_of(notes, in_ticks=ticks_per_quarter is not None)
        self._score = _core.Score.of_notes(name, table, ticks_per_quarter, parts, tempo, *metre)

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

    def to_midi(self) -> bytes:
        """A MIDI file of all that it holds, to save, to play, or to hand to a tokeniser."""
        return self._score.to_midi()

    def __reduce__(self) -> tuple[Callable[[_core.Score], Piece], tuple[_core.Score]]:
        return Piece._of, (self._score,)

    def __repr__(self) -> str:
        return f"<rostrum.Piece {self.name!r} of {len(self.all_notes)} notes>"


def _unpickle(name: str, midi: bytes, measures_drums: bool) -> _core.Score:
    return _core.Score.of_midi(name, midi, measures_drums)


copyreg.pickle(_core.Score, lambda score: (_unpickle, (score.name, score.to_midi(), score.measures_drums)))


def score_of_notes(notes: object) -> _core.Score:
    """What `Piece(notes)` holds, made sooner."""
    return _core.Score.of_notes("", _table_of(notes, in_ticks=False), None, None, 120.0, 4, 4)


def _table_of(given: Any, in_ticks: bool) -> NDArray[np.float64]:  # noqa: ANN401 (anything like an array)
    """The notes as rows of floats, with the columns in their usual order."""
    if hasattr(given, "to_records"):
        given = given.to_records(index=False)
    elif hasattr(given, "detach"):
        given = as_floats(given) if given.is_floating_point() else given.cpu()
    notes = np.asarray(given)
    times = notes
    if names := notes.dtype.names:
        if notes.ndim == 1 and {"start", "end", "pitch"} <= set(names):
            times = notes["start"]
            usual = {"velocity": 100, "track": 0}
            notes = np.column_stack([notes[f] if f in names else np.full(len(notes), usual[f]) for f in FIELDS])
    elif notes.size == 0:
        return np.zeros((0, 3))
    if notes.dtype.names or notes.ndim != 2 or not 3 <= notes.shape[1] <= len(FIELDS):
        raise UsageError("notes need the fields or columns start, end and pitch, and may have velocity and track")
    if not in_ticks and times.dtype.kind != "f":
        raise UsageError(
            "whole-number times could be ticks or quarter notes: "
            "use rostrum.Piece(notes, ticks_per_quarter=...), or floats for quarter notes"
        )
    return np.ascontiguousarray(notes, np.float64)
