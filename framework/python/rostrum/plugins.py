"""What Python functions share as plugins."""

from __future__ import annotations

import functools
import inspect
import operator
import re
import sys
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ._core import UsageError


class Plugin:
    """A function, with what the library needs to know of it. It can still be called as the function."""

    kind: ClassVar[str]

    def __init__(self, function: Callable[..., Any], name: str | None) -> None:
        if not callable(function):
            raise UsageError(f"{function!r} is no function, and so cannot be a {self.kind}")
        own = function.func if isinstance(function, functools.partial) else function
        functools.update_wrapper(self, own, updated=())
        self.function = function
        self.name = name or str(getattr(own, "__name__", type(own).__name__))
        self.summary = (inspect.getdoc(own) or "").partition("\n")[0] or "A Python function."

    def __call__(self, *arguments: object, **keywords: object) -> Any:  # noqa: ANN401 (whatever the function gives)
        return self.function(*arguments, **keywords)

    def __getstate__(self) -> dict[str, object]:
        # pickle finds a function by its name, and a decorator has given that name to this plugin.
        name = getattr(self, "__qualname__", "")
        if getattr(sys.modules.get(self.__module__), name, None) is self:
            vars(self)["__wrapped__"].__qualname__ = f"{name}.__wrapped__"
        return vars(self)

    def __repr__(self) -> str:
        return f"<rostrum.{type(self).__name__} {self.name!r}>"

    def _checked_name(self) -> str:
        """Its name, for graphs and lists of metrics."""
        if not re.fullmatch(r"\w+", self.name):
            maker = self.kind.replace(" ", "_")
            raise UsageError(f"{self.name!r} cannot name a {self.kind}; use rostrum.{maker}(function, name=...)")
        return self.name

    def _work(self, *arguments: Any) -> object:  # noqa: ANN401 (each kind has its own)
        """What the library calls."""
        raise NotImplementedError

    def _where(self, *arguments: Any) -> str:  # noqa: ANN401
        """Says, for an exception's note, what `_work` was given."""
        raise NotImplementedError


def at_least(least: int, name: str, value: int) -> int:
    if not least <= operator.index(value) < 2**31:
        raise UsageError(f"{name} must be from {least} to {2**31 - 1}")
    return operator.index(value)


def as_floats(value: object) -> NDArray[np.float64]:
    """Takes PyTorch's tensors too, wherever they lie and whatever their type."""
    if hasattr(value, "detach"):
        value = value.detach().cpu().double().numpy()
    elif isinstance(value, list | tuple) and any(hasattr(item, "detach") for item in value):
        value = [as_floats(item) for item in value]
    return np.asarray(value, dtype=np.float64, order="C")
