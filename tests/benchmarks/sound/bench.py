"""Times `rostrum render` beside other renderers, on one SoundFont: bench.py BUILD_DIR DATA_DIR.

Times are the least wall time of two runs, from MIDI files to 16-bit WAV files. Only Rostrum waits for
its files to reach the disk. symusic's synthesiser is left out, since 0.6.0 cannot return its sound.
"""

import os
import subprocess
import sys
import tempfile
import time
import wave
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from unittest import mock

BUILD, DATA = Path(sys.argv[1]), Path(sys.argv[2])
SOUND = Path(__file__).resolve().parents[3] / ".env-sound"
SOUNDFONT = (BUILD / "share/soundfonts/default.sf2").resolve()


def with_rostrum(files: list[Path], out: Path) -> None:
    subprocess.run([BUILD / "bin/rostrum", "render", *files, "--out", out], check=True, capture_output=True)


def with_fluidsynth(files: list[Path], out: Path, jobs: int) -> None:
    def render(file: Path) -> None:
        # The program would otherwise look for a sound server, which it does not need here.
        command: list[str | Path] = [SOUND / "bin/fluidsynth", "-niq", "-F", out / f"{file.stem}.wav", SOUNDFONT, file]
        subprocess.run(command, check=True, env={"SDL_AUDIO_DRIVER": "dummy"})

    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(render, files))


def with_pretty_midi(files: list[Path], out: Path) -> None:
    # pyFluidSynth looks for its library only where the system keeps them.
    with mock.patch("ctypes.util.find_library", return_value=str(SOUND / "lib/libfluidsynth.so.3")):
        import pretty_midi
    for file in files:
        sound = pretty_midi.PrettyMIDI(str(file)).fluidsynth(44100, str(SOUNDFONT))
        with wave.open(str(out / f"{file.stem}.wav"), "wb") as wav:
            wav.setparams((1, 2, 44100, 0, "NONE", ""))
            wav.writeframes((32767 * sound).astype("<i2").tobytes())


def seconds(render: Callable[[list[Path], Path], None], files: list[Path]) -> float:
    times = []
    for _ in range(2):
        with tempfile.TemporaryDirectory() as out:
            start = time.perf_counter()
            render(files, Path(out))
            times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    peers: dict[str, Callable[[list[Path], Path], None]] = {
        "fluidsynth": partial(with_fluidsynth, jobs=1),
        "fluidsynth on each core": partial(with_fluidsynth, jobs=len(os.sched_getaffinity(0))),
        "pretty_midi": with_pretty_midi,
    }
    print(f"| Pieces | Rostrum | {' | '.join(peers)} |\n|---|{'--:|' * (1 + len(peers))}")
    for corpus, count in (("nottingham", 10), ("pop909", 4)):
        files = sorted((DATA / corpus).glob("*.mid"))[:count]
        ours = seconds(with_rostrum, files)
        theirs = [seconds(peer, files) for peer in peers.values()]
        cells = " | ".join(f"{own:.2f} s ({own / ours:.1f}x)" for own in theirs)
        print(f"| {count} of `{corpus}` | {ours:.2f} s | {cells} |", flush=True)


if __name__ == "__main__":
    main()
