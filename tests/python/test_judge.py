import html
import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import rostrum
from tunes import program, write_tunes


@pytest.mark.parametrize(
    ("keywords", "options"),
    [
        ({}, []),
        ({"seed": 5, "bars": 8, "by": ["family"]}, ["--seed", "5", "--bars", "8", "--by", "family"]),
        ({"profile": "yang_lerch"}, ["--profile", "yang_lerch"]),
    ],
)
def test_saves_what_the_program_writes(real: Path, alike: Path, jumpy: Path, keywords: dict, options: list) -> None:
    program("compare", real, alike, jumpy, "--train", alike, "--out", "theirs", *options)
    judge = rostrum.Judge(real, train=alike, **keywords)
    judge.compare(write_tunes(Path("earlier"), seed=4, bars=8))
    result = judge.compare({"alike": alike, "jumpy": jumpy})
    assert sorted(file.name for file in result.save("ours")) == ["report.html", "results.json"]
    assert result.data == json.loads(Path("ours/results.json").read_text())
    for name in ("results.json", "report.html"):
        assert Path("ours", name).read_text() == Path("theirs", name).read_text()


def test_ranks_best_first(judge: rostrum.Judge, alike: Path, jumpy: Path) -> None:
    result = judge.compare([jumpy, alike])
    assert list(result.ranking.index) == ["alike", "jumpy"]
    row, comparison = result.ranking.loc["jumpy"], result.data["comparisons"][0]
    assert [row["score_low"], row["score_high"]] == comparison["score_interval"]
    assert (row["score"], row["melody"]) == (comparison["score"], comparison["aspects"]["melody"]["score"])


def test_scores_pieces_as_the_program_does(judge: rostrum.Judge, real: Path, jumpy: Path) -> None:
    scores = judge.score(jumpy)
    theirs = program("judge", real, jumpy)["pieces"]
    assert scores["score"].to_dict() == {piece["name"]: piece["score"] for piece in theirs}
    assert scores["melody"].to_dict() == {piece["name"]: piece["aspects"]["melody"] for piece in theirs}


def test_a_loop_goes_on_when_its_model_writes_nothing_readable(judge: rostrum.Judge, alike: Path) -> None:
    failures = [b"noise", "no\ntune", b""]
    for pieces in (failures, [None] * 3):
        result = judge.compare(pieces)
        assert result.ranking[["score", "valid_share"]].to_numpy().tolist() == [[0, 0]]
        result.save("out")
        assert judge.score(pieces)["score"].tolist() == [0, 0, 0]
    first, second = rostrum.read(alike)[:2]
    a, b = judge.score([first, second])["score"]
    assert judge.score([b"", first, b"", None, second, b""])["score"].tolist() == [0, a, 0, 0, b, 0]
    Path("wrong").mkdir()
    Path("wrong/0.mid").write_bytes(b"noise")
    for nothing in ((), "wrong"):
        with pytest.raises(rostrum.Error, match="no piece|nothing readable"):
            judge.compare(nothing)


def test_reads_and_measures_its_reference_once(real: Path, alike: Path) -> None:
    heard = []

    def count(piece: rostrum.Piece) -> int:
        heard.append(piece.name)
        return len(piece.notes)

    judge = rostrum.Judge(shutil.copytree(real, "gone"), metrics=["judge", count])
    assert set(heard) == {file.name for file in real.iterdir()}
    shutil.rmtree("gone")
    heard.clear()
    pieces = [file.read_bytes() for file in alike.iterdir()]
    judge.compare(pieces).save("out")
    judge.score(pieces)
    assert set(heard) == {str(index) for index in range(len(pieces))}


def test_a_notebook_shows_the_report_and_names_stay_text(judge: rostrum.Judge, alike: Path) -> None:
    result = judge.compare({'"><img src=x>': alike})
    result.save("out")
    frame = result._repr_html_()
    assert frame.count("<") == 2
    assert html.unescape(frame.split('srcdoc="')[1].split('"')[0]) == Path("out/report.html").read_text()


def test_saving_spares_the_users_files(judge: rostrum.Judge, alike: Path) -> None:
    Path("report.html").write_text("mine")
    with pytest.raises(rostrum.Error, match="report.html"):
        judge.compare(alike).save(".")
    assert Path("report.html").read_text() == "mine"
    assert not Path("results.json").exists()


def test_a_report_never_shows_other_pieces_than_it_measured(judge: rostrum.Judge) -> None:
    result = judge.compare(write_tunes(Path("samples"), seed=4))
    write_tunes(Path("samples"), seed=5)
    with pytest.raises(rostrum.Error, match="changed"):
        result.save("out")


def test_a_wrong_request_fails_when_the_judge_is_made(real: Path) -> None:
    with pytest.raises(rostrum.UsageError, match="nowhere"):
        rostrum.Judge("nowhere")
    with pytest.raises(rostrum.UsageError, match="nowhere"):
        rostrum.Judge(real, train="nowhere")
    with pytest.raises(ValueError, match="tracks"):
        rostrum.Judge(real, traks="melody")
    with pytest.raises(rostrum.UsageError, match="seed"):
        rostrum.Judge(real, seed=-1)


def test_scoring_pieces_ignores_no_parameter(real: Path, alike: Path) -> None:
    with pytest.raises(rostrum.UsageError, match="only compare can apply `bars`"):
        rostrum.Judge(real, bars=8).score(alike)


def test_names_the_thresholds_that_were_missed(real: Path, jumpy: Path) -> None:
    (breach,) = rostrum.Judge(real, min_score=0.99).compare(jumpy).breaches
    assert "jumpy" in breach


def test_the_example_keeps_its_best_epoch(real: Path) -> None:
    example = Path(__file__).parents[2] / "examples/training_loop.py"
    lines = subprocess.check_output([sys.executable, example, real, "out"], text=True).splitlines()
    scores = [float(line.split()[-1]) for line in lines]
    assert max(scores) > scores[0]
    assert scores[np.load("out/best.npz")["epoch"] - 1] == max(scores)
    assert json.loads(Path("out/results.json").read_text())["ranking"][0]["score"] == pytest.approx(
        max(scores), abs=1e-4
    )
