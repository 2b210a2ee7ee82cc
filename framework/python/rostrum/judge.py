"""Scores generated music against real music."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from . import tables
from ._core import UsageError
from .engine import Engine
from .inputs import AnyPath, Pieces, are_sets, optional_set, set_of
from .metrics import Metrics, split_metrics
from .results import Result

if TYPE_CHECKING:
    import pandas as pd

# These parameters change nothing in the score of a single piece.
ABOUT_SETS = {"by", "choose", "paired", "rank_by", "audit", "min_score", "max_copying"}
ONLY_FOR_COMPARE = {"primers", "match", "bars", "seconds", "key", "pair_limit"}


class Judge:
    """Reads `reference` and fits to it once, and then judges any number of sets.

    `train` is what the models were trained on, for the copy audit. `primers` is what they were
    given. `metrics` replaces the group `judge`; name that too, to add to it. Other keywords are
    parameters of the `compare` node, such as `tracks="melody"`. `threads=0` means all cores.
    A pickled copy reads and fits again.
    """

    def __init__(
        self,
        reference: Pieces,
        *,
        train: Pieces = None,
        primers: Pieces = None,
        metrics: Metrics = None,
        seed: int = 0,
        threads: int = 0,
        plugin_path: AnyPath | Sequence[AnyPath] = (),
        **params: object,
    ) -> None:
        names, own = split_metrics(metrics)
        self._engine_arguments = threads, plugin_path, own
        self._params = params if names is None else {**params, "metrics": names}
        self._seed = seed
        self._request = {
            "train": optional_set(train, "train"),
            "primers": optional_set(primers, "primers"),
            "params": self._params,
            "seed": seed,
        }
        self._given = set_of(reference, name_in_memory="reference")
        self._fit()

    def _fit(self) -> None:
        self._engine = Engine(*self._engine_arguments)
        self._reference = self._engine.call(
            "fit", lambda core: core.fit(reference=self._given, candidates=[], **self._request)
        )

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name not in ("_engine", "_reference")}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        self._fit()

    def compare(self, candidates: Mapping[str, Pieces] | Pieces, **params: object) -> Result:
        """Ranks a dict of sets by name or a list of folders, or scores one set.

        A path such as `runs/{system}/seed{seed}/epoch{epoch}` is a study of all the sets that it
        matches. Keywords are parameters for this comparison alone, such as `paired=True`.
        """
        if isinstance(candidates, Mapping):
            sets = [set_of(pieces, str(name)) for name, pieces in candidates.items()]
        elif are_sets(candidates):
            sets = [set_of(folder) for folder in candidates]
        else:
            sets = [set_of(candidates)]
        request = {**self._request, "params": {**self._params, **params}}
        results, _, breaches, _ = self._engine.call(
            "compare", lambda core: core.compare(reference=self._reference, candidates=sets, **request)
        )
        return Result(self._engine, results[0], breaches)

    def score(self, pieces: Pieces) -> pd.DataFrame:
        """A row for each piece, in order: its `score` from 0 to 1, its aspects, and `malformed`.

        An unreadable piece scores 0 if it is in a list or dict, and has no row if it is in a folder.
        """
        import pandas as pd

        table = pd.DataFrame(self._judge(pieces, with_findings=False)).set_index("name").drop(columns="findings")
        table["malformed"] = table.pop("malformed")
        return table

    def findings(self, pieces: Pieces) -> pd.DataFrame:
        """A row for each place where a piece goes wrong, indexed by its name, each piece's worst first.

        `first_bar` and `last_bar` are counted from 1, and `track` is missing where all are meant.
        """
        return tables.findings(self._judge(pieces, with_findings=True))

    def _judge(self, pieces: Pieces, with_findings: bool) -> list[tables.Tree]:
        used = [name for name, value in {**self._params, **self._request}.items() if value is not None]
        if refused := [name for name in used if name in ONLY_FOR_COMPARE]:
            raise UsageError(f"only compare can apply `{refused[0]}`; score pieces with a judge made without it")
        params = {name: value for name, value in self._params.items() if name not in ABOUT_SETS}
        request = {"pieces": set_of(pieces), "params": params, "seed": self._seed, "with_findings": with_findings}
        return self._engine.call("score", lambda core: core.judge(reference=self._reference, **request))
