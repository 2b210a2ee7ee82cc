"""music_transformer beside PyTorch, and skewing beside a direct look-up.

usage: bench.py BUILD_DIR DATA_DIR
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import torch
from peer import Job, Peer

STEPS = 60


def measure(build: Path, *arguments: object) -> dict[str, Any]:
    command = [str(build / "benchmarks" / "transformer_bench"), *map(str, arguments)]
    return dict(json.loads(subprocess.check_output(command)))


def measure_peer(job: Job, folder: Path, bf16: bool) -> dict[str, float]:
    torch.manual_seed(1)
    peer = Peer(job, folder, bf16)
    return {
        "training": peer.train(),
        "nll": peer.nll(),
        "one": max(peer.sample(1) for _ in range(3)),
        "many": peer.sample(256),
    }


def print_speed(build: Path, chorales: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        ours = measure(build, "speed", chorales / "train", chorales / "valid", STEPS, folder)
        job = Job(**ours["job"])
        peers = [measure_peer(job, Path(folder), bf16) for bf16 in (False, True)]
    print(f"| music_transformer, tokens/s | Rostrum | PyTorch {torch.__version__} fp32 | bf16 autocast |")
    print("|---|--:|--:|--:|")
    rows = {"training": "Training", "one": "Sampling 1 piece", "many": "Sampling 256 pieces"}
    for key, label in rows.items():
        others = " | ".join(f"{peer[key]:,.0f} ({ours[key] / peer[key]:.1f}x)" for peer in peers)
        print(f"| {label} | {ours[key]:,.0f} | {others} |")
    losses = " | ".join(f"{result['nll']:.3f}" for result in [ours, *peers])
    print(f"| Held-out NLL after the same {STEPS} steps | {losses} |")


def print_skewing(build: Path) -> None:
    methods = measure(build, "skewing")
    print("| Relative logits of one head, length 650 | ms | Peak MB |")
    print("|---|--:|--:|")
    for name, cost in methods.items():
        print(f"| {name} | {cost['seconds'] * 1e3:.2f} | {cost['bytes'] / 1e6:.1f} |")
    ratios = [methods["direct"][key] / methods["skewing"][key] for key in ("seconds", "bytes")]
    print(f"| ratio | {ratios[0]:.1f}x | {ratios[1]:.1f}x |")


def main() -> None:
    build, data = map(Path, sys.argv[1:3])
    torch.set_num_threads(len(os.sched_getaffinity(0)))
    print_speed(build, data / "chorales")
    print()
    print_skewing(build)


if __name__ == "__main__":
    main()
