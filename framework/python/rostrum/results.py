"""What comparisons and graphs return."""

from __future__ import annotations

import html
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _core
from .engine import Engine
from .inputs import AnyPath

if TYPE_CHECKING:
    import pandas as pd

FIGURES = ["score", "score_low", "score_high", "ceiling", "valid_share"]
EMBEDDING_MEASURES = ["frechet_distance", "kernel_distance", "precision", "recall"]


class Result:
    """The results of one comparison. A notebook shows it as its report."""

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
        """A row for each candidate, best first, with its `score`, that score's interval, and its aspects."""
        import pandas as pd

        tree = self._results.tree(["ranking", "comparisons"])
        aspects = {one["candidate"]: one.get("aspects") or {} for one in tree["comparisons"] or []}
        rows = tree["ranking"] or []
        for row in rows:
            row["score_low"], row["score_high"] = row["score_interval"] or (None, None)
            row.update({name: aspect["score"] for name, aspect in aspects[row["candidate"]].items()})
        heard = list(dict.fromkeys(name for own in aspects.values() for name in own))
        columns: dict[str, Any] = {"rank": [row["rank"] for row in rows]}
        for name in FIGURES + heard:
            columns[name] = [float("nan") if row.get(name) is None else float(row[name]) for row in rows]
        columns["flagged"] = [row["flagged"] for row in rows]
        return pd.DataFrame(columns, index=pd.Index([row["candidate"] for row in rows], name="candidate"))

    @cached_property
    def embeddings(self) -> pd.DataFrame:
        """A row for each embedding model, candidate and measure: its `value`, and that value's interval.

        All four measures move with the sizes of the sets. So `baseline` is real music against the
        rest of the reference, and `matched` is as many of the candidate's pieces against that rest.
        """
        import pandas as pd

        rows = {
            (model, comparison["candidate"], measure): [
                record[measure],
                *(record[f"{measure}_interval"] or (None, None)),
                record[f"matched_{measure}"],
                record[f"baseline_{measure}"],
            ]
            for comparison in self._results.tree(["comparisons"])["comparisons"] or []
            for model, record in (comparison.get("set_metrics") or {}).items()
            for measure in EMBEDDING_MEASURES
            if "frechet_distance_interval" in record
        }
        index = pd.MultiIndex.from_tuples(list(rows), names=["model", "candidate", "measure"])
        columns = ["value", "low", "high", "matched", "baseline"]
        return pd.DataFrame(list(rows.values()), index, columns, dtype=float).sort_index()

    def save(self, out: AnyPath, reports: Sequence[str] = ()) -> list[Path]:
        """Writes results.json, report.html and any further `reports`, such as `latex_report`, to a folder."""
        names = [reports] if isinstance(reports, str) else reports
        return [Path(file) for file in self._engine.call("save", lambda core: core.save(self._results, out, names))]

    def _repr_html_(self) -> str:
        files = self._engine.call("report", lambda core: core.report(self._results, "html_report"))
        page = html.escape(files["report.html"].decode(errors="replace"))
        # The frame keeps the page's styles and scripts apart from the notebook's.
        return f'<iframe sandbox="allow-scripts" style="width:100%;height:80vh;border:0" srcdoc="{page}"></iframe>'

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
