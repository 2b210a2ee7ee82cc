"""Living in someone else's process."""

import ast
import importlib.util
import logging
import multiprocessing
import os
import re
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import rostrum
import rostrum.progress


def test_importing_loads_no_package_but_numpy() -> None:
    script = "import sys, rostrum; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"pandas", "symusic", "pretty_midi", "muspy", "music21", "torch"} & set(loaded)


def test_ctrl_c_stops_a_call_and_later_calls_work(real: Path, alike: Path) -> None:
    heard = []
    pause = threading.Event()

    def slow(piece: rostrum.Piece) -> int:
        if piece.name.isdigit():
            heard.append(piece.name)
            if piece.name == "0" and heard.count("0") == 1:
                os.kill(os.getpid(), signal.SIGINT)
            pause.wait(0.01)
        return len(piece.notes)

    judge = rostrum.Judge(real, metrics=[slow])
    # A job in the background inherits the signal as ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        judge.compare([(alike / "00.mid").read_bytes()] * 2000)
    assert len(heard) < 1000
    assert judge.compare(alike).ranking["score"].iloc[0] > 0.5


def test_ctrl_c_stops_work_in_the_library_and_python_goes_on_meanwhile(real: Path) -> None:
    """The other thread waits for the call to begin, so it can interrupt only if the GIL is free."""

    def interrupt() -> None:
        while not any(thread.name == "rostrum generate" for thread in threading.enumerate()):
            time.sleep(0.01)
        time.sleep(0.2)
        os.kill(os.getpid(), signal.SIGINT)

    rostrum.train("markov", real, out="model")
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        rostrum.generate("model", 200_000, out="pieces")
    assert not list(Path().glob("pieces/*.mid"))
    assert not list(Path().glob("cache/entries/*/done/content/199999.mid"))


def test_ctrl_c_stops_a_function_that_never_returns() -> None:
    def stuck(seed: int) -> None:
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(600)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt) as raised:
        rostrum.generate(stuck, 2)
    assert raised.traceback[-1].name == "stuck"


def test_a_function_may_use_another_judge_but_not_its_own(judge: rostrum.Judge, real: Path, alike: Path) -> None:
    def nested(piece: rostrum.Piece) -> float:
        return float((own if piece.name == "again" else judge).score(piece)["score"].iloc[0])

    some = rostrum.read(alike)[:5]
    assert rostrum.features(some, nested)["nested"].tolist() == judge.score(some)["score"].tolist()
    own = rostrum.Judge(some, metrics=[nested])
    with pytest.raises(rostrum.UsageError, match="the judge that is calling it"):
        own.score({"again": some[0]})


def test_threads_may_share_a_judge(judge: rostrum.Judge, alike: Path, jumpy: Path) -> None:
    def score(pieces: Path) -> float:
        return judge.compare(pieces).ranking["score"].iloc[0]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(score, [alike, jumpy] * 3)) == [score(alike), score(jumpy)] * 3


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_worker_can_use_its_parents_judge_or_make_one(judge: rostrum.Judge, real: Path, alike: Path) -> None:
    expected = judge.compare(alike).ranking

    def work() -> None:
        assert judge.compare(alike).ranking.equals(expected)
        assert rostrum.Judge(real).compare(alike).ranking.equals(expected)

    worker = multiprocessing.get_context("fork").Process(target=work, daemon=True)
    worker.start()
    worker.join(120)
    assert worker.exitcode == 0


def test_long_work_shows_progress_on_a_terminal(
    monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]
) -> None:
    monkeypatch.setattr(rostrum.progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    rostrum.generate(lambda seed: time.sleep(0.11), 4)
    assert re.search(r"\rsample [257]\d% \(\d+ s\)", capsys.readouterr().err)


def test_progress_is_logged_elsewhere(monkeypatch: pytest.MonkeyPatch, caplog: pytest.LogCaptureFixture) -> None:
    monkeypatch.setattr(rostrum.progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(rostrum.progress, "SECONDS_BETWEEN_RECORDS", 0)
    with caplog.at_level(logging.INFO, "rostrum"):
        rostrum.generate(lambda seed: time.sleep(0.11), 4)
    assert re.search(r"sample [257]\d%", caplog.text)


def test_all_that_is_public_has_a_docstring_and_the_stub_names_all_of_the_core() -> None:
    public = [getattr(rostrum, name) for name in rostrum.__all__]
    members = [item for kind in public if isinstance(kind, type) for name, item in vars(kind).items() if name[0] != "_"]
    assert [item for item in public + members if not item.__doc__] == []
    stub = ast.parse(Path(rostrum.__file__).with_name("_core.pyi").read_text())
    for node in stub.body:
        if isinstance(node, ast.ClassDef):
            declared = {item.name for item in node.body if isinstance(item, ast.FunctionDef)} - {"__init__"}
            assert declared == {name for name in vars(getattr(rostrum._core, node.name)) if name[0] != "_"}


@pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="torch is not installed")
@pytest.mark.parametrize("imports", ["torch, rostrum", "rostrum, torch"])
def test_lives_with_torch(imports: str, judge: rostrum.Judge, real: Path, alike: Path) -> None:
    script = f"""
import {imports}
judge = rostrum.Judge({str(real)!r})
torch.nn.LSTM(4, 4)(torch.ones(3, 1, 4))[0].sum().backward()
def score(batch):
    result = judge.compare(batch[0])
    result._repr_html_()
    return result.ranking["score"].iloc[0]
try:
    rostrum.Judge("nowhere")
except rostrum.UsageError:
    sets = [{str(alike)!r}] * 2
    loader = torch.utils.data.DataLoader(sets, num_workers=2, collate_fn=score, multiprocessing_context="fork")
    print(score(sets), *loader)
"""
    scores = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert list(map(float, scores)) == [judge.compare(alike).ranking["score"].iloc[0]] * 3


@pytest.mark.skipif(not importlib.util.find_spec("torch"), reason="torch is not installed")
def test_functions_keep_the_callers_torch_settings_and_may_return_tensors(real: Path) -> None:
    import torch

    layer = torch.nn.Linear(2, 8)
    tracked = set()

    def embed(pieces: list[rostrum.Piece]) -> torch.Tensor:
        vectors = layer(torch.tensor([piece.notes["pitch"][1:3].tolist() for piece in pieces]).float())
        tracked.add(vectors.requires_grad)
        return vectors.bfloat16()

    @rostrum.generator(batch_size=10)
    def sample(seeds: list[int]) -> torch.Tensor:
        starts = torch.arange(8.0, requires_grad=True).expand(len(seeds), 8)
        return torch.stack([starts, starts + 1, starts + 60], dim=2)

    judge = rostrum.Judge(real, metrics=[rostrum.embedding(embed)])
    pieces = rostrum.generate(sample, 20)
    assert pieces[19].notes["pitch"].tolist() == list(range(60, 68))
    with torch.no_grad():
        assert judge.compare(pieces).embeddings["value"].notna().all()
    assert tracked == {False}
    loader = torch.utils.data.DataLoader(pieces, num_workers=1, collate_fn=list, multiprocessing_context="fork")
    assert [batch[0].to_midi() for batch in loader] == [piece.to_midi() for piece in pieces]
