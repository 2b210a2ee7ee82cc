import json
from pathlib import Path

import numpy as np
import pytest
import rostrum
from tunes import program


@rostrum.pair_metric(better="lower", unit="semitones")
def pitch_gap(output: rostrum.Piece, target: rostrum.Piece) -> float | None:
    return abs(output.notes["pitch"].mean() - target.notes["pitch"].mean()) if len(output.notes) else None


def moved(pieces: Path, semitones: int) -> dict[str, rostrum.Piece]:
    outputs = {}
    for piece in rostrum.read(pieces):
        notes = piece.notes.copy()
        notes["pitch"] += semitones
        outputs[piece.name] = rostrum.Piece(notes, ticks_per_quarter=piece.ticks_per_quarter)
    return outputs


def test_a_paired_comparison_is_the_programs(judge: rostrum.Judge, real: Path, alike: Path, jumpy: Path) -> None:
    program("compare", real, alike, jumpy, "--paired", "--out", "theirs")
    theirs = json.loads(Path("theirs/results.json").read_text())
    result = judge.compare([alike, jumpy], paired=True)
    assert result.data == theirs
    figure = theirs["comparisons"][1]["paired"]["note_f1"]
    row = result.paired.loc["jumpy", "note_f1"]
    assert row.tolist() == [figure["mean"], *figure["interval"], figure["chance"], figure["target"]]
    assert result.pairs.loc["jumpy", "note_f1"].mean() == pytest.approx(figure["mean"])
    assert result.ranking["paired_score"].tolist() == [rank["paired_score"]["mean"] for rank in theirs["ranking"]]
    with pytest.raises(rostrum.UsageError, match="paired=True"):
        _ = judge.compare(alike).paired


def test_a_function_ranks_outputs_by_their_targets(real: Path) -> None:
    judge = rostrum.Judge(real, metrics=[pitch_gap])
    result = judge.compare({"far": moved(real, 5), "near": moved(real, -2)})
    assert list(result.ranking.index) == ["near", "far"]
    assert result.paired["mean"].to_dict() == pytest.approx({("far", "pitch_gap"): 5, ("near", "pitch_gap"): 2})
    np.testing.assert_allclose(result.pairs.loc["near", "pitch_gap"], np.full(40, 2))
    assert "Pitch gap" in result._repr_html_()


def test_its_exception_arrives_and_it_can_be_verified(real: Path) -> None:
    def fragile(output: rostrum.Piece, target: rostrum.Piece) -> float:
        return len(target.notes) / len(output.notes)

    some = dict(list(moved(real, 0).items())[1:])
    with pytest.raises(ZeroDivisionError) as raised:
        rostrum.Judge(real, metrics=[rostrum.pair_metric(fragile)]).compare({"some": some})
    assert raised.traceback[-1].name == "fragile"
    assert "ZeroDivisionError" in str(rostrum.verify(rostrum.pair_metric(fragile)))
    assert rostrum.verify(rostrum.pair_metric(lambda output, target: len(output.notes) - len(target.notes))) == {}
    with pytest.raises(rostrum.UsageError, match="higher, lower or neither"):
        rostrum.pair_metric(fragile, better="more")  # type: ignore[call-overload]
