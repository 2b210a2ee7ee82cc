"""The judge's evidence: spoilt music, listeners' ratings, published models, and calibration.

    python bench.py BUILD_DIR DATA_DIR

Every split and draw is seeded, so the tables repeat exactly.
"""

import csv
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import fmean, median, stdev
from typing import Any

import spoilt_bars
from scipy.stats import spearmanr

PROGRAM = Path(sys.argv[1]).resolve() / "bin" / "rostrum"
DATA = Path(sys.argv[2]).resolve()
Json = dict[str, Any]

FAULTS = [
    "wrong_pitches",
    "octave_jumps",
    "timing",
    "random_dynamics",
    "stuck_notes",
    "dropped_notes",
    "shuffled_bars",
    "slipping_pulse",
    "key_jumps",
    "loop",
    "backwards",
    "wrong_register",
    "noise",
    "collapse",
]
ENSEMBLE_FAULTS = [*FAULTS, "late_track", "track_in_other_key"]
DEGREES = [0.2, 0.5, 1]
CUTS = {"8 bars": {"bars": 8}, "16 bars": {"bars": 16}, "20 s": {"seconds": 20}}


@dataclass(frozen=True)
class Corpus:
    name: str
    glob: str
    faults: list[str]

    def draw(self, size: int, count: int, seed: int) -> list[Path]:
        """Makes `count` folders of at most `size` pieces, with no piece in common."""
        files = sorted(DATA.glob(self.glob))
        size = min(size, len(files) // count)
        drawn = random.Random(seed).sample(files, size * count)
        shutil.rmtree("sets", ignore_errors=True)
        folders = [Path(f"sets/{index}").resolve() for index in range(count)]
        for index, folder in enumerate(folders):
            folder.mkdir(parents=True)
            for number, file in enumerate(drawn[index::count]):
                (folder / f"{number}.mid").symlink_to(file)
        return folders


NOTTINGHAM = Corpus("Nottingham", "nottingham/*.mid", ENSEMBLE_FAULTS)
POP909 = Corpus("POP909", "pop909/*.mid", ENSEMBLE_FAULTS)
CORPORA = [
    Corpus("Nottingham melodies", "nottingham-melody/*.mid", FAULTS),
    NOTTINGHAM,
    Corpus("Chorales", "chorales/*/*.mid", ENSEMBLE_FAULTS),
    POP909,
    Corpus("Piano", "piano/*.mid", FAULTS),
    Corpus("Band", "band/*.mid", [*ENSEMBLE_FAULTS, "random_drums"]),
]


def print_table(title: str, head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"{title}\n\n| {' | '.join(head)} |\n{'|---' * len(head)}|")
    for row in rows:
        print(f"| {' | '.join(f'{cell:.2f}' if isinstance(cell, float) else str(cell) for cell in row)} |")
    print(flush=True)


def with_interval(value: float, interval: Sequence[float]) -> str:
    return f"{value:.2f} ({interval[0]:.2f} to {interval[1]:.2f})"


def share(outcomes: Sequence[bool]) -> str:
    return f"{sum(outcomes)} of {len(outcomes)} ({fmean(outcomes):.0%})"


def results_of(*arguments: str | Path) -> Json:
    shutil.rmtree("out", ignore_errors=True)
    command = [PROGRAM, *arguments, "--out", "out", "--quiet"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode != 0:
        sys.exit(run.stderr)
    results: Json = json.loads(next(Path("out").rglob("results.json")).read_text())
    return results


@dataclass(frozen=True)
class SpoiltSet:
    fault: str
    degree: float
    score: float
    # The unharmed score less this one, and whether that lead is beyond noise.
    gap: float
    is_behind: bool


def compare_with_spoilt(
    reference: Path, held_out: Path, faults: list[str], degree: float, cut: Json | None = None
) -> tuple[Json, list[SpoiltSet]]:
    """The comparison of the unharmed pieces, and each spoilt version of them. A cut leaves the reference whole."""
    nodes: Json = {
        "reference": {"use": "corpus", "params": {"path": str(reference)}},
        "unharmed": {"use": "corpus", "params": {"path": str(held_out)}},
        "damage": {"use": "damage", "in": {"corpus": "unharmed"}},
        "spoilt": {
            "use": "sample",
            "in": {"model": "damage"},
            "params": {"count": len(list(held_out.iterdir())), "degree": degree},
            "sweep": {"fault": faults},
        },
        "report": {"use": "json_report", "in": {"results": "scores"}},
    }
    candidates = ["unharmed", "spoilt"]
    if cut:
        # A piece that is too short to cut would count as a failed output.
        least = {f"min_{unit}": length + 1 for unit, length in cut.items()}
        for name in candidates:
            nodes[f"long_{name}"] = {"use": "filter", "in": {"corpus": name}, "params": least}
            nodes[f"cut_{name}"] = {"use": "excerpt", "in": {"corpus": f"long_{name}"}, "params": cut}
        candidates = [f"cut_{name}" for name in candidates]
    inputs = {"reference": "reference", "candidates": candidates}
    nodes["scores"] = {"use": "compare", "in": inputs, "params": {"audit": False}}
    Path("graph.json").write_text(json.dumps({"format": 1, "nodes": nodes}))
    results = results_of("run", "graph.json", "--no-cache")

    labels = {each["name"]: each["labels"] for each in results["sets"]}
    p_values = {frozenset((verdict["a"], verdict["b"])): verdict["p_value"] for verdict in results["verdicts"]}
    unharmed, *others = results["comparisons"]
    spoilt = []
    for other in others:
        gap = unharmed["score"] - other["score"]
        p_value = p_values[frozenset((unharmed["candidate"], other["candidate"]))]
        is_behind = gap > 0 and p_value is not None and p_value < 0.05
        spoilt.append(SpoiltSet(labels[other["candidate"]]["fault"], degree, other["score"], gap, is_behind))
    return unharmed, spoilt


def leads(spoilt: Sequence[SpoiltSet]) -> list[str]:
    return [share([each.is_behind for each in spoilt]), share([each.gap >= 0.1 for each in spoilt])]


def falls_steadily(spoilt: Sequence[SpoiltSet]) -> list[bool]:
    """For each fault, whether every degree scores less than the one before, from no damage on."""
    gaps: dict[str, list[float]] = {}
    for each in spoilt:
        gaps.setdefault(each.fault, [0]).append(each.gap)
    return [all(a < b for a, b in pairwise(series)) for series in gaps.values()]


def print_damage(size: int) -> dict[str, list[SpoiltSet]]:
    rows: list[list[object]] = []
    by_corpus = {}
    for corpus in CORPORA:
        reference, held_out = corpus.draw(size, 2, seed=0)
        # A comparison of more than 30 sets does not test every pair, so each degree has its own.
        runs = [compare_with_spoilt(reference, held_out, corpus.faults, degree) for degree in DEGREES]
        real = runs[0][0]
        spoilt = by_corpus[corpus.name] = [each for _, sets in runs for each in sets]
        score = with_interval(real["score"], real["score_interval"])
        row = [corpus.name, real["ceiling_sizes"][0], score, real["ceiling"], real["detection"]["auc"]]
        rows.append([*row, *leads(spoilt), share(falls_steadily(spoilt))])
    everything = [each for spoilt in by_corpus.values() for each in spoilt]
    falls = [fault for spoilt in by_corpus.values() for fault in falls_steadily(spoilt)]
    rows.append(["All", "", "", "", "", *leads(everything), share(falls)])
    for degree in DEGREES:
        rows.append([f"Degree {degree}", "", "", "", "", *leads([s for s in everything if s.degree == degree]), ""])
    print_table(
        f"Held-out music against its spoilt versions, at most {size} pieces a side:",
        ["Corpus", "Pieces", "Unharmed", "Ceiling", "Detection", "Ahead beyond noise", "By 0.1", "Faults that fall"],
        rows,
    )
    return by_corpus


def print_faults(by_corpus: dict[str, list[SpoiltSet]]) -> None:
    def scores(spoilt: Sequence[SpoiltSet], fault: str) -> str:
        return " ".join(f"{s.score:.2f}" if s.is_behind else f"({s.score:.2f})" for s in spoilt if s.fault == fault)

    print_table(
        f"Scores at the degrees {', '.join(map(str, DEGREES))}. One in brackets is not behind beyond noise:",
        ["Fault", *by_corpus],
        [[f"`{fault}`", *(scores(spoilt, fault) for spoilt in by_corpus.values())] for fault in CORPORA[-1].faults],
    )


def print_cuts(size: int) -> None:
    rows = []
    for corpus in CORPORA:
        reference, held_out = corpus.draw(size, 2, seed=0)
        row = [corpus.name]
        for cut in CUTS.values():
            real, spoilt = compare_with_spoilt(reference, held_out, corpus.faults, 1, cut)
            caught = sum(each.is_behind for each in spoilt)
            row.append(f"{real['score']:.2f} of {real['ceiling']:.2f}; {caught} of {len(spoilt)}")
        rows.append(row)
    print_table(
        f"Openings against a whole reference, at most {size} pieces a side. A cell is the unharmed score and its "
        "ceiling, then the faults of degree 1 that are behind beyond noise:",
        ["Corpus", *CUTS],
        rows,
    )


def print_findings(size: int) -> None:
    kinds = [*spoilt_bars.TUNED_ON, *spoilt_bars.HELD_BACK]
    columns = []
    for corpus in CORPORA:
        # The findings were tuned on the third of these.
        reference, held_out, _ = corpus.draw(size, 3, seed=0)
        spoilt = spoilt_bars.spoil_all(sorted(held_out.iterdir()), kinds, Path("sets/spoilt"))
        hits = spoilt_bars.hits_by_kind(spoilt_bars.judge(PROGRAM, reference, Path("sets/spoilt")), spoilt)
        counts = [len(piece["findings"]) for piece in spoilt_bars.judge(PROGRAM, reference, held_out)]
        groups = [[kind] for kind in kinds] + [spoilt_bars.TUNED_ON, spoilt_bars.HELD_BACK, kinds]
        shares = [fmean(hit for kind in group for hit in hits[kind.__name__]) for group in groups]
        unharmed = [fmean(counts), f"{fmean(count == 0 for count in counts):.0%}"]
        columns.append([len(counts), *(f"{part:.0%}" for part in shares), *unharmed])
    names = ["Pieces", *(f"`{kind.__name__}`" for kind in kinds), "The first five", "The last five", "All"]
    print_table(
        "How often one of the first three findings names the one spoilt bar, within a span of four. The last five "
        "kinds were held back from tuning:",
        ["", *(corpus.name for corpus in CORPORA)],
        zip([*names, "Findings in an unharmed piece", "Unharmed pieces with none"], *columns, strict=True),
    )


def print_listeners() -> None:
    with (DATA / "rated/ratings.csv").open() as file:
        ratings = {row["file"]: float(row["stylistic_success"]) for row in csv.DictReader(file)}
    system_rows: list[Sequence[object]] = []
    correlation_rows = []
    for style, reference in (("quartets", DATA / "rated/quartets/reference"), ("piano", DATA / "piano")):
        rated = {Path(file): rating for file, rating in ratings.items() if file.startswith(style)}
        systems = sorted({file.parent.name for file in rated})
        means = [fmean(rating for file, rating in rated.items() if file.parent.name == system) for system in systems]
        sets = [f"reference={reference}", *(str(DATA / "rated" / style / system) for system in systems)]
        judged = results_of("compare", *sets)
        nine = results_of("compare", *sets, "--profile", "yang_lerch", "--metrics", "yang_lerch,frechet_distance")
        scores, overlaps = ([each["score"] for each in results["comparisons"]] for results in (judged, nine))
        distances = [each["set_metrics"]["frechet_distance"]["value"] for each in nine["comparisons"]]
        piece_scores = {
            Path(style, each["name"], name): score
            for each in judged["sets"]
            for name, score in zip(each["names"], each["scores"], strict=True)
        }
        over_systems = [spearmanr(means, column).statistic for column in (scores, overlaps, [-d for d in distances])]
        over_pieces = spearmanr(list(rated.values()), [piece_scores[file] for file in rated]).statistic
        correlation_rows.append([style, len(systems), *over_systems, len(rated), over_pieces])
        figures = sorted(zip(means, systems, scores, overlaps, distances, strict=True), reverse=True)
        system_rows += [[f"{style}/{system}", mean, *rest] for mean, system, *rest in figures]
    print_table(
        "Spearman's ρ with listeners' ratings of stylistic success. The Fréchet distance is negated:",
        ["Style", "Systems", "Judge", "Nine features", "Fréchet distance", "Pieces", "Judge, by piece"],
        correlation_rows,
    )
    print_table("The rated systems:", ["System", "Rating", "Judge", "Nine features", "Fréchet distance"], system_rows)


def print_models(title: str, reference: Path, *models: Path) -> None:
    comparisons = results_of("compare", reference, *models)["comparisons"]
    aspects = list(comparisons[0]["aspects"])
    print_table(
        title,
        ["Set", "Score", "Ceiling", "Valid", "Detection", *map(str.capitalize, aspects)],
        [
            [each["candidate"], with_interval(each["score"], each["score_interval"]), each["ceiling"]]
            + [f"{each['valid_share']:.0%}", each["detection"]["auc"]]
            + [each["aspects"][aspect]["score"] for aspect in aspects]
            for each in comparisons
        ],
    )


def print_published_models() -> None:
    train, test = DATA / "chorales/train", DATA / "chorales/test"
    print_models("JS Fakes and the test chorales, against the training chorales:", train, test, DATA / "js-fakes")
    scores = [each.score for each in compare_with_spoilt(train, test, ENSEMBLE_FAULTS, 1)[1]]
    print(f"Spoilt at degree 1, the test chorales score {median(scores):.2f} (median), {max(scores):.2f} at most.\n")
    tunes = [DATA / "folk-rnn" / f"{name}.abc" for name in ("training", "lstm", "lstm-pretrained", "gru-pretrained")]
    print_models("Three folk-rnn models, against their training set:", *tunes)


def calibration_row(corpus: Corpus, size: int, draws: int) -> list[object]:
    runs = [results_of("compare", *corpus.draw(size, 3, seed)) for seed in range(draws)]
    comparisons = [each for run in runs for each in run["comparisons"]]

    def width(figures: list[Json], value: str) -> float:
        half_widths = [(each[f"{value}_interval"][1] - each[f"{value}_interval"][0]) / 2 for each in figures]
        return float(fmean(half_widths) / (1.96 * stdev(each[value] for each in figures)))

    return [
        corpus.name,
        size,
        draws,
        width(comparisons, "score"),
        width([each["detection"] for each in comparisons], "auc"),
        f"{fmean(run['verdicts'][0]['ahead'] is not None for run in runs):.1%}",
        f"{fmean(each['score_interval'][1] < each['ceiling'] for each in comparisons):.1%}",
    ]


def print_calibration() -> None:
    print_table(
        "Draws of a reference and two candidates with no piece in common. A width is an interval's mean half-width "
        "over 1.96 standard deviations across draws. A false verdict puts one of the candidates ahead:",
        ["Corpus", "Pieces", "Draws", "Width of `score`", "Width of `auc`", "False verdicts", "Below the ceiling"],
        [
            calibration_row(corpus, size, draws)
            for corpus in (NOTTINGHAM, POP909)
            for size, draws in ((20, 200), (50, 100), (150, 60))
        ],
    )


with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    print_faults(print_damage(150))
    print_damage(20)
    print_cuts(100)
    print_findings(100)
    print_listeners()
    print_published_models()
    print_calibration()
