import json
from pathlib import Path

import pytest
import rostrum
from tunes import program


def test_trains_and_generates_as_the_program_does(real: Path, judge: rostrum.Judge) -> None:
    figures = rostrum.train("markov", real, out="ours", order=2, cache=False)
    program("train", "markov", real, "--set", "order=2", "--out", "theirs")
    assert figures == json.loads(Path("theirs/model.json").read_text())["figures"]
    program("generate", "theirs", "--count", "12", "--seed", "3", "--out", "their pieces")
    folder = rostrum.generate("ours", 12, seed=3, out="our pieces", cache=False)
    files = sorted(folder.glob("*.mid"))
    assert [file.read_bytes() for file in files] == [Path("their pieces", file.name).read_bytes() for file in files]
    pieces = rostrum.generate("ours", 12, seed=3)
    assert len(pieces) == 12
    assert judge.score(pieces)["score"].tolist() == judge.score(folder)["score"].tolist()


def test_scores_and_fine_tunes(real: Path) -> None:
    figures = rostrum.train("markov", real, valid=real, out="base", order=1)
    table = rostrum.score("base", real)
    assert (table["nll"] * table["tokens"]).sum() / table["tokens"].sum() == pytest.approx(figures["valid_nll"])
    assert rostrum.train("markov", real, from_model="base", out="tuned")["order"] == 1


def test_runs_a_graph_with_a_python_metric(real: Path) -> None:
    def top_pitch(piece: rostrum.Piece) -> int:
        return piece.notes["pitch"].max()

    nodes = {
        "real": {"use": "corpus", "params": {"path": "set below"}},
        "chain": {"use": "markov", "in": {"corpus": "real"}},
        "samples": {"use": "sample", "in": {"model": "chain"}},
        "compare": {"use": "compare", "in": {"reference": "real", "candidates": "samples"}},
    }
    Path("study.json").write_text(json.dumps({"format": 1, "nodes": nodes}))
    changes = {"real.path": real, "samples.count": 12, "compare.metrics": ["top_pitch"]}
    run = rostrum.run("study.json", "out", set=changes, metrics=[top_pitch])
    saved = json.loads(Path("out/results.json").read_text())
    assert [feature["name"] for feature in saved["features"]] == ["top_pitch"]
    assert saved["sets"][1]["pieces"] == 12
    assert run.ranking["score"].tolist() == [saved["ranking"][0]["score"]]
    assert "report.html" in [file.name for file in run.written]
    assert "top_pitch" in str(run._repr_html_())
