import subprocess
import wave
from pathlib import Path

import pytest
import rostrum


@pytest.mark.skipif(
    not Path(rostrum.__path__[0], "../../../share/soundfonts/default.sf2").exists(),
    reason="needs the FluidSynth of ./run build",
)
def test_renders_pieces_in_memory_as_the_program_does_files(real: Path) -> None:
    file = min(real.iterdir())
    (ours,) = rostrum.render(rostrum.read(file), "ours")
    subprocess.run(["rostrum", "render", file, "--out", "theirs"], check=True)
    assert ours.read_bytes() == Path("theirs", ours.name).read_bytes()
    with wave.open(str(ours)) as sound:
        assert (sound.getnchannels(), sound.getsampwidth(), sound.getframerate()) == (2, 2, 44100)
    with pytest.raises(rostrum.UsageError, match="no SoundFont at .*absent"):
        rostrum.render(file, "ours", soundfont=Path("absent.sf2"))
