"""Living in someone else's process."""

import importlib.util
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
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
    alike: Path, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]
) -> None:
    shown = threading.Event()

    def is_terminal() -> bool:
        shown.set()
        return True

    monkeypatch.setattr(rostrum.progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", is_terminal)
    rostrum.features(alike, rostrum.metric(lambda piece: shown.wait(60), name="waiting"))
    assert "\rfeatures (" in capsys.readouterr().err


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
