import json
import os
from pathlib import Path

import pytest
import rostrum


@pytest.fixture
def queue(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """The folder in which the stand-ins for Slurm's commands keep their jobs."""
    folder = tmp_path / "queue"
    folder.mkdir()
    monkeypatch.setenv("STAND_IN", str(folder))
    monkeypatch.setenv("PATH", str(Path(__file__).parents[1] / "slurm/stand-in"), prepend=os.pathsep)
    return folder


def test_runs_jobs_on_slurm_and_python_functions_at_home(real: Path, queue: Path) -> None:
    def scale(seed: int) -> str:
        return "X:1\nM:4/4\nL:1/4\nK:C\n" + "CDEF|GABc|" * (4 + seed % 8)

    def top_pitch(piece: rostrum.Piece) -> int:
        return piece.notes["pitch"].max()

    nodes: dict[str, object] = {
        "real": {"use": "corpus", "params": {"path": str(real)}},
        "chain": {"use": "markov", "in": {"corpus": "real"}},
        "mine": {"use": "scale"},
        "samples": {"use": "sample", "in": {"model": ["chain", "mine"]}, "params": {"count": 12}},
        "compare": {"use": "compare", "in": {"reference": "real", "candidates": "samples"}},
    }

    def run(out: str, on: str) -> None:
        Path("study.json").write_text(json.dumps({"nodes": nodes}))
        changes = {"compare.metrics": ["top_pitch"]}
        rostrum.run("study.json", out, on=on, cache=on == "slurm", set=changes, metrics=[top_pitch], generators=[scale])

    run("remote", "slurm")
    run("local", "local")
    assert len(list(queue.glob("*/state"))) == 2
    assert Path("remote/results.json").read_bytes() == Path("local/results.json").read_bytes()

    nodes["high"] = {"use": "filter", "in": {"corpus": "real"}, "params": {"metric": "top_pitch", "min": 1}}
    nodes["chain"] = {"use": "markov", "in": {"corpus": "high"}}
    with pytest.raises(rostrum.UsageError, match="its job would need 'top_pitch'"):
        run("remote", "slurm")
