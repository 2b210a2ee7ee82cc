"""Sets a program's times beside the best of PyTorch's ways, on this processor and limited to AVX2.

The ways are eager fp32, eager bf16 where the processor has it, and `torch.compile` in whichever
precision was faster. Times are processor seconds on one thread.
"""

import ctypes
import json
import os
import subprocess
import sys
import time
import timeit
from collections.abc import Callable, Sequence
from pathlib import Path

import torch

AVX2 = {"ATEN_CPU_CAPABILITY": "avx2", "ONEDNN_MAX_CPU_ISA": "AVX2", "MKL_ENABLE_INSTRUCTIONS": "AVX2"}
IS_LIMITED = os.environ.get("ATEN_CPU_CAPABILITY") == "avx2"

Work = Callable[[bool, bool], float]
"""Seconds, given whether to use bf16 and whether to compile."""


def best_seconds(work: Callable[[], object], rounds: int) -> float:
    return min(timeit.repeat(work, timer=time.process_time, number=1, repeat=rounds))


def compare(name: str, command: Sequence[Path], parameters: int, works: dict[str, Work]) -> None:
    """Prints a row for each work, and then runs this script again under AVX2."""
    # Like Rostrum, keep freed memory: M_TRIM_THRESHOLD, then M_MMAP_THRESHOLD.
    for option, size in [(-1, 2**31 - 1), (-3, 2**25)]:
        ctypes.CDLL(None).mallopt(option, size)
    torch.set_num_threads(1)
    os.environ.setdefault("TORCHINDUCTOR_CACHE_DIR", str(command[0].parent / "inductor"))
    precisions = [False] if IS_LIMITED or not torch.cpu._is_avx512_bf16_supported() else [False, True]
    if not IS_LIMITED:
        print(f"| {name} | Processor | Rostrum, ms | Best peer | Its ms | Ratio |\n|---|---|--:|---|--:|--:|")
    for label, work in works.items():
        times = {(bf16, False): work(bf16, False) for bf16 in precisions}
        bf16, _ = min(times, key=times.__getitem__)
        times[bf16, True] = work(bf16, True)
        bf16, compiled = min(times, key=times.__getitem__)
        ours = json.loads(subprocess.check_output(command))
        if ours["parameters"] != parameters:
            sys.exit(f"the networks differ: {ours['parameters']} and {parameters} weights")
        way = ("compiled " if compiled else "eager ") + ("bf16" if bf16 else "fp32")
        theirs = times[bf16, compiled]
        figures = f"{1e3 * ours[label]:.3g} | {way} | {1e3 * theirs:.3g} | {theirs / ours[label]:.1f}"
        print(f"| {label} | {'AVX2' if IS_LIMITED else 'As it is'} | {figures} |", flush=True)
    if not IS_LIMITED:
        subprocess.run([sys.executable, *sys.argv], env=os.environ | AVX2, check=True)
