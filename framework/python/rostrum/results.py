"""What comparisons and graphs return."""

from __future__ import annotations

import html
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _core, tables
from .engine import Engine
from .inputs import AnyPath

if TYPE_CHECKING:
    import pandas as pd


class Result:
    """The results of one comparison. A notebook shows it as its report.

    A pickled copy has all the figures and none of the pieces, so its report plays none.
    """

    def __init__(self, engine: Engine, results: _core.Results, breaches: Sequence[str] = ()) -> None:
        self._engine = engine
        self._results = results
        #: The thresholds that were not met, a sentence each.
        self.breaches = list(breaches)

    @cached_property
    def data(self) -> dict[str, Any]:
        """All that results.json holds."""
        return self._results.tree([])

    @cached_property
    def ranking(self) -> pd.DataFrame:
        """A row for each candidate, best first, with its `score`, that score's interval, and its aspects.

        A paired comparison is ranked by its `paired_score`. In a study a candidate is a system at
        its best checkpoint, with its labels and its number of `seeds`.
        """
        return tables.ranking(self._tree("ranking"))

    @cached_property
    def problems(self) -> pd.DataFrame:
        """A row for each thing that is wrong with a candidate, worst first, with a passage of it and a real one.

        `score` is the share of its score that the candidate would keep if this were its only fault.
        """
        return tables.problems(self._tree("ranking"))

    @cached_property
    def embeddings(self) -> pd.DataFrame:
        """A row for each embedding model, candidate and measure: its `value`, and that value's interval.

        The measures move with the sizes of the sets. So `baseline` is real music against the rest
        of the reference, and `matched` is as many of the candidate's pieces against that rest.
        """
        return tables.embeddings(self._tree())

    @cached_property
    def paired(self) -> pd.DataFrame:
        """A row for each candidate and pair metric: its `mean` over the targets, and that mean's interval.

        `chance` is the same against targets that are not the outputs' own, and `target` is for
        each target against itself.
        """
        return tables.paired(self._tree())

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """A row for each candidate and target, and a column for each pair metric. It is empty past `pair_limit`."""
        return tables.pairs(self._tree())

    @cached_property
    def checkpoints(self) -> pd.DataFrame:
        """A row for each system of a study at each checkpoint: its labels, and its scores' means over the seeds."""
        return tables.checkpoints(self._tree())

    @cached_property
    def replicates(self) -> pd.DataFrame:
        """A row for each set of a study: its system, its labels such as `seed`, and its own scores."""
        return tables.replicates(self._tree("sets"))

    def _tree(self, *more: str) -> tables.Tree:
        return self._results.tree(["comparisons", "study", *more])

    def save(self, out: AnyPath, reports: Sequence[str] = ()) -> list[Path]:
        """Writes results.json, report.html and any further `reports`, such as `latex_report`, to a folder."""
        names = [reports] if isinstance(reports, str) else reports
        return [Path(file) for file in self._engine.call("save", lambda core: core.save(self._results, out, names))]

    def _repr_html_(self) -> str:
        files = self._engine.call("report", lambda core: core.report(self._results, "html_report"))
        page = html.escape(files["report.html"].decode(errors="replace"))
        # The frame keeps the page's styles and scripts apart from the notebook's.
        return f'<iframe sandbox="allow-scripts" style="width:100%;height:80vh;border:0" srcdoc="{page}"></iframe>'

    def __getstate__(self) -> tuple[str, tables.Tree, list[str]]:
        return self._results.node, self._results.tree([]), self.breaches

    def __setstate__(self, state: tuple[str, tables.Tree, list[str]]) -> None:
        node, tree, self.breaches = state
        self._engine, self._results = Engine(), _core.Results.of_tree(node, tree)

    def __repr__(self) -> str:
        return repr(self.ranking)


@dataclass
class Run:
    """What a graph left behind."""

    #: One for each node that compares or measures, by its name. The main one is first.
    results: dict[str, Result]
    written: list[Path]
    #: The thresholds that were not met, a sentence each.
    breaches: list[str]

    @property
    def ranking(self) -> pd.DataFrame:
        """The ranking of the main comparison."""
        if not self.results:
            raise _core.UsageError("this graph compares nothing")
        return next(iter(self.results.values())).ranking

    def _repr_html_(self) -> str | None:
        return next(iter(self.results.values()))._repr_html_() if self.results else None
