"""Time the small sequence networks beside PyTorch, and our matrix products beside oneDNN.

    python bench.py BUILD_DIR DATA_DIR [THREADS]

Both sides start from the same weights and take the same batches with the same optimiser, so they
should reach the same held-out NLL. All is done twice: as the processor is, and limited to AVX2.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

NETWORKS = ["basic_rnn", "performance_rnn", "music_vae", "music_transformer"]
AVX2 = {"ATEN_CPU_CAPABILITY": "avx2", "ONEDNN_MAX_CPU_ISA": "AVX2", "MKL_ENABLE_INSTRUCTIONS": "AVX2"}


def print_networks(programs: Path, data: str, threads: str, environment: dict[str, str]) -> None:
    def output_of(*command: object) -> str:
        return subprocess.check_output(list(map(str, command)), env=environment, text=True)

    print("| Network | Work | Rostrum, tokens/s | Best peer | Its tokens/s | Ratio | Held-out NLL, ours and its |")
    print("|---|---|--:|---|--:|--:|---|")
    for name in NETWORKS:
        with tempfile.TemporaryDirectory() as folder:
            line = output_of(programs / "time_networks", data, folder, threads, 1, name)
            peers = json.loads(output_of(sys.executable, Path(__file__).with_name("peer.py"), folder, threads, line))
        ours = json.loads(line)
        for work, label in {"training": "training", "one": "1 piece", "many": "256 pieces"}.items():
            rate, way = max((figures.get(work, 0), way) for way, figures in peers.items())
            nll = f"{ours['nll']:.3f}, {peers[way]['nll']:.3f}" if work == "training" else ""
            cells = [f"`{name}`", label, f"{ours[work]:,.0f}", way, f"{rate:,.0f}", f"{ours[work] / rate:.1f}", nll]
            print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    programs = Path(sys.argv[1]) / "benchmarks"
    threads = sys.argv[3] if len(sys.argv) > 3 else "1"
    cache = {"TORCHINDUCTOR_CACHE_DIR": str(programs / "inductor"), "OMP_NUM_THREADS": threads}
    for title, limits in {"This processor": {}, "Limited to AVX2": AVX2}.items():
        print(f"### {title}\n")
        environment = {**cache, **os.environ, **limits}
        print_networks(programs, sys.argv[2], threads, environment)
        print(flush=True)
        subprocess.run([programs / "time_products"], env={**environment, "OMP_NUM_THREADS": "1"}, check=True)
        print(flush=True)
    subprocess.run([programs / "time_skewing"], check=True)


if __name__ == "__main__":
    main()
