"""What must work in a new virtual environment that holds the wheel."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import rostrum
import symusic

GRAPH = {
    "format": 1,
    "nodes": {
        "tunes": {"use": "corpus", "params": {"path": "tunes"}},
        "markov": {"use": "markov", "in": {"corpus": "tunes"}},
        "samples": {"use": "sample", "in": {"model": "markov"}, "params": {"count": 30}},
        "scores": {"use": "compare", "in": {"reference": "tunes", "candidates": "samples"}},
    },
}


def scale(step: int, start: int) -> symusic.Score:
    score = symusic.Score(480)
    notes = [symusic.Note(240 * index, 240, start + step * (index % 5), 80) for index in range(64)]
    score.tracks.append(symusic.Track(notes=notes))
    return score


def test_the_package_is_the_installed_one() -> None:
    assert Path(rostrum.__file__).is_relative_to(sys.prefix)


def test_a_graph_runs_from_generator_to_report(tunes: Path) -> None:
    Path("graph.json").write_text(json.dumps(GRAPH))
    subprocess.run(["rostrum", "run", "graph.json"], check=True)
    assert "<html" in Path("rostrum-out/report.html").read_text()
    written = json.loads(Path("rostrum-out/results.json").read_text())["comparisons"][0]["score"]
    assert rostrum.run("graph.json").ranking["score"].iloc[0] == pytest.approx(written, abs=1e-4)


def test_rendering_works_or_says_what_to_install() -> None:
    scale(2, 60).dump_midi("scale.mid")
    command = ["rostrum", "render", "scale.mid", "--out", "sound"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert Path("sound/scale.wav").exists() or re.search("libfluidsynth3|fluid-soundfont-gm", done.stderr)


def test_symusic_objects_are_compared() -> None:
    steps, leaps = ([scale(step, start) for start in range(40, 70)] for step in (2, 7))
    scores = rostrum.Judge(steps).compare({"leaps": leaps, "steps": steps}).ranking["score"]
    assert scores["steps"] > scores["leaps"]


def test_a_python_function_is_a_metric() -> None:
    @rostrum.metric(aspect="melody")
    def top_pitch(piece: rostrum.Piece) -> float:
        return float(piece.notes["pitch"].max())

    assert list(rostrum.features([scale(2, 60), scale(7, 60)], metrics=[top_pitch])["top_pitch"]) == [68, 88]


@pytest.mark.parametrize("form", ["zip", "gztar", "bztar", "xztar"])
def test_archives_open(tunes: Path, form: str) -> None:
    counts = rostrum.features(shutil.make_archive("packed", form, tunes), metrics=["note_count"])["note_count"]
    assert list(counts) == [128] * 60


def test_each_generator_of_the_manual_is_there_or_says_where_it_is(tunes: Path) -> None:
    manual = Path(__file__).parents[2] / "docs/reference/generators.md"
    for name in re.findall(r"^## (\w+)$", manual.read_text(), re.MULTILINE):
        shown = subprocess.run(["rostrum", "plugins", name], capture_output=True, text=True, check=False)
        assert shown.returncode == 0 or "./run wheel neural" in shown.stderr
    with pytest.raises(rostrum.UsageError, match="wheel neural"):
        rostrum.train("basic_rnn", tunes, out="model")
    Path("graph.json").write_text(json.dumps(GRAPH).replace("markov", "basic_rnn"))
    with pytest.raises(rostrum.UsageError, match="wheel neural"):
        rostrum.run("graph.json")


def test_every_library_loads_from_the_wheel_or_is_one_of_any_linux() -> None:
    package = Path(rostrum.__file__).parent
    of_any_linux = ("libc.", "libm.", "libdl.", "libpthread.", "librt.", "libgcc_s.", "ld-linux")
    binaries = [*package.glob("bin/*"), *package.glob("lib/*.so*"), *package.glob("lib/rostrum/plugins/*.so")]
    listed = subprocess.check_output(["ldd", *binaries], text=True).splitlines()
    found = {line.split(" => ")[1].split(" (")[0] for line in listed if " => " in line}
    outside = {Path(path).name for path in found if not Path(path).resolve().is_relative_to(package.resolve())}
    assert found and not [name for name in outside if not name.startswith(of_any_linux)]
