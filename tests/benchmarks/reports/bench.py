"""Times the report plugins beside Python: bench.py BUILD_DIR DATA_DIR.

The results are those of POP909's odd against its even songs. Times are the least processor time
of several runs, in memory and without piano rolls. Matplotlib draws the histograms, heatmaps and
densities alone, with no ranking, table or text.
"""

import csv
import io
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from matplotlib.figure import Figure

Tree = dict[str, Any]


def least_time(work: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def draw(results: Tree) -> None:
    figures = []
    for feature in (feature for feature in results["features"] if feature["shape"]):
        figures.append(Figure())
        for axes, measured in zip(figures[-1].subplots(1, 2), results["sets"], strict=True):
            mean = np.reshape(measured["features"][feature["name"]]["mean"], feature["shape"])
            if mean.ndim == 1:
                axes.bar(feature["axes"][0], mean)
            else:
                axes.imshow(mean)
    figures.append(Figure())
    statistics = results["comparisons"][0]["features"].values()
    for axes, feature in zip(figures[-1].subplots(3, 3).flat, statistics, strict=True):
        for curve in ("intra_reference", "intra_candidate", "inter"):
            axes.plot(feature["density"][curve])
    for figure in figures:
        figure.savefig(io.StringIO(), format="svg")


def tabulate(results: Tree) -> None:
    writer = csv.writer(io.StringIO())
    for measured in results["sets"]:
        count = len(measured["names"])
        columns = [np.array(v, dtype=float).reshape(count, -1) for v in measured["values"].values()]
        writer.writerows(np.hstack(columns).tolist())


def main() -> None:
    build, songs = Path(sys.argv[1]), Path(sys.argv[2]) / "pop909"
    with tempfile.TemporaryDirectory() as out:
        sets = [f"odd={songs}/*[13579].mid", f"even={songs}/*[02468].mid"]
        command = [f"{build}/bin/rostrum", "compare", *sets, "--out", out]
        subprocess.run(command, check=True, capture_output=True)
        file = Path(out) / "results.json"
        ours = subprocess.check_output([build / "benchmarks/reports_bench", file], text=True)
        results = json.loads(file.read_text())

    drawing = ("Matplotlib", least_time(lambda: draw(results), 2))
    peers = {
        "json_report": ("orjson", least_time(lambda: orjson.dumps(results), 10)),
        "csv_report": ("csv, pieces alone", least_time(lambda: tabulate(results), 3)),
        "html_report": drawing,
        "svg_report": drawing,
    }
    print("| Report | kB | ms | Peer | Peer ms | Ratio |\n|---|--:|--:|---|--:|--:|")
    for name, seconds, size in (line.split() for line in ours.splitlines()):
        against = "| |"
        if name in peers:
            peer, peer_seconds = peers[name]
            against = f"{peer} | {1000 * peer_seconds:.1f} | {peer_seconds / float(seconds):.1f}"
        print(f"| {name} | {int(size) / 1000:.0f} | {1000 * float(seconds):.1f} | {against} |")


if __name__ == "__main__":
    main()
