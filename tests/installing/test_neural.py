"""What must work beside PyPI's torch, with both wheels installed."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch

VERSION = torch.__version__.split("+")[0]


def command(*arguments: str, **variables: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(["rostrum", *arguments], env=os.environ | variables, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    "generator", ["basic_rnn", "performance_rnn", "music_vae", "music_transformer", "musegan", "deep_composer", "dshl"]
)
def test_the_command_trains_and_samples(tunes: Path, generator: str) -> None:
    tracks = ["--set", "tracks=piano"] if generator == "musegan" else []
    trained = command("train", generator, "tunes", "--out", "model", "--set", "steps=3", *tracks)
    assert trained.returncode == 0, trained.stderr
    sampled = command("generate", "model", "--count", "2", "--out", "samples")
    assert sampled.returncode == 0, sampled.stderr
    assert len(list(Path("samples").glob("*.mid"))) == 2


@pytest.mark.parametrize("torch_comes", ["first", "last", "never"])
def test_python_trains_and_samples(tunes: Path, torch_comes: str) -> None:
    use_torch = "import torch; torch.nn.LSTM(4, 4)(torch.ones(3, 1, 4))[0].sum().backward()"
    use_rostrum = "import rostrum; rostrum.train('basic_rnn', 'tunes', out='model', steps=5)"
    steps = {"first": [use_torch, use_rostrum], "last": [use_rostrum, use_torch], "never": [use_rostrum]}[torch_comes]
    script = "\n".join([*steps, "print(len(rostrum.generate('model', 3)))"])
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "3\n"


def test_an_error_inside_torch_arrives_as_a_message(tunes: Path) -> None:
    # Torch and the plugin have different C++ runtimes, and the exception crosses from one to the other.
    script = """
import resource, rostrum
rostrum.train("music_vae", "tunes", out="small", steps=1, threads=1)
held = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (held + 300_000_000, -1))
try:
    rostrum.train("music_vae", "tunes", out="large", steps=1, threads=1, size="paper", device="cpu")
except rostrum.Error as error:
    print(error)
"""
    assert "DefaultCPUAllocator" in subprocess.check_output([sys.executable, "-c", script], text=True)


def test_another_torch_is_named_and_hinders_nothing_else(tunes: Path) -> None:
    other = Path("other/torch").absolute()
    other.mkdir(parents=True)
    (other / "__init__.py").touch()
    (other / "version.py").write_text("__version__ = '2.1.0+cpu'\n")
    refused = command("train", "basic_rnn", "tunes", "--out", "model", PYTHONPATH=str(other.parent))
    assert refused.returncode == 2
    assert f"built for torch {VERSION}, and this Python has 2.1.0" in refused.stderr
    assert command("train", "markov", "tunes", "--out", "model", PYTHONPATH=str(other.parent)).returncode == 0
