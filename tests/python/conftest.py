from pathlib import Path

import pytest
import rostrum
from tunes import write_tunes


@pytest.fixture(autouse=True)
def own_folders(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("ROSTRUM_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def real(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return write_tunes(tmp_path_factory.mktemp("sets") / "real", seed=1)


@pytest.fixture(scope="session")
def alike(real: Path) -> Path:
    return write_tunes(real.parent / "alike", seed=2)


@pytest.fixture(scope="session")
def jumpy(real: Path) -> Path:
    return write_tunes(real.parent / "jumpy", seed=3, leap=7)


@pytest.fixture(scope="session")
def judge(real: Path) -> rostrum.Judge:
    return rostrum.Judge(real)
