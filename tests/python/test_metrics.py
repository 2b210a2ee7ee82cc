import itertools
from pathlib import Path

import numpy as np
import pytest
import rostrum


@rostrum.metric(aspect="melody", unit="semitones")
def mean_leap(piece: rostrum.Piece) -> float:
    return float(np.abs(np.diff(piece.notes["pitch"])).mean())


def test_a_function_gives_what_the_built_in_metric_does(alike: Path) -> None:
    table = rostrum.features(alike, ["pitch_interval", mean_leap])
    assert table["mean_leap"].tolist() == pytest.approx(table["pitch_interval"].tolist())


def test_it_gets_the_statistics_and_plots_of_a_plugin(real: Path, alike: Path, jumpy: Path) -> None:
    result = rostrum.Judge(real, metrics=[mean_leap]).compare({"jumpy": jumpy, "alike": alike})
    assert result.ranking.loc["alike", "melody"] > result.ranking.loc["jumpy", "melody"] + 0.3
    assert [feature["name"] for feature in result.data["features"]] == ["mean_leap"]
    result.save("out", "svg_report")
    assert "Mean leap" in Path("out/figures/distances-jumpy.svg").read_text()


def test_it_may_be_a_vector_or_undefined() -> None:
    @rostrum.metric(columns=["low", "high"])
    def span(piece: rostrum.Piece) -> tuple[int, int] | None:
        pitches = piece.notes["pitch"]
        return (pitches.min(), pitches.max()) if len(pitches) > 1 else None

    pieces = [np.array([[0.0, 1, 60], [1, 2, 67]]), np.array([[0.0, 1, 60]]), np.zeros((0, 3))]
    np.testing.assert_array_equal(np.stack(rostrum.features(pieces, span)["span"]), [[60, 67], *[[np.nan] * 2] * 2])
    with pytest.raises(rostrum.Error, match="gave 2 numbers"):
        rostrum.features(pieces, span.function)


def test_an_exception_arrives_with_its_traceback_and_the_judge_goes_on(real: Path, alike: Path) -> None:
    def fragile(piece: rostrum.Piece) -> float:
        return 1 / (len(piece.notes) - 1)

    judge = rostrum.Judge(real, metrics=[fragile])
    with pytest.raises(ZeroDivisionError) as raised:
        judge.compare([np.array([[0.0, 1, 60]])])
    assert raised.traceback[-1].name == "fragile"
    assert judge.compare(alike).ranking["score"].iloc[0] > 0.5


def test_an_aspect_must_be_one_of_the_judges() -> None:
    with pytest.raises(rostrum.UsageError, match="melody"):
        rostrum.metric(mean_leap.function, aspect="melodic")


def test_a_name_must_be_its_own(alike: Path) -> None:
    for name in ("note_count", "muspy"):
        with pytest.raises(rostrum.UsageError, match=name):
            rostrum.features(alike, [rostrum.metric(mean_leap.function, name=name)])
    with pytest.raises(rostrum.UsageError, match="name="):
        rostrum.features(alike, [lambda piece: 1])


def test_the_conformance_check_finds_a_metric_that_does_not_repeat() -> None:
    calls = itertools.count()
    assert rostrum.verify(rostrum.metric(lambda piece: len(piece.notes), name="steady")) == {}
    assert rostrum.verify(rostrum.metric(lambda piece: next(calls), name="drifting")) != {}
