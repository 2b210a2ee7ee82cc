import pickle
import shutil
from pathlib import Path
from typing import TypeVar

import numpy as np
import pytest
import rostrum
from tunes import tune

T = TypeVar("T")


def copied(value: T) -> T:
    copy: T = pickle.loads(pickle.dumps(value))
    return copy


@rostrum.metric(aspect="melody")
def top_pitch(piece: rostrum.Piece) -> float:
    return float(piece.notes["pitch"].max())


@rostrum.embedding
def moments(pieces: list[rostrum.Piece]) -> list[list[float]]:
    return [[piece.notes["pitch"].mean(), piece.notes["pitch"].std()] for piece in pieces]


@pytest.mark.parametrize("params", [{"by": ["family"], "min_score": 0.99}, {"paired": True}, {"profile": "yang_lerch"}])
def test_a_result_keeps_its_figures_and_outlives_its_files(real: Path, alike: Path, jumpy: Path, params: dict) -> None:
    judge = rostrum.Judge(real, train=alike, metrics=None if "profile" in params else ["judge", moments])
    result = judge.compare({"copies": alike, "mine": shutil.copytree(jumpy, "mine")}, **params)
    result.save("first")
    shutil.rmtree("mine")
    copy = copied(result)
    assert (copy.data, copy.breaches) == (result.data, result.breaches)
    assert copy.ranking.equals(result.ranking)
    copy.save("second")
    assert Path("second/results.json").read_text() == Path("first/results.json").read_text()
    assert "copies" in copy._repr_html_()
    assert ["Click a piano roll" in Path(out, "report.html").read_text() for out in ("first", "second")] == [True, False]


def test_a_judge_keeps_its_pieces_functions_and_parameters(alike: Path, jumpy: Path) -> None:
    reference = [tune(np.random.default_rng(seed)) for seed in range(30)]
    judge = rostrum.Judge(reference, train=rostrum.read(alike), metrics=["judge", top_pitch, moments], seed=3, bars=8)
    copy, original = copied(judge).compare(jumpy), judge.compare(jumpy)
    assert copy.ranking.equals(original.ranking)
    assert copy.embeddings.equals(original.embeddings)


def test_a_piece_keeps_its_selected_drums() -> None:
    made = rostrum.Piece([[0.0, 1, 36]], tracks=[rostrum.Track(is_drums=True)])
    assert copied(rostrum.read(made, tracks="drums")[0]).notes["pitch"].tolist() == [36]
    assert len(copied(made).notes) == 0
