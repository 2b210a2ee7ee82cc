"""Python functions as metrics."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, overload

from . import _core
from ._core import UsageError
from .findings import FindFunction, Packed, packed_findings
from .pieces import Piece
from .plugins import Plugin, as_floats

MetricFunction: TypeAlias = Callable[[Piece], Any]
#: Names of metrics and groups, functions, or dicts with `use`, `params` and `label`.
Metrics: TypeAlias = Sequence[str | MetricFunction | Plugin | dict[str, Any]] | str | MetricFunction | Plugin | None
ASPECTS = ("melody", "rhythm", "harmony", "form", "ensemble", "expression", "sound")


class Metric(Plugin):
    """A function of a piece. `rostrum.metric` makes one."""

    kind = "metric"

    def __init__(
        self,
        function: MetricFunction,
        aspect: str = "",
        name: str | None = None,
        unit: str = "",
        columns: Sequence[str] = (),
        tolerance: float = 0,
 too_high: str = "", too_low: str = "", find: FindFunction | None = None,
    ) -> None:
        super().__init__(function, name)
        if aspect and aspect not in ASPECTS:
            raise UsageError(f"there is no aspect {aspect!r}; use one of {', '.join(ASPECTS)}")
        self.aspect = aspect
        self.unit = unit
        self.columns = [str(column) for column in columns]
        self.tolerance = float(tolerance)
        self.too_high = too_high
        self.too_low = too_low
        self.find = find

    def _work(self, score: _core.Score, finds: bool = False) -> bytes | list[Packed]:
        if finds and self.find:
            return packed_findings(self.find, Piece._of(score))
        value = self.function(Piece._of(score))
        return b"" if value is None else as_floats(value).tobytes()

    def _where(self, score: _core.Score, finds: bool = False) -> str:
        return f"{'in its `find` ' if finds else ''}on the piece {score.name!r}"


@overload
def metric(
    function: MetricFunction,
    *,
    aspect: str = "",
    name: str | None = None,
    unit: str = "",
    columns: Sequence[str] = (),
    tolerance: float = 0,
 too_high: str = "", too_low: str = "", find: FindFunction | None = None,
) -> Metric: ...
@overload
def metric(
    *, aspect: str = "", name: str | None = None, unit: str = "", columns: Sequence[str] = (), tolerance: float = 0, too_high: str = "", too_low: str = "", find: FindFunction | None = None,
) -> Callable[[MetricFunction], Metric]: ...
def metric(
    function: MetricFunction | None = None,
    *,
    aspect: str = "",
    name: str | None = None,
    unit: str = "",
    columns: Sequence[str] = (),
    tolerance: float = 0,
 too_high: str = "", too_low: str = "", find: FindFunction | None = None,
) -> Metric | Callable[[MetricFunction], Metric]:
    """Makes a metric of a function from a `Piece` to a number, or to a number for each of `columns`.

    None or NaN means that it is undefined there, as it is for a piece with no note to measure.
    It joins the score of its `aspect`: melody, rhythm, harmony, form, ensemble, expression or
    sound. `tolerance` is about the least change in its value that a listener would notice.

    `too_high` and `too_low` are what a musician would say of a value far from real music's, each a
    short sentence. `find` is a function from a `Piece` to the `Finding`s that say where it goes wrong.
    """
    make = functools.partial(Metric, aspect=aspect, name=name, unit=unit, columns=columns, tolerance=tolerance, too_high=too_high, too_low=too_low, find=find)
    return make if function is None else make(function)


def as_plugin(function: MetricFunction | Plugin) -> Plugin:
    """A plain function is a metric."""
    return function if isinstance(function, Plugin) else Metric(function)


def split_metrics(metrics: Metrics) -> tuple[list[Any] | None, list[Plugin]]:
    """The list as the library takes it, and the Python metrics that it names."""
    if metrics is None:
        return None, []
    entries: list[Any] = []
    own: list[Plugin] = []
    for entry in [metrics] if isinstance(metrics, str) or callable(metrics) else metrics:
        if callable(entry):
            own.append(as_plugin(entry))
        entries.append(own[-1]._checked_name() if callable(entry) else entry)
    return entries, own
