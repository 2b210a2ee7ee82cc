"""Python functions as metrics."""

from __future__ import annotations

import functools
import inspect
import re
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, overload

from ._core import UsageError
from .pieces import Piece

MetricFunction: TypeAlias = Callable[[Piece], Any]
#: Names of metrics and groups, functions, or dicts with `use`, `params` and `label`.
Metrics: TypeAlias = Sequence[str | MetricFunction | dict[str, Any]] | str | MetricFunction | None
ASPECTS = ("melody", "rhythm", "harmony", "form", "ensemble", "expression", "sound")


class Metric:
    """A function of a piece, with what the library needs to know of it. `rostrum.metric` makes one."""

    def __init__(
        self,
        function: MetricFunction,
        aspect: str = "",
        name: str | None = None,
        unit: str = "",
        columns: Sequence[str] = (),
        tolerance: float = 0,
    ) -> None:
        functools.update_wrapper(self, function, updated=())
        self.function = function
        self.name = name or str(getattr(function, "__name__", ""))
        if not re.fullmatch(r"\w+", self.name):
            raise UsageError(f"{self.name!r} cannot name a metric; use rostrum.metric(function, name=...)")
        if aspect and aspect not in ASPECTS:
            raise UsageError(f"there is no aspect {aspect!r}; use one of {', '.join(ASPECTS)}")
        self.summary = (inspect.getdoc(function) or "").partition("\n")[0] or "A Python function."
        self.aspect = aspect
        self.unit = unit
        self.columns = [str(column) for column in columns]
        self.tolerance = float(tolerance)

    def __call__(self, piece: Piece) -> object:
        return self.function(piece)


@overload
def metric(
    function: MetricFunction,
    *,
    aspect: str = "",
    name: str | None = None,
    unit: str = "",
    columns: Sequence[str] = (),
    tolerance: float = 0,
) -> Metric: ...
@overload
def metric(
    *, aspect: str = "", name: str | None = None, unit: str = "", columns: Sequence[str] = (), tolerance: float = 0
) -> Callable[[MetricFunction], Metric]: ...
def metric(
    function: MetricFunction | None = None,
    *,
    aspect: str = "",
    name: str | None = None,
    unit: str = "",
    columns: Sequence[str] = (),
    tolerance: float = 0,
) -> Metric | Callable[[MetricFunction], Metric]:
    """Makes a metric of a function from a `Piece` to a number, or to a number for each of `columns`.

    None or NaN means that it is undefined there, as it is for a piece with no note to measure.
    It joins the score of its `aspect`: melody, rhythm, harmony, form, ensemble, expression or
    sound. `tolerance` is about the least change in its value that a listener would notice.
    """

    def make(function: MetricFunction) -> Metric:
        return Metric(function, aspect, name, unit, columns, tolerance)

    return make if function is None else make(function)


def as_metric(function: MetricFunction) -> Metric:
    return function if isinstance(function, Metric) else Metric(function)


def split_metrics(metrics: Metrics) -> tuple[list[Any] | None, list[Metric]]:
    """The list as the library takes it, and the Python metrics that it names."""
    if metrics is None:
        return None, []
    entries: list[Any] = []
    own: list[Metric] = []
    for entry in [metrics] if isinstance(metrics, str) or callable(metrics) else metrics:
        if callable(entry):
            own.append(as_metric(entry))
        entries.append(own[-1].name if callable(entry) else entry)
    return entries, own
