"""Python functions as pair metrics."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any, Literal, TypeAlias, get_args, overload

from . import _core
from ._core import UsageError
from .pieces import Piece
from .plugins import Plugin

PairFunction: TypeAlias = Callable[[Piece, Piece], Any]
Better: TypeAlias = Literal["higher", "lower", "neither"]


class PairMetric(Plugin):
    """A function of an output and its target. `rostrum.pair_metric` makes one."""

    kind = "pair metric"

    def __init__(self, function: PairFunction, name: str | None, better: Better, unit: str) -> None:
        super().__init__(function, name)
        if better not in get_args(Better):
            raise UsageError(f"`better` is higher, lower or neither, not {better!r}")
        self.better = better
        self.unit = unit

    def _work(self, output: _core.Score, target: _core.Score) -> float:
        value = self.function(Piece._of(output), Piece._of(target))
        return math.nan if value is None else float(value)

    def _where(self, output: _core.Score, target: _core.Score) -> str:
        return f"on the output {output.name!r} and the target {target.name!r}"


@overload
def pair_metric(
    function: PairFunction, *, name: str | None = None, better: Better = "higher", unit: str = ""
) -> PairMetric: ...
@overload
def pair_metric(
    *, name: str | None = None, better: Better = "higher", unit: str = ""
) -> Callable[[PairFunction], PairMetric]: ...
def pair_metric(
    function: PairFunction | None = None, *, name: str | None = None, better: Better = "higher", unit: str = ""
) -> PairMetric | Callable[[PairFunction], PairMetric]:
    """Makes a pair metric of a function from an output and its target to a number, or to None if it is undefined.

    Both come without what the model was given, and either may have no notes. Among a judge's
    `metrics` it makes the comparison paired, and gives a row of `Result.paired`.
    """
    make = functools.partial(PairMetric, name=name, better=better, unit=unit)
    return make if function is None else make(function)
