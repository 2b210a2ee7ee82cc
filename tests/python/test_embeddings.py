import csv
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
import rostrum
from tunes import tune

NOTES = tune(np.random.default_rng(0), bars=2)


def steps(pieces: list[rostrum.Piece]) -> np.ndarray:
    """The share of each melodic interval."""
    counts = [np.bincount(np.diff(piece.notes["pitch"]) + 40, minlength=81) for piece in pieces]
    return np.array([row / row.sum() for row in counts])


def result_for(real: np.ndarray, made: np.ndarray, most_pieces: int = 10000) -> rostrum.Result:
    """Compares two tables, as the vectors of pieces that are named after their rows."""
    rows = np.vstack([real, made])
    model = rostrum.embedding(
        lambda pieces: rows[[int(piece.name) for piece in pieces]], name="table", most_pieces=most_pieces
    )
    judge = rostrum.Judge(dict.fromkeys(range(len(real)), NOTES), metrics=[model])
    return judge.compare({"made": dict.fromkeys(range(len(real), len(rows)), NOTES)})


def record_for(real: np.ndarray, made: np.ndarray, most_pieces: int = 10000) -> dict:
    return dict(result_for(real, made, most_pieces).data["comparisons"][0]["set_metrics"]["table"])


def by_definition(real: np.ndarray, made: np.ndarray) -> list[float]:
    def distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return np.linalg.norm(a[:, None] - b, axis=2)

    def mean_kernel(a: np.ndarray, b: np.ndarray) -> float:
        kernels = 1 / (1 + distances(a, b) ** 2 / (2 * real.var(axis=0, ddof=1).sum()))
        return float(kernels[np.triu_indices(len(a), 1)].mean() if a is b else kernels.mean())

    def covered(points: np.ndarray, centres: np.ndarray) -> float:
        radii = np.sort(distances(centres, centres), axis=1)[:, 3]
        return float((distances(points, centres) <= radii).any(axis=1).mean())

    a, b = ((rows - rows.mean(axis=0)) / np.sqrt(len(rows) - 1) for rows in (real, made))
    spread = (a**2).sum() + (b**2).sum() - 2 * np.linalg.norm(a @ b.T, "nuc")
    return [
        ((real.mean(axis=0) - made.mean(axis=0)) ** 2).sum() + spread,
        mean_kernel(real, real) + mean_kernel(made, made) - 2 * mean_kernel(real, made),
        covered(made, real),
        covered(real, made),
    ]


@pytest.mark.parametrize(("real_count", "made_count", "dimensions"), [(90, 70, 5), (50, 30, 300), (20, 150, 40)])
def test_the_figures_follow_their_definitions(real_count: int, made_count: int, dimensions: int) -> None:
    random = np.random.default_rng(1)
    scales = 10 / np.arange(1, dimensions + 1)
    real = 100 + scales * random.normal(size=(real_count, dimensions))
    made = 100 + scales * random.normal(0.3, 1.2, size=(made_count, dimensions))
    expected = by_definition(real, made)
    assert result_for(real, made).embeddings["value"].tolist() == pytest.approx(expected, rel=1e-5)
    assert rostrum.frechet_distance(real, made) == pytest.approx(expected[0], rel=1e-6)


def test_intervals_are_as_wide_as_the_figures_vary() -> None:
    random = np.random.default_rng(2)
    scales = 1 / np.arange(1, 13)
    tables = [
        result_for(scales * random.normal(size=(80, 12)), scales * random.normal(0.6, size=(60, 12))).embeddings
        for _ in range(40)
    ]
    values, lows, highs = (np.array([table[key] for table in tables]) for key in ("value", "low", "high"))
    assert (((lows <= values.mean(axis=0)) & (values.mean(axis=0) <= highs)).mean(axis=0) >= 0.85).all()
    assert ((highs - lows).mean(axis=0) < 1.6 * 4.2 * values.std(axis=0)).all()


def test_it_tells_unlike_music_from_the_baseline_and_embeds_the_reference_once(
    real: Path, alike: Path, jumpy: Path
) -> None:
    sizes = []

    @rostrum.embedding(batch_size=16)
    def encoder(pieces: list[rostrum.Piece]) -> np.ndarray:
        sizes.append(len(pieces))
        return steps(pieces)

    judge = rostrum.Judge(real, metrics=["judge", encoder])
    for pieces, least, most in [(alike, 0.5, 2), (jumpy, 10, np.inf)]:
        row = judge.compare(pieces).embeddings.loc["encoder", pieces.name, "frechet_distance"]
        assert least < row["matched"] / row["baseline"] < most
    assert judge.score(alike).equals(rostrum.Judge(real).score(alike))
    assert Counter(sizes) == {16: 6, 8: 3}


def test_reports_show_the_figures_with_their_intervals(real: Path, jumpy: Path) -> None:
    result = rostrum.Judge(real, metrics=["judge", rostrum.embedding(steps)]).compare(jumpy)
    result.save("out", "csv_report")
    row = result.embeddings.loc["steps", "jumpy", "kernel_distance"]
    page = Path("out/report.html").read_text()
    assert all(text in page for text in ("melodic interval", "Baseline kernel", f"[{row.low:.3f}, {row.high:.3f}]"))
    with Path("out/csv/set-metrics.csv").open(encoding="utf-8-sig") as file:
        figures = {line["figure"]: float(line["value"]) for line in csv.DictReader(file)}
    assert [figures["kernel_distance" + end] for end in ("", "_low", "_high")] == [row["value"], row.low, row.high]


def test_it_gets_the_measured_notes_without_the_primer(real: Path) -> None:
    seen = {}

    def encoder(pieces: list[rostrum.Piece]) -> np.ndarray:
        seen.update({piece.name: piece.notes["pitch"].tolist() for piece in pieces})
        return np.ones((len(pieces), 2))

    primer = tune(np.random.default_rng(5), bars=4)
    judge = rostrum.Judge(real, primers=[primer], metrics=[rostrum.embedding(encoder)])
    judge.compare([np.vstack([primer, [[16, 17, 100], [17, 18, 101]]]), np.zeros((0, 3))])
    assert seen["0"] == [100, 101]
    assert "1" not in seen


def test_large_sets_are_sampled_and_small_or_undefined_ones_have_no_figures(caplog: pytest.LogCaptureFixture) -> None:
    real = np.random.default_rng(3).normal(size=(30, 4))
    sampled = record_for(real, real[:25], most_pieces=10)
    assert (sampled["pieces"], sampled["reference_pieces"], sampled["dimensions"]) == (10, 10, 4)
    two = record_for(real, np.vstack([real[:2], [[1, 1, 1, np.nan]]]))
    assert two["frechet_distance"] == pytest.approx(rostrum.frechet_distance(real, real[:2]))
    assert (two["pieces"], two["frechet_distance_interval"], two["precision"]) == (2, None, None)
    assert "no finite vector for 1 of" in caplog.text
    assert result_for(real, real[:1]).embeddings.isna().all(axis=None)


@pytest.mark.parametrize(
    ("function", "error", "cause"),
    [
        (lambda pieces: np.ones(len(pieces)), rostrum.UsageError, "not a row for each"),
        (lambda pieces: np.ones((1, 32)), rostrum.UsageError, "not a row for each"),
        (lambda pieces: np.ones((len(pieces), len(pieces))), rostrum.Error, "equally long"),
        (lambda pieces: pieces[99], IndexError, "out of range"),
    ],
)
def test_a_wrong_answer_is_refused(real: Path, function: Callable, error: type[Exception], cause: str) -> None:
    with pytest.raises(error, match=cause):
        rostrum.Judge(real, metrics=[rostrum.embedding(function, name="encoder")]).compare(real)


@pytest.mark.parametrize("made", [np.ones((1, 3)), np.ones((4, 2)), np.ones(3), np.full((4, 3), np.inf)])
def test_the_distance_refuses_what_has_none(made: np.ndarray) -> None:
    with pytest.raises(rostrum.UsageError):
        rostrum.frechet_distance(np.eye(3), made)


def test_the_conformance_check_finds_a_model_with_dropout() -> None:
    def lengths(pieces: list[rostrum.Piece]) -> list[list[float]]:
        return [[len(piece.notes), piece.notes["pitch"].mean()] for piece in pieces]

    random = np.random.default_rng(0)
    assert rostrum.verify(rostrum.embedding(lengths)) == {}
    noisy = rostrum.embedding(lambda pieces: lengths(pieces) + random.normal(size=(len(pieces), 2)), name="noisy")
    assert "the same answer twice" in rostrum.verify(noisy)
