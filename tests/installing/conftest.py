import random
from pathlib import Path

import pytest


@pytest.fixture
def tunes(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """A folder with 60 tunes of 16 bars, in the working folder."""
    monkeypatch.chdir(tmp_path)
    chance = random.Random(1)
    bars = [["".join(chance.choices("CDEFGAB", k=8)) for _ in range(16)] for _ in range(60)]
    folder = tmp_path / "tunes"
    folder.mkdir()
    for number, tune in enumerate(bars):
        (folder / f"{number}.abc").write_text(f"X:1\nM:4/4\nL:1/8\nK:C\n{'|'.join(tune)}|]\n")
    return folder
