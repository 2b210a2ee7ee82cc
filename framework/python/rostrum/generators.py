"""Python functions as generators."""

from __future__ import annotations

import functools
import inspect
import math
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias, overload

from . import _core
from ._core import UsageError
from .inputs import Item, is_one_piece, item_of
from .pieces import Piece
from .plugins import Plugin, at_least

GeneratorFunction: TypeAlias = Callable[..., Any]
# The `sample` node and `rostrum.generate` would take these for their own.
RESERVED = {"count", "operation", "seed", "model", "out", "cache", "allow_commands", "threads", "plugin_path"}


class Generator(Plugin):
    """A function that writes pieces. `rostrum.generator` makes one."""

    kind = "generator"

    def __init__(self, function: GeneratorFunction, name: str | None = None, batch_size: int | None = None) -> None:
        super().__init__(function, name)
        self.batch_size = None if batch_size is None else at_least(1, "batch_size", batch_size)
        self._pieces_a_call = self.batch_size or 1
        self._primer_keyword = "primer" if batch_size is None else "primers"
        self._takes_primer = self._needs_primer = False
        #: Its sampling parameters, with their defaults.
        self.defaults: dict[str, object] = {}
        parameters = list(inspect.signature(function).parameters.values())
        if not parameters:
            raise UsageError(f"the generator {self.name} must take a seed")
        for parameter in parameters[1:]:
            if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                self._declare(parameter.name, parameter.default)

    def _declare(self, name: str, default: object) -> None:
        is_required = default is inspect.Parameter.empty
        if name == self._primer_keyword:
            self._takes_primer, self._needs_primer = True, is_required
        elif name in ("primer", "primers"):
            raise UsageError(f"{self.name}: a generator takes `primers` if it has a batch_size, and else `primer`")
        elif is_required:
            raise UsageError(f"the parameter `{name}` of the generator {self.name} needs a default")
        elif isinstance(default, float) and not math.isfinite(default):
            self.defaults[name] = None
        elif isinstance(default, int | float | str | None):
            self.defaults[name] = default
        if name in RESERVED and name in self.defaults:
            raise UsageError(f"the parameter `{name}` of the generator {self.name} is Rostrum's own; rename it")

    def _work(self, seeds: list[int], scores: list[_core.Score], params: dict[str, object]) -> list[Item]:
        # Results hold no infinity, so such a default is None there and is left to the function.
        keywords = {name: value for name, value in params.items() if (value, self.defaults[name]) != (None, None)}
        if primers := [Piece._of(score) for score in scores]:
            keywords[self._primer_keyword] = primers if self.batch_size else primers[0]
        if self.batch_size is None:
            return [_output_of(self.function(seeds[0], **keywords))]
        made = self.function(list(seeds), **keywords)
        pieces = list(made) if isinstance(made, Iterable) and not is_one_piece(made) else [made]
        if len(pieces) != len(seeds):
            raise UsageError(f"{self.name} gave {len(pieces)} pieces for {len(seeds)} seeds")
        return [_output_of(piece) for piece in pieces]

    def _where(self, seeds: list[int], scores: list[_core.Score], params: dict[str, object]) -> str:
        return f"with the seed {seeds[0]}" + (f" and the primer {scores[0].name!r}" if scores else "")


def _output_of(piece: object) -> Item:
    # Text from a model is ABC even without a line break. It must never be opened as a path.
    if isinstance(piece, str):
        piece += "\n"
    return item_of("", piece)


@overload
def generator(function: GeneratorFunction, *, name: str | None = None, batch_size: int | None = None) -> Generator: ...
@overload
def generator(
    *, name: str | None = None, batch_size: int | None = None
) -> Callable[[GeneratorFunction], Generator]: ...
def generator(
    function: GeneratorFunction | None = None, *, name: str | None = None, batch_size: int | None = None
) -> Generator | Callable[[GeneratorFunction], Generator]:
    """Makes a generator of a function from a seed to a piece in any form, or to None if it failed.

    If the function has the parameter `primer`, it gets the primers in turn. Its parameters whose
    default is a number, text or None are the sampling parameters. With `batch_size` it takes a list
    of seeds, and one of `primers`, and returns a piece for each seed.
    """
    make = functools.partial(Generator, name=name, batch_size=batch_size)
    return make if function is None else make(function)


def as_generator(function: GeneratorFunction) -> Generator:
    return function if isinstance(function, Generator) else Generator(function)
