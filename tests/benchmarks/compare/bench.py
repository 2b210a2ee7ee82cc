"""Times `rostrum compare`, its statistics and the set metrics beside their Python peers.

bench.py BUILD_DIR DATA_DIR
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

HERE = Path(__file__).parent
REPEATS = 15
LOAD_ONLY = """import glob, json, sys, time, symusic
paths = [path for pattern in sys.argv[1:] for path in glob.glob(pattern)]
start = time.perf_counter()
for path in paths: symusic.Score(path)
print(json.dumps({"seconds": time.perf_counter() - start}))"""


def run(*command: str | Path) -> dict[str, Any]:
    """What a program prints, as JSON."""
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


def best_seconds(repeats: int, *command: str | Path, fresh: Path | None = None) -> float:
    """The whole process, at its fastest. The folder `fresh` is removed before each run."""
    times = []
    for _ in range(repeats):
        if fresh:
            shutil.rmtree(fresh, ignore_errors=True)
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    return min(times)


def show(work: str, ours: float, peer: str = "", theirs: float | None = None) -> None:
    beside = f"{peer:<28}{1000 * theirs:>9.0f} ms{theirs / ours:>8.2f}x" if theirs else ""
    print(f"{work:<44}{1000 * ours:>7.1f} ms   {beside}", flush=True)


def agree(work: str, ours: float, theirs: float) -> None:
    if abs(ours - theirs) > 0.002:
        sys.exit(f"{work}: we give {ours}, the peer {theirs}")


def blended_features(results: dict[str, Any], pieces: int) -> bytes:
    """More pieces than the corpus has: each lies between two real ones."""
    random = np.random.default_rng(0)
    count = sum(each["pieces"] for each in results["sets"])
    first, second = random.integers(count, size=(2, pieces))
    weight = random.random((pieces, 1))
    columns = []
    for feature in results["features"]:
        real = np.hstack([each["values"][feature["name"]] for each in results["sets"]]).reshape(count, -1)
        blend = weight * real[first] + (1 - weight) * real[second]
        columns.append(blend.round() if (real == real.round()).all() else blend)
    return np.hstack(columns).tobytes()


def time_commands(build: Path, data: Path, out: Path) -> dict[str, Any]:
    """Returns the results of comparing the odd with the even songs."""
    compare = (build / "bin/rostrum", "compare", "--profile", "yang_lerch", "--out", out)
    peer = (sys.executable, HERE / "compare_peer.py", "files")
    halves = (data / "pop909/*[13579].mid", data / "pop909/*[02468].mid")
    ours = best_seconds(REPEATS, *compare, *halves, fresh=out)
    results = json.loads((out / "results.json").read_text())
    agree("compare", results["comparisons"][0]["score"], run(*peer, *halves)["score"])
    work = "yang_lerch, POP909 odd against even"
    show(work, ours, "do-it-yourself Python", best_seconds(REPEATS, *peer, *halves))
    load = (sys.executable, "-c", LOAD_ONLY, data / "pop909/*.mid")
    show(work, ours, "symusic's loading loop", min(run(*load)["seconds"] for _ in range(REPEATS)))
    show(work, ours, "symusic, whole process", best_seconds(REPEATS, *load))
    show(work, ours, "itself on one thread", best_seconds(REPEATS, *compare, *halves, "--threads", "1", fresh=out))
    show("the same, replacing earlier results", best_seconds(REPEATS, *compare, *halves))
    twenties = (data / "pop909/0[12]?.mid", data / "pop909/0[34]?.mid")
    ours = best_seconds(REPEATS, *compare, *twenties, fresh=out)
    show("yang_lerch, 20 against 20", ours, "do-it-yourself Python", best_seconds(REPEATS, *peer, *twenties))
    for name, corpus in (("1,034 folk tunes", "nottingham"), ("909 copied songs", "pop909")):
        audited = best_seconds(2, *compare, data / "band", data / corpus, "--train", data / "pop909")
        show(f"yang_lerch with copy audit, {name}", audited)
    return results


def time_judge(build: Path, data: Path, out: Path) -> None:
    """The default verdict on every corpus, beside the time that symusic takes only to load the same files."""
    for name, corpus, first, second in (
        ("POP909's halves", "pop909", "*[13579].mid", "*[02468].mid"),
        ("Nottingham's halves", "nottingham", "*[13579].mid", "*[02468].mid"),
        ("its melodies' halves", "nottingham-melody", "*[13579].mid", "*[02468].mid"),
        ("the chorales' halves", "chorales", "*/*[13579].mid", "*/*[02468].mid"),
        ("piano's halves", "piano", "[A-B]*.mid", "[C-Z]*.mid"),
        ("band's halves", "band", "*[13579].mid", "*[!13579].mid"),
        ("20 songs against 20", "pop909", "0[12]?.mid", "0[34]?.mid"),
    ):
        sides = (data / corpus / first, data / corpus / second)
        ours = best_seconds(REPEATS, build / "bin/rostrum", "compare", *sides, "--out", out, fresh=out)
        loading = min(run(sys.executable, "-c", LOAD_ONLY, *sides)["seconds"] for _ in range(5))
        show(f"judge, {name}", ours, "symusic's loading loop", loading)


def time_statistics(build: Path, table: Path) -> None:
    ours = run(build / "benchmarks/time_statistics", table)
    theirs = run(sys.executable, HERE / "set_metrics_peer.py", table)
    theirs["score"] = run(sys.executable, HERE / "compare_peer.py", "features", table)
    theirs["score"]["value"] = theirs["score"]["score"]
    for name, timing in ours.items():
        agree(name, timing["value"], theirs[name]["value"])
        work = "distances and densities" if name == "score" else name
        show(f"{work}, 5,000 against 5,000", timing["seconds"], "NumPy and SciPy", theirs[name]["seconds"])


def main() -> None:
    build, data = Path(sys.argv[1]), Path(sys.argv[2])
    print(f"{'Work':<44}{'Rostrum':>10}   {'Peer':<28}{'Its time':>12}{'Ratio':>9}")
    with tempfile.TemporaryDirectory() as folder:
        time_judge(build, data, Path(folder) / "out")
        results = time_commands(build, data, Path(folder) / "out")
        table = Path(folder) / "features"
        table.write_bytes(blended_features(results, 10_000))
        time_statistics(build, table)


if __name__ == "__main__":
    main()
