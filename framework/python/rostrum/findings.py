"""What a metric points at."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable
from typing import TypeAlias

import numpy as np

from ._core import UsageError
from .pieces import Piece

ALL_TRACKS = -1
#: The text, whether the two ends are bars, those ends, the track's index and the size.
Packed: TypeAlias = tuple[str, bool, int, int, int, float]


class Finding:
    """A place where a piece goes wrong, and a short sentence on it.

    The place is a `note` of `piece.notes`, or `bars` counted from 1 with both ends included, or
    `ticks` from a start to just before an end. `track` is an index or a name; a note has its own.
    With a `size`, in any unit, it is a fault only if real pieces seldom give so large a one.
    """

    def __init__(
        self,
        text: str,
        note: np.void | None = None,
        *,
        bars: int | tuple[int, int] | None = None,
        ticks: tuple[int, int] | None = None,
        track: int | str | None = None,
        size: float | None = None,
    ) -> None:
        if sum(place is not None for place in (note, bars, ticks)) != 1:
            raise UsageError("a finding needs one of `note`, `bars` and `ticks`")
        self.text, self.note, self.bars, self.ticks, self.track, self.size = text, note, bars, ticks, track, size

    def _ends(self) -> tuple[int, int]:
        if self.note is not None:
            return int(self.note["start"]), int(self.note["start"])
        if self.ticks is not None:
            return operator.index(self.ticks[0]), operator.index(self.ticks[1])
        bars = np.ravel(np.asarray(self.bars))
        first, last = operator.index(bars[0]), operator.index(bars[-1])
        if not 1 <= first <= last:
            raise UsageError(f"a finding names the bars {first} to {last}, and bars count up from 1")
        return first, last

    def _track_in(self, piece: Piece) -> int:
        if self.track is None:
            return ALL_TRACKS if self.note is None else int(self.note["track"])
        names = [track.name for track in piece.tracks]
        if self.track not in (names if isinstance(self.track, str) else range(len(names))):
            raise UsageError(f"a finding names the track {self.track!r}, and the piece has {names}")
        return names.index(self.track) if isinstance(self.track, str) else int(self.track)


FindFunction: TypeAlias = Callable[[Piece], Iterable[Finding] | None]


def packed_findings(find: FindFunction, piece: Piece) -> list[Packed]:
    """What `find` says of a piece, as the library takes it."""
    packed = []
    for found in find(piece) or ():
        if not isinstance(found, Finding):
            raise UsageError(f"`find` must give rostrum.Finding objects, and gave {found!r}")
        if found.size is None or found.size > 0:
            size = float(found.size or 0)
            packed.append((str(found.text), found.bars is not None, *found._ends(), found._track_in(piece), size))
    return packed
