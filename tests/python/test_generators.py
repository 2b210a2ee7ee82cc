import itertools
import json
import os
import pickle
import random
import threading
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest
import rostrum
from tunes import midi, tune


def walk(seed: int, leap: int = 2, bars: int = 16) -> np.ndarray:
    return tune(np.random.default_rng(seed), leap, bars)


def notes_of(pieces: list[rostrum.Piece]) -> list[list[tuple[int, ...]]]:
    return [piece.notes.tolist() for piece in pieces]


def write_graph(real: Path, generator: str, **sweep: list[int]) -> str:
    nodes = {
        "real": {"use": "corpus", "params": {"path": str(real)}},
        "mine": {"use": generator},
        "samples": {"use": "sample", "in": {"model": "mine"}, "params": {"count": 30}, "sweep": sweep},
        "compare": {"use": "compare", "in": {"reference": "real", "candidates": "samples"}},
    }
    Path("study.json").write_text(json.dumps({"format": 1, "nodes": nodes}))
    return "study.json"


def test_a_piece_depends_on_its_seed_and_not_on_the_count_or_the_batch() -> None:
    sizes = []

    @rostrum.generator(batch_size=4)
    def sample(seeds: list[int]) -> list[np.ndarray]:
        sizes.append(len(seeds))
        np.random.seed(seeds[0])  # It refuses more than 32 bits.
        return [walk(seed) for seed in seeds]

    ten = notes_of(rostrum.generate(walk, 10, seed=3))
    assert len({str(notes) for notes in ten}) == 10
    assert notes_of(rostrum.generate(walk, 4, seed=3)) == ten[:4]
    assert notes_of(rostrum.generate(sample, 10, seed=3)) == ten
    assert sizes == [4, 4, 2]
    assert not any(notes in ten for notes in notes_of(rostrum.generate(walk, 10, seed=4)))


def test_parameters_with_defaults_can_be_set() -> None:
    seen = []

    def sample(seed: int, heat: float = 1, top: float = np.inf, mood: str | None = None, net: object = os) -> None:
        seen.append((heat, top, mood, net))

    rostrum.generate(sample, 1)
    rostrum.generate(sample, 1, heat=0.5, top=3, mood="sad")
    assert seen == [(1, np.inf, None, os), (0.5, 3, "sad", os)]
    with pytest.raises(rostrum.UsageError, match="heat"):
        rostrum.generate(sample, 1, haet=2)


def test_any_form_of_piece_may_be_returned(caplog: pytest.LogCaptureFixture) -> None:
    Path("tune.mid").write_bytes(midi(walk(1)[:5]))
    outputs = iter([midi(walk(1)[:2]), "X:1\nL:1/4\nK:C\nCDE", walk(1)[:4], Path("tune.mid"), None, b"?", "tune.mid"])
    folder = rostrum.generate(lambda seed: next(outputs), 7, out="pieces")
    assert [len(piece.notes) for piece in rostrum.read(folder)] == [2, 3, 4, 5, 0, 0, 0]
    assert "2 outputs" in caplog.text


def test_malformed_abc_stays_malformed_wherever_it_goes(judge: rostrum.Judge) -> None:
    sound, overfull = (f"X:1\nM:4/4\nL:1/4\nK:C\nCDEF|GABc|{bar}|GFED|C4|\n" for bar in ("cBAG", "cBAGF"))
    tunes = [sound, overfull, sound, sound]
    outputs = itertools.cycle(tunes)
    Path("tunes").mkdir()
    for index, text in enumerate(tunes):
        Path(f"tunes/{index}.abc").write_text(text)
    rostrum.train("command", out="model", arguments=["cp", "-r", str(Path("tunes").absolute()), "{out}"], allow_commands=True)
    sets = {
        "text": tunes,
        "read": rostrum.read(tunes),
        "pickled": pickle.loads(pickle.dumps(rostrum.read(tunes))),
        "generated": rostrum.generate(lambda seed: next(outputs), 4),
        "written": rostrum.generate(lambda seed: next(outputs), 4, out="pieces"),
        "command": rostrum.generate("model", 4, allow_commands=True),
    }
    assert judge.compare(sets).ranking["valid_share"].to_dict() == dict.fromkeys(sets, 0.75)
    assert judge.score(sets["generated"])["malformed"].tolist() == [False, True, False, False]
    continued = rostrum.generate(lambda seed, primer: primer, 4, primers=sets["read"])
    assert not judge.score(continued)["malformed"].any()


def test_primers_come_in_turn_and_are_not_measured(real: Path) -> None:
    primers = {name: walk(seed, bars=4) for seed, name in enumerate("ab")}
    seen = []

    def extend(seed: int, primer: rostrum.Piece) -> np.ndarray:
        seen.append(primer.name)
        return np.vstack([primers[primer.name], [[16, 17, 100], [17, 18, 101]]])

    pieces = rostrum.generate(extend, 3, primers=primers)
    assert seen == ["a", "b", "a"]
    assert rostrum.features(pieces, "note_count")["note_count"].tolist() == [2, 2, 2]
    with pytest.raises(rostrum.UsageError, match="primers"):
        rostrum.generate(extend, 3)
    with pytest.raises(rostrum.UsageError, match="no pieces"):
        rostrum.generate(walk, 3, primers=primers)


def test_a_graph_sweeps_its_parameters(real: Path) -> None:
    run = rostrum.run(write_graph(real, "walk", leap=[7, 2]), generators=[walk])
    assert list(run.ranking.index) == ["samples leap=2", "samples leap=7"]
    made = json.loads(Path("rostrum-out/results.json").read_text())["sets"][1]["provenance"]
    assert (made["generator"], made["sample_params"]) == ("walk", {"leap": 7, "bars": 16})


def test_the_cache_neither_serves_nor_keeps_its_pieces(real: Path) -> None:
    weights = {"leap": 2}

    def network(seed: int) -> np.ndarray:
        return walk(seed, weights["leap"])

    graph = write_graph(real, "network")
    before = rostrum.run(graph, generators=[network]).ranking["score"].iloc[0]
    weights["leap"] = 7
    assert rostrum.run(graph, generators=[network]).ranking["score"].iloc[0] < before - 0.1
    assert not list(Path(os.environ["ROSTRUM_CACHE"]).rglob("*.mid"))


def test_an_exception_arrives_with_its_traceback_and_nothing_is_written() -> None:
    def broken(seed: int) -> None:
        raise KeyError("no such token")

    with pytest.raises(KeyError, match="no such token") as raised:
        rostrum.generate(broken, 3, out="pieces")
    assert raised.traceback[-1].name == "broken"
    assert not list(Path().rglob("*.mid"))


def test_it_runs_on_the_calling_thread() -> None:
    threads = set()
    rostrum.generate(lambda seed: threads.add(threading.current_thread()), 5)
    assert threads == {threading.current_thread()}


def test_the_conformance_check_finds_one_that_ignores_its_seed() -> None:
    assert rostrum.verify(rostrum.generator(walk)) == {}
    assert "the same answer twice" in rostrum.verify(rostrum.generator(lambda seed: walk(random.getrandbits(32))))
    assert "ZeroDivisionError" in str(rostrum.verify(rostrum.generator(lambda seed: 1 / 0)))


@pytest.mark.parametrize(
    ("function", "batch_size", "cause"),
    [
        (lambda: None, None, "must take a seed"),
        (lambda seed, heat: None, None, "`heat` .* needs a default"),
        (lambda seed, count=1: None, None, "`count` .* rename"),
        (lambda seeds, primer=None: None, 2, "takes `primers`"),
        (lambda seeds: walk(0), 2, "gave 1 pieces for 2 seeds"),
        (lambda seeds: [], 0, "batch_size must be"),
    ],
)
def test_a_wrong_function_is_refused_with_its_cause(function: Callable, batch_size: int | None, cause: str) -> None:
    with pytest.raises(rostrum.UsageError, match=cause):
        rostrum.generate(rostrum.generator(function, batch_size=batch_size), 4)
