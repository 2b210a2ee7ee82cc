"""Time whole commands: start-up, threads, growth, and a million pieces.

    python bench.py BUILD_DIR DATA_DIR
"""

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import symusic

PROGRAM = Path(sys.argv[1]).resolve() / "bin" / "rostrum"
DATA = Path(sys.argv[2]).resolve()
EXAMPLES = Path(__file__).resolve().parents[3] / "examples"
Argument = str | Path


def run_once(*arguments: Argument) -> tuple[float, float]:
    """Wall seconds and peak MiB."""
    start = time.perf_counter()
    child = subprocess.Popen([PROGRAM, *arguments, "--quiet"], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"rostrum {arguments} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def milliseconds(*arguments: Argument, repeats: int = 15) -> float:
    """The median, with no earlier output in the folder `out`."""
    times = []
    for _ in range(repeats):
        shutil.rmtree("out", ignore_errors=True)
        times.append(run_once(*arguments)[0])
    return 1e3 * statistics.median(times)


def answer_survey(key: dict[str, Any], listeners: int) -> None:
    """Random ratings, which take as long to analyse as real ones."""
    os.mkdir("answers")
    draw = random.Random(0)
    for listener in range(listeners):
        answers = {
            "format": key["format"],
            "survey": key["survey"],
            "listener": str(listener),
            "saved": "2000-01-01",
            "experience": {"education": listener % 2 == 0, "instrument": True},
            "ratings": {
                song["id"]: {question["name"]: draw.randint(1, 5) for question in key["questions"]}
                for song in key["songs"]
            },
        }
        Path(f"answers/{listener}.json").write_text(json.dumps(answers))


def print_commands() -> None:
    tunes = sorted((DATA / "nottingham").glob("*.mid"))
    for name, files in (("a", tunes[0:1000:50]), ("b", tunes[25:1000:50])):
        os.mkdir(name)
        for file in files:
            shutil.copy(file, name)
    shutil.make_archive("pop909", "zip", DATA / "pop909")
    run_once("train", "markov", DATA / "nottingham", "--out", "model")
    survey: list[Argument] = ["survey", "build", DATA / "nottingham", DATA / "pop909", DATA / "piano", "--out"]
    run_once(*survey, "study")
    answer_survey(json.loads(Path("study/key.json").read_text()), 100)
    halves = [f"{DATA}/pop909/*[13579].mid", f"{DATA}/pop909/*[02468].mid"]
    rows: dict[str, list[Argument]] = {
        "`plugins`": ["plugins"],
        "`check`, the demo graph": ["check", EXAMPLES / "demo.json"],
        "`cache list`": ["cache", "list"],
        "`new metric`": ["new", "metric", "out"],
        "`reference`": ["reference", "--out", "out"],
        "`verify yang_lerch`": ["verify", "yang_lerch"],
        "`survey build`, from three corpora": [*survey, "out"],
        "`survey analyze`, 100 listeners": ["survey", "analyze", "answers", "--key", "study/key.json", "--out", "out"],
        "`compare`, 20 against 20 tunes": ["compare", "a", "b", "--out", "out"],
        "`compare`, POP909's halves": ["compare", *halves, "--out", "out"],
        "`compare`, piano against band": ["compare", DATA / "piano", DATA / "band", "--out", "out"],
        "`features`, POP909 as a zip": ["features", "pop909.zip", "--format", "json"],
    }
    for corpus in ("nottingham", "nottingham-abc", "pop909", "piano", "band"):
        rows[f"`features`, {corpus}"] = ["features", DATA / corpus, "--format", "json"]
    rows |= {
        "`features`, 100,298 tunes": ["features", "copies-97", "--format", "csv"],
        "`compare`, those against POP909": ["compare", "copies-97", DATA / "pop909", "--out", "out"],
        "`train markov`, Nottingham": ["train", "markov", DATA / "nottingham", "--out", "out", "--no-cache"],
        "`generate`, 1,000 tunes from it": ["generate", "model", "--count", "1000", "--out", "out", "--no-cache"],
    }
    print("\n| Command | Two threads, ms | One thread, ms | Ratio |\n|---|---|---|---|")
    for name, arguments in rows.items():
        repeats = 3 if milliseconds(*arguments, repeats=1) > 200 else 15
        two, one = (milliseconds(*arguments, "--threads", threads, repeats=repeats) for threads in "21")
        print(f"| {name} | {two:,.0f} | {one:,.0f} | {one / two:.2f} |")


def print_generators() -> None:
    """Each at its default size, so that what the commands add to a network's own time shows."""
    controls = ("copier", "shuffled_bars", "random_notes", "damage")
    corpora = dict.fromkeys((*controls, "basic_rnn", "music_vae", "deep_composer", "dshl"), "nottingham")
    corpora |= {"performance_rnn": "piano", "music_transformer": "piano", "musegan": "band"}
    print("\n| Generator | Corpus | `train`, s | `generate` 100, s |\n|---|---|---|---|")
    for name, corpus in corpora.items():
        settings = [] if name in controls else ["--set", "steps=30"]
        training, _ = run_once("train", name, DATA / corpus, *settings, "--out", name)
        sampling = milliseconds("generate", name, "--count", "100", "--out", "out", repeats=1) / 1e3
        print(f"| `{name}` | {corpus} | {training:.2f} | {sampling:.2f} |")
    extending, _ = run_once("extend", "deep_composer", DATA / "nottingham-abc", "--out", "extended")
    print(f"| `deep_composer`, by `extend` | nottingham-abc | {extending:.2f} | |")


def print_transforms() -> None:
    """One performance repeated end to end, so that only the length changes."""
    piece = symusic.Score(min((DATA / "piano").glob("*.mid")))
    for name, times in (("short", 30), ("long", 300)):
        joined = piece.copy()
        for index in range(1, times):
            later = piece.shift_time(index * piece.end())
            joined.tracks[0].notes.extend(later.tracks[0].notes)
            joined.tracks[0].controls.extend(later.tracks[0].controls)
        joined.dump_midi(f"{name}.mid")
    transforms: dict[str, dict[str, object]] = {
        "select": {"tracks": "melody"},
        "filter": {"mode": "major"},
        "transpose": {"key": "C"},
        "quantize": {"metre": "3/4"},
        "sustain": {},
        "excerpt": {"bars": 64, "count": 100000},
    }
    print("\n| Graph: read, transform, count notes | ms | Ten times the notes, ms | Growth |\n|---|---|---|---|")
    for use, params in transforms.items():
        nodes = {
            "piece": {"use": "corpus"},
            "changed": {"use": use, "in": {"corpus": "piece"}, "params": params},
            "notes": {"use": "note_count", "in": {"corpus": "changed"}},
        }
        Path("graph.json").write_text(json.dumps({"nodes": nodes}))
        short, long = (
            milliseconds("run", "graph.json", "--set", f"piece.path={name}.mid", repeats=3) for name in ("short", "long")
        )
        print(f"| `{use}` | {short:,.0f} | {long:,.0f} | {long / short:.1f} |")


def print_million() -> None:
    """Links to one folder of tunes, so that the files are read from memory."""
    print("| Pieces | Command | Seconds | Peak MiB |\n|---|---|---|---|")
    tunes = len(list((DATA / "nottingham").glob("*.mid")))
    for copies in (97, 968):
        folder = Path(f"copies-{copies}")
        folder.mkdir()
        for copy in range(copies):
            (folder / str(copy)).symlink_to(DATA / "nottingham")
        for arguments in (["features", str(folder), "--format", "csv"], ["compare", str(folder), str(DATA / "pop909")]):
            seconds, peak = run_once(*arguments)
            print(f"| {copies * tunes:,} | `{arguments[0]}` | {seconds:.1f} | {peak:,.0f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ["ROSTRUM_CACHE"] = f"{scratch}/cache"
        print_million()  # First, since a child's peak memory is at least this script's.
        print_commands()
        print_generators()
        print_transforms()
