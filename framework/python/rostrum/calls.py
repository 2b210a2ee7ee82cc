"""The calls that need no reference."""

from __future__ import annotations

import copy
import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, overload

import numpy as np

from .engine import Engine
from .generators import Generator, GeneratorFunction, as_generator
from .inputs import AnyPath, Pieces, optional_set, set_of
from .metrics import MetricFunction, Metrics, as_plugin, split_metrics
from .pieces import Piece
from .plugins import Plugin
from .results import Result, Run

if TYPE_CHECKING:
    import pandas as pd

Keyword: TypeAlias = Any
Model: TypeAlias = AnyPath | GeneratorFunction


def read(pieces: Pieces, *, tracks: str = "all", threads: int = 0) -> list[Piece]:
    """The readable pieces of a set, in order, with the `tracks` that a selector such as `melody` chooses."""
    given = set_of(pieces)
    return [Piece._of(score) for score in Engine(threads).call("read", lambda core: core.read(given, tracks))]


def features(
    pieces: Pieces,
    metrics: Metrics = None,
    *,
    threads: int = 0,
    plugin_path: AnyPath | Sequence[AnyPath] = (),
    **params: object,
) -> pd.DataFrame:
    """A row for each readable piece and a column for each metric, by default those of Yang and Lerch.

    A histogram or matrix is an array in its cell, and what is undefined is NaN. Other keywords
    are parameters of the `measure` node, such as `tracks` and `profile`.
    """
    import pandas as pd

    names, own = split_metrics(metrics)
    request = {"pieces": set_of(pieces), "params": params if names is None else {**params, "metrics": names}}
    layout, index, numbers = Engine(threads, plugin_path, own).call("features", lambda core: core.measure(**request))
    values = np.frombuffer(numbers).reshape(len(index), -1)
    table: dict[str, Any] = {}
    for label, offset, rows, columns in layout:
        if columns == 0:
            table[label] = values[:, offset]
        else:
            block = values[:, offset : offset + max(rows, 1) * columns]
            table[label] = list(block.reshape(-1, rows, columns) if rows else block)
    return pd.DataFrame(table, index=pd.Index(index, name="name"))


def run(
    graph: AnyPath,
    out: AnyPath = "rostrum-out",
    *,
    set: Mapping[str, object] | None = None,
    only: Sequence[str] = (),
    on: str = "local",
    metrics: Sequence[MetricFunction | Plugin] = (),
    generators: Sequence[GeneratorFunction] = (),
    seed: int | None = None,
    cache: bool = True,
    allow_commands: bool = False,
    allow_overwrite: bool = False,
    threads: int = 0,
    plugin_path: AnyPath | Sequence[AnyPath] = (),
) -> Run:
    """Runs a graph's JSON file, as `rostrum run` does.

    `set` maps `NODE.PARAM` to a new value. The graph can use the Python `metrics` and `generators` by
    their names. With `on="slurm"`, uncached models and samples are made by jobs on the cluster.
    """
    plugins = [*map(as_plugin, metrics), *map(as_generator, generators)]
    for plugin in plugins:
        plugin._checked_name()
    engine = Engine(threads, plugin_path, plugins)
    changes = [f"{name}={_as_argument(value)}" for name, value in (set or {}).items()]
    results, written, breaches, _ = engine.call(
        "run",
        lambda core: core.run(
            graph=graph,
            out=out,
            set=changes,
            only=[only] if isinstance(only, str) else only,
            on=on,
            seed=seed,
            cache=cache,
            allow_commands=allow_commands,
            allow_overwrite=allow_overwrite,
        ),
    )
    return Run({one.node: Result(engine, one) for one in results}, [Path(file) for file in written], breaches)


def _as_argument(value: object) -> str:
    return str(os.fspath(value)) if isinstance(value, str | os.PathLike) else json.dumps(value, default=_plain)


def _plain(value: AnyPath | np.generic) -> object:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else os.fspath(value)


def train(
    generator: str,
    corpus: Pieces = None,
    *,
    out: AnyPath,
    valid: Pieces = None,
    from_model: AnyPath = "",
    seed: int = 0,
    cache: bool = True,
    allow_commands: bool = False,
    threads: int = 0,
    plugin_path: AnyPath | Sequence[AnyPath] = (),
    **params: object,
) -> dict[str, Any]:
    """Trains a generator, saves the model in `out`, and returns its figures.

    Other keywords are the generator's parameters. Without `valid`, a tenth of the corpus is held out.
    `from_model` is a model of the same generator to fine-tune.
    """
    request = {"corpus": optional_set(corpus, "corpus"), "valid": optional_set(valid, "valid"), "params": params}
    return Engine(threads, plugin_path).call(
        "train",
        lambda core: core.train(
            generator=generator,
            base=from_model,
            out=out,
            seed=seed,
            cache=cache,
            allow_commands=allow_commands,
            **request,
        ),
    )


def score(
    model: AnyPath, pieces: Pieces, *, threads: int = 0, plugin_path: AnyPath | Sequence[AnyPath] = ()
) -> pd.DataFrame:
    """A row for each piece that the model can read, with its `nll` in nats a token, and its `tokens`."""
    import pandas as pd

    given = set_of(pieces)
    rows = Engine(threads, plugin_path).call("score", lambda core: core.score(model, given))
    return pd.DataFrame(rows, columns=["name", "nll", "tokens"]).set_index("name")


@overload
def generate(model: Model, count: int | None = None, *, out: None = None, **keywords: Keyword) -> list[Piece]: ...
@overload
def generate(model: Model, count: int | None = None, *, out: AnyPath, **keywords: Keyword) -> Path: ...
def generate(
    model: Model,
    count: int | None = None,
    *,
    out: AnyPath | None = None,
    primers: Pieces = None,
    seed: int = 0,
    cache: bool = True,
    allow_commands: bool = False,
    threads: int = 0,
    plugin_path: AnyPath | Sequence[AnyPath] = (),
    **params: object,
) -> list[Piece] | Path:
    """Returns pieces from a saved model or a function. With `out`, it writes them there and returns that folder.

    Other keywords are the generator's sampling parameters, such as `temperature`.
    """
    request = {
        "primers": optional_set(primers, "primers"),
        "params": params if count is None else {**params, "count": count},
    }
    plugins = [_alone(as_generator(model))] if callable(model) else []
    source = {"model": "" if plugins else model, "generator": plugins[0].name if plugins else ""}
    *_, scores = Engine(threads, plugin_path, plugins).call(
        "generate",
        lambda core: core.generate(out=out, seed=seed, cache=cache, allow_commands=allow_commands, **source, **request),
    )
    return [Piece._of(score) for score in scores] if out is None else Path(out)


def _alone(generator: Generator) -> Generator:
    """Outside a graph it may be called anything, such as `sample`, which a node is called too."""
    renamed = copy.copy(generator)
    renamed.name += "()"
    return renamed


def verify(function: MetricFunction | Plugin) -> dict[str, str]:
    """Tries a plugin as `rostrum verify` does, and returns the checks that failed, with why.

    A plain function is taken for a metric.
    """
    plugin = _alone(function) if isinstance(function, Generator) else as_plugin(function)
    checks = Engine(plugins=[plugin]).call("verify", lambda core: core.verify(plugin.name))
    return {check: failure for check, failure in checks if failure}
