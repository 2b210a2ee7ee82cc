import itertools
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
import rostrum
from tunes import program, write_tunes

LEAPS = {("quick", 1): 5, ("quick", 2): 2, ("slow", 1): 7, ("slow", 2): 5}


@pytest.fixture(scope="module")
def pattern(tmp_path_factory: pytest.TempPathFactory) -> str:
    runs = tmp_path_factory.mktemp("runs")
    for number, (((system, epoch), leap), seed) in enumerate(itertools.product(LEAPS.items(), (1, 2))):
        (runs / f"{system}/seed{seed}").mkdir(parents=True, exist_ok=True)
        write_tunes(runs / f"{system}/seed{seed}/epoch{epoch}", seed=10 + number, leap=leap)
    return f"{runs}/{{system}}/seed{{seed}}/epoch{{epoch}}"


def test_a_pattern_is_the_programs_study(judge: rostrum.Judge, real: Path, pattern: str) -> None:
    program("compare", real, pattern, "--out", "theirs")
    assert judge.compare(pattern).data == json.loads(Path("theirs/results.json").read_text())
    assert judge.compare([pattern]).ranking.equals(judge.compare(pattern).ranking)


def test_its_tables_have_systems_checkpoints_and_seeds(judge: rostrum.Judge, alike: Path, pattern: str) -> None:
    result = judge.compare(pattern)
    assert result.ranking[["epoch", "seeds"]].to_dict("index") == {
        system: {"epoch": 2, "seeds": 2} for system in ("quick", "slow")
    }
    by_seed = result.replicates.set_index(["system", "epoch", "seed"])["score"]
    alone = judge.compare(pattern.format(system="slow", seed=2, epoch=1)).ranking["score"].iloc[0]
    assert (len(by_seed), by_seed["slow", 1, 2]) == (8, alone)
    means = result.checkpoints.set_index("epoch", append=True)["score"]
    assert means.to_dict() == pytest.approx(by_seed.groupby(["system", "epoch"]).mean().to_dict())
    with pytest.raises(rostrum.UsageError, match="no study"):
        _ = judge.compare(alike).checkpoints


def test_a_paired_study_shows_the_score_that_chose_its_checkpoints(judge: rostrum.Judge, pattern: str) -> None:
    result = judge.compare(pattern, paired=True)
    means = result.replicates.groupby(["system", "epoch"])["paired_score"].mean()
    for table in (result.checkpoints, pickle.loads(pickle.dumps(result)).checkpoints):
        assert table.set_index("epoch", append=True)["paired_score"].to_dict() == pytest.approx(means.to_dict())


def test_a_system_does_not_borrow_one_seeds_interval(real: Path, pattern: str) -> None:
    @rostrum.embedding
    def spread(pieces: list[rostrum.Piece]) -> list[list[float]]:
        return [[piece.notes["pitch"].std(), np.diff(piece.notes["pitch"]).std()] for piece in pieces]

    result = rostrum.Judge(real, metrics=["judge", spread]).compare(pattern)
    table = result.embeddings.xs(("spread", "frechet_distance"), level=["model", "measure"])
    seeds = table.loc[result.replicates.query("system == 'slow' and epoch == 2").index]
    assert table.loc["slow", "value"] == pytest.approx(seeds["value"].mean())
    assert np.isnan(table.loc["slow", "low"])
    assert (seeds["low"] < seeds["value"]).all()
