"""Python functions as embedding models."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, TypeAlias, overload

from numpy.typing import ArrayLike

from . import _core
from ._core import UsageError
from .pieces import Piece
from .plugins import Plugin, as_floats, at_least

EmbeddingFunction: TypeAlias = Callable[[list[Piece]], Any]


class Embedding(Plugin):
    """A function from pieces to vectors. `rostrum.embedding` makes one."""

    kind = "embedding"

    def __init__(self, function: EmbeddingFunction, name: str | None, batch_size: int, most_pieces: int) -> None:
        super().__init__(function, name)
        self.batch_size = at_least(1, "batch_size", batch_size)
        self.most_pieces = at_least(2, "most_pieces", most_pieces)

    def _work(self, scores: list[_core.Score]) -> bytes:
        vectors = as_floats(self.function([Piece._of(score) for score in scores]))
        if vectors.ndim != 2 or len(vectors) != len(scores):
            raise UsageError(f"{self.name} gave the shape {vectors.shape} for {len(scores)} pieces, not a row for each")
        return vectors.tobytes()

    def _where(self, scores: list[_core.Score]) -> str:
        return f"on the pieces {scores[0].name!r} to {scores[-1].name!r}"


@overload
def embedding(
    function: EmbeddingFunction, *, name: str | None = None, batch_size: int = 32, most_pieces: int = 10000
) -> Embedding: ...
@overload
def embedding(
    *, name: str | None = None, batch_size: int = 32, most_pieces: int = 10000
) -> Callable[[EmbeddingFunction], Embedding]: ...
def embedding(
    function: EmbeddingFunction | None = None,
    *,
    name: str | None = None,
    batch_size: int = 32,
    most_pieces: int = 10000,
) -> Embedding | Callable[[EmbeddingFunction], Embedding]:
    """Makes an embedding model of a function from a list of pieces to an array or tensor with a row for each.

    Among a judge's `metrics` it gives `Result.embeddings`: the Fréchet and kernel distances,
    precision and recall. A judge embeds its reference once, so the model must not change. A set of
    more than `most_pieces` is sampled.
    """
    make = functools.partial(Embedding, name=name, batch_size=batch_size, most_pieces=most_pieces)
    return make if function is None else make(function)


def frechet_distance(real: ArrayLike, made: ArrayLike) -> float:
    """The squared Fréchet distance between Gaussians fitted to two tables with a vector in each row."""
    first, second = as_floats(real), as_floats(made)
    if first.ndim != 2 or second.ndim != 2:
        raise UsageError(f"the shapes {first.shape} and {second.shape} are not both tables with a vector in each row")
    return _core.frechet_distance(first, second)
