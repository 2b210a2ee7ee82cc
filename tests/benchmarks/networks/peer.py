"""Does in PyTorch the work of one line of `time_networks`, and prints each way's figures as JSON.

    python peer.py FOLDER THREADS LINE [eager]

The ways are eager fp32, eager bf16 where the processor has it, and `torch.compile` in whichever
precision was faster. With one thread it reads processor time, otherwise the wall clock.
"""

import ctypes
import json
import math
import os
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
import torch._inductor.config as inductor
from recurrent import TokenLstm, Vae
from shared import LENGTH, Network, Tensors
from torch import Tensor
from transformer import Transformer

THREADS = int(sys.argv[2])
LIMITED = os.environ.get("ATEN_CPU_CAPABILITY") == "avx2"
HAS_BF16 = not LIMITED and torch.cpu._is_avx512_bf16_supported()
clock = time.process_time if THREADS == 1 else time.perf_counter
Figures = dict[str, float]


def read_safetensors(file: Path) -> Tensors:
    data = bytearray(file.read_bytes())
    start = 8 + int.from_bytes(data[:8], "little")
    types = {"F32": torch.float32, "I64": torch.int64}
    tensors = {}
    for name, entry in sorted(json.loads(data[8:start]).items()):
        if name != "__metadata__" and 0 not in entry["shape"]:
            begin, end = entry["data_offsets"]
            flat = torch.frombuffer(data[start + begin : start + end], dtype=types[entry["dtype"]])
            tensors[name] = flat.view(entry["shape"]).clone()
    return tensors


def batches_of(stored: Tensors, part: str) -> list[list[Tensor]]:
    batches: dict[int, list[Tensor]] = {}
    for name, rows in stored.items():
        if name.startswith(f"{part}/"):
            batches.setdefault(int(name.split("/")[1]), []).append(rows)
    return [batches[number] for number in sorted(batches)]


def warm_cosine(progress: float) -> float:
    rise = progress / 0.03 if progress < 0.03 else (1 + math.cos(math.pi * (progress - 0.03) / 0.97)) / 2
    return 0.02 + 0.98 * rise


@torch.no_grad()
def step_muon(matrix: Tensor, mean: Tensor, rate: float, decay: float) -> None:
    """As `torch.optim.Muon`, which is slow without bf16 because it always computes in that."""
    assert matrix.grad is not None
    x = matrix.grad.lerp(mean.lerp_(matrix.grad, 0.05), 0.95)
    tall = x.shape[0] > x.shape[1]
    x = (x.T if tall else x).div(x.norm() + 1e-7).to(torch.bfloat16 if HAS_BF16 else torch.float32)
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    matrix.mul_(1 - rate * decay).sub_(x.T if tall else x, alpha=0.2 * rate * max(matrix.shape) ** 0.5)


def train(network: Network, job: dict[str, Any], stored: Tensors, bf16: bool) -> Figures:
    weights = [weight for weight in network.parameters() if weight.requires_grad]
    matrices = {matrix: torch.zeros_like(matrix) for matrix in network.matrices()}
    rest = [weight for weight in weights if weight not in matrices]
    groups = [
        {"params": [weight for weight in rest if weight.dim() > 1], "weight_decay": job["weight_decay"]},
        {"params": [weight for weight in rest if weight.dim() == 1], "weight_decay": 0},
    ]
    adam = torch.optim.AdamW(groups, betas=(0.9, job["beta2"]), fused=True)
    batches = batches_of(stored, "train")
    rates = []
    for step, examples in enumerate(batches):
        batch = network.prepare(examples)
        rate = job["rate"] * warm_cosine(step / len(batches))
        # The same seed as Rostrum's, so that the VAE's latents get the same noise on both sides.
        torch.manual_seed(1000 * job["seed"] + step)
        start = clock()
        network.zero_grad()
        with torch.autocast("cpu", torch.bfloat16, enabled=bf16):
            loss, _ = network.losses(batch, step / len(batches))
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(weights, job["clip"], foreach=True)
        for group in adam.param_groups:
            group["lr"] = rate
        adam.step()
        for matrix, mean in matrices.items():
            step_muon(matrix, mean, rate, job["weight_decay"])
        rates.append(sum(map(len, examples)) / (clock() - start))

    network.eval()
    nats = tokens = 0.0
    with torch.no_grad(), torch.compiler.set_stance("force_eager"):
        for number, examples in enumerate(batches_of(stored, "valid")):
            torch.manual_seed(number)
            nats += float(network.losses(network.prepare(examples), 1)[1])
            tokens += sum(map(len, examples))
    return {"training": statistics.median(rates), "nll": nats / tokens}


def sampling_rate(network: Network, pieces: int, bf16: bool, compiled: bool) -> float:
    torch.compiler.reset()
    seconds = []
    # Freezing lets the compiler lay the weights out once.
    with torch.no_grad(), inductor.patch(freezing=True):
        # Converting the weights once is faster than autocast.
        sample = network.eval().to(torch.bfloat16 if bf16 else torch.float32).sampler(pieces, compiled)
        for _ in range((3 if pieces == 1 else 2) + compiled):
            start = clock()
            sample()
            seconds.append(clock() - start)
    return pieces * LENGTH / min(seconds)


def main() -> None:
    # Like Rostrum, keep freed memory: M_TRIM_THRESHOLD, then M_MMAP_THRESHOLD.
    for option, size in [(-1, 2**31 - 1), (-3, 2**25)]:
        ctypes.CDLL(None).mallopt(option, size)
    torch.set_num_threads(THREADS)
    # The compiler's vector code calls SLEEF, which conda keeps in a library of its own. Its probe
    # therefore fails, and it would write scalar code.
    ctypes.CDLL(str(Path(sys.prefix) / "lib/libsleef.so"), ctypes.RTLD_GLOBAL)
    inductor.cpp.vec_isa_ok = True
    if LIMITED:
        inductor.cpp.march = "x86-64-v3"
    job = json.loads(sys.argv[3])
    stored = read_safetensors(Path(sys.argv[1]) / f"{job['name']}.safetensors")
    kinds: dict[str, Callable[..., Network]] = {"music_vae": Vae, "music_transformer": Transformer}

    def make(compiled: bool = False) -> Network:
        return kinds.get(job["name"], TokenLstm)(stored, job, compiled)

    def measure(work: str, bf16: bool, compiled: bool) -> Figures:
        if work == "training":
            return train(make(compiled), job, stored, bf16)
        return {work: sampling_rate(make(), 1 if work == "one" else 256, bf16, compiled)}

    ways: dict[str, Figures] = {}
    for work in ("training", "one", "many"):
        eager = ["fp32", "bf16"] if HAS_BF16 else ["fp32"]
        for way in eager:
            ways.setdefault(way, {}).update(measure(work, way == "bf16", compiled=False))
        best = max(eager, key={way: ways[way][work] for way in eager}.__getitem__)
        if sys.argv[4:] != ["eager"]:
            ways.setdefault(f"compiled {best}", {}).update(measure(work, best == "bf16", compiled=True))
    print(json.dumps(ways))


if __name__ == "__main__":
    main()
