"""Parts of results.json as DataFrames."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from ._core import UsageError

if TYPE_CHECKING:
    import pandas as pd

Tree: TypeAlias = dict[str, Any]
EMBEDDING_MEASURES = ["frechet_distance", "kernel_distance", "precision", "recall"]


def _figures(**figures: float | None) -> Tree:
    return {name: float("nan") if value is None else float(value) for name, value in figures.items()}


def _bounds(interval: Sequence[float] | None, prefix: str = "") -> Tree:
    low, high = interval or (None, None)
    return _figures(**{prefix + "low": low, prefix + "high": high})


def _labels(labels: Tree, row: Tree) -> Tree:
    """Users name labels, so one may be called as a figure is."""
    return {f"{name}_label" if name in row else name: value for name, value in labels.items() if name != "system"}


def _frame(rows: list[Tree], index: list[str]) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(rows, columns=None if rows else index).set_index(index)


def _paired_score(score: Tree | None) -> Tree:
    return _figures(paired_score=score["mean"]) | _bounds(score["interval"], "paired_score_") if score else {}


def _scores(comparison: Tree) -> Tree:
    row = _paired_score((comparison.get("pairing") or {}).get("score"))
    row |= _figures(score=comparison["score"]) | _bounds(comparison["score_interval"], "score_")
    row |= _figures(ceiling=comparison["ceiling"], valid_share=comparison["valid_share"])
    return row | _figures(**{name: aspect["score"] for name, aspect in (comparison.get("aspects") or {}).items()})


def _study(tree: Tree) -> Tree:
    if not tree["study"]:
        raise UsageError("this is no study; compare a pattern such as 'runs/{system}/seed{seed}/epoch{epoch}'")
    return dict(tree["study"])


def _every_comparison(tree: Tree) -> list[Tree]:
    """In a study, those of the systems and then those of each seed and checkpoint."""
    return [*(tree["comparisons"] or []), *(tree["study"]["comparisons"] if tree["study"] else [])]


def _paired_comparisons(tree: Tree) -> list[Tree]:
    if paired := [comparison for comparison in _every_comparison(tree) if comparison.get("pairing")]:
        return paired
    raise UsageError("this comparison is not paired; give compare `paired=True`")


def ranking(tree: Tree) -> pd.DataFrame:
    comparisons = {one["candidate"]: one for one in tree["comparisons"] or []}
    systems = {one["system"]: one for one in tree["study"]["systems"]} if tree["study"] else {}
    rows = []
    for place in tree["ranking"] or []:
        name = place["candidate"]
        row = {"candidate": name, "rank": place["rank"], **_scores(comparisons[name]), "flagged": place["flagged"]}
        if system := systems.get(name):
            row["seeds"] = system["seeds"]
            row |= _labels(system["labels"], row)
        rows.append(row)
    return _frame(rows, ["candidate"])


def _place(place: Tree | None, prefix: str = "") -> Tree:
    first, last = place["bars"] if place else (None, None)
    return {prefix + "first_bar": first, prefix + "last_bar": last, prefix + "track": place and place["track"]}


def findings(pieces: Sequence[Tree]) -> pd.DataFrame:
    import pandas as pd

    rows = [
        {"name": piece["name"], **found, **_place(found)} for piece in pieces for found in piece["findings"]
    ]
    columns = ["name", *_place(None), "aspect", "text", "metric", "severity"]
    return pd.DataFrame(rows, columns=columns).set_index("name")


def problems(tree: Tree) -> pd.DataFrame:
    import pandas as pd

    def passages(problem: Tree) -> Tree:
        row: Tree = {}
        for prefix, passage in (("", problem.get("example")), ("real_", problem.get("real"))):
            row |= {prefix + "piece": passage and passage["piece"], **_place(passage, prefix)}
        return row

    comparisons = {one["candidate"]: one for one in tree["comparisons"] or []}
    rows = [
        {"candidate": place["candidate"], **problem, **passages(problem)}
        for place in tree["ranking"] or []
        for problem in comparisons[place["candidate"]]["problems"]
    ]
    columns = ["candidate", "aspect", "text", "evidence", "score", *passages({})]
    table = pd.DataFrame(rows, columns=columns).set_index("candidate")
    return table.astype({name: "Int64" for name in columns if name.endswith("_bar")})


def checkpoints(tree: Tree) -> pd.DataFrame:
    rows = []
    for one in _study(tree)["checkpoints"]:
        score = one["score"]
        row = {"seeds": one["seeds"], **_paired_score(one.get("paired_score"))}
        row |= _figures(score=score["mean"]) | _bounds(score["interval"], "score_")
        row |= _figures(score_sd=score["sd"], **{name: aspect["mean"] for name, aspect in one["aspects"].items()})
        row["flagged"] = one["flagged"]
        rows.append({"system": one["system"], **_labels(one["labels"], row), **row})
    return _frame(rows, ["system"])


def replicates(tree: Tree) -> pd.DataFrame:
    study = _study(tree)
    systems = {name: one["system"] for one in study["checkpoints"] for name in one["sets"]}
    labels = {one["name"]: one["labels"] for one in tree["sets"]}
    rows = []
    for comparison in study["comparisons"]:
        name, row = comparison["candidate"], _scores(comparison)
        rows.append({"name": name, "system": systems[name], **_labels(labels[name], {"name": name, **row}), **row})
    return _frame(rows, ["name"])


def paired(tree: Tree) -> pd.DataFrame:
    rows = [
        {"candidate": comparison["candidate"], "metric": metric}
        | _figures(mean=figure["mean"])
        | _bounds(figure["interval"])
        | _figures(chance=figure["chance"], target=figure["target"])
        for comparison in _paired_comparisons(tree)
        for metric, figure in comparison["paired"].items()
    ]
    return _frame(rows, ["candidate", "metric"]).sort_index()


def pairs(tree: Tree) -> pd.DataFrame:
    rows = [
        {"candidate": comparison["candidate"], "target": target}
        | _figures(**{metric: values[index] for metric, values in comparison["pairing"]["values"].items()})
        for comparison in _paired_comparisons(tree)
        for index, target in enumerate(comparison["pairing"].get("names") or [])
    ]
    return _frame(rows, ["candidate", "target"]).sort_index()


def embeddings(tree: Tree) -> pd.DataFrame:
    rows = [
        {"model": model, "candidate": comparison["candidate"], "measure": measure}
        | _figures(value=record[measure])
        | _bounds(record[f"{measure}_interval"])
        | _figures(matched=record[f"matched_{measure}"], baseline=record[f"baseline_{measure}"])
        for comparison in _every_comparison(tree)
        for model, record in (comparison.get("set_metrics") or {}).items()
        if "frechet_distance_interval" in record
        for measure in EMBEDDING_MEASURES
    ]
    if not rows:
        raise UsageError("this comparison has no embedding model; name one among the judge's `metrics`")
    return _frame(rows, ["model", "candidate", "measure"]).sort_index()
