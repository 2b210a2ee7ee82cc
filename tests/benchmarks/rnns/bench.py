"""Time basic_rnn, performance_rnn and music_vae beside the same networks in PyTorch.

    python bench.py BUILD_DIR DATA_DIR [THREADS]

Both sides start from the same weights and take the same batches with the same optimiser, so they
should reach the same held-out NLL. Two threads by the wall clock; one thread by processor time.
"""

import json
import math
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import torch
from networks import LENGTH, Batch, Tensors, TokenLstm, Vae
from torch.nn.utils.rnn import pad_sequence

THREADS = int(sys.argv[3]) if len(sys.argv) > 3 else 2
UNTIMED_STEPS = 3
clock = time.process_time if THREADS == 1 else time.perf_counter


def read_safetensors(file: Path) -> Tensors:
    data = bytearray(file.read_bytes())
    start = 8 + int.from_bytes(data[:8], "little")
    types = {"F32": torch.float32, "I64": torch.int64}
    tensors = {}
    for name, entry in json.loads(data[8:start]).items():
        begin, end = entry["data_offsets"]
        flat = torch.frombuffer(data[start + begin : start + end], dtype=types[entry["dtype"]])
        tensors[name] = flat.view(entry["shape"])
    return tensors


def read_batches(stored: Tensors, part: str) -> list[Batch]:
    batches: list[Batch] = []
    while f"{(key := f'{part}.{len(batches)}')}.lengths" in stored:
        lengths = stored[f"{key}.lengths"].tolist()
        symbols = pad_sequence(list(stored[f"{key}.symbols"].split(lengths)), padding_value=-1)
        targets = pad_sequence(list(stored[f"{key}.targets"].split(lengths)), padding_value=-100)
        batches.append(Batch(symbols, targets, sum(lengths)))
    return batches


def warm_cosine(progress: float) -> float:
    rise = progress / 0.03 if progress < 0.03 else (1 + math.cos(math.pi * (progress - 0.03) / 0.97)) / 2
    return 0.02 + 0.98 * rise


def train(network: TokenLstm | Vae, stored: Tensors, bf16: bool) -> float:
    """Leaves the averaged weights in the network, and returns tokens a second."""
    _, rate, beta2, decay, clip = stored["recipe"].tolist()
    weights = [weight for weight in network.parameters() if weight.requires_grad]
    matrices = network.matrices()
    rest = [weight for weight in weights if all(weight is not matrix for matrix in matrices)]
    groups = [
        {"params": [weight for weight in rest if weight.dim() > 1], "weight_decay": decay},
        {"params": [weight for weight in rest if weight.dim() == 1], "weight_decay": 0},
    ]
    optimisers = [
        torch.optim.AdamW(groups, rate, betas=(0.9, beta2), fused=True),
        torch.optim.Muon(matrices, rate, weight_decay=decay, adjust_lr_fn="match_rms_adamw"),
    ]
    averages = [weight.detach().clone() for weight in weights]
    batches = read_batches(stored, "train")
    starts = []
    for step, batch in enumerate(batches):
        starts.append(clock())
        network.zero_grad()
        with torch.autocast("cpu", torch.bfloat16, enabled=bf16):
            loss, _ = network.losses(batch, step / len(batches))
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(weights, clip)
        for optimiser in optimisers:
            for group in optimiser.param_groups:
                group["lr"] = rate * warm_cosine(step / len(batches))
            optimiser.step()
        for average, weight in zip(averages, weights, strict=True):
            average.lerp_(weight.detach(), 9 / (step + 10))
    for average, weight in zip(averages, weights, strict=True):
        weight.detach().copy_(average)
    tokens = sum(batch.tokens for batch in batches[UNTIMED_STEPS:-1])
    return tokens / (starts[-1] - starts[UNTIMED_STEPS])


def sampling_speed(network: TokenLstm | Vae, pieces: int, repeats: int) -> float:
    start = clock()
    for _ in range(repeats):
        network.sample(pieces)
    return repeats * pieces * LENGTH / (clock() - start)


def time_pytorch(name: str, stored: Tensors, bf16: bool) -> list[float]:
    torch.manual_seed(1)
    network = (Vae if name == "music_vae" else TokenLstm)(stored, float(stored["recipe"][0]))
    speed = train(network, stored, bf16)
    network.eval()
    with torch.no_grad():
        valid = read_batches(stored, "valid")
        nll = sum(float(network.losses(batch, 1)[1]) for batch in valid)
    # Converting the weights once is faster than autocast.
    network.to(torch.bfloat16 if bf16 else torch.float32)
    with torch.inference_mode():
        network.sample(1)
        sampling = [sampling_speed(network, 1, 3), sampling_speed(network, 256, 1)]
    return [speed, nll / sum(batch.tokens for batch in valid), *sampling]


def main() -> None:
    torch.set_num_threads(THREADS)
    print("| Network | Work | Rostrum | PyTorch fp32 | Ratio | PyTorch bf16 | Ratio |")
    print("|---" * 7 + "|")
    works = ["training, tokens/s", "held-out NLL", "1 piece, tokens/s", "256 pieces, tokens/s"]
    with tempfile.TemporaryDirectory() as folder:
        program = Path(sys.argv[1]) / "benchmarks" / "time_rnns"
        lines = subprocess.check_output([program, sys.argv[2], folder, str(THREADS)], text=True)
        for name, *figures in map(str.split, lines.splitlines()):
            stored = read_safetensors(Path(folder) / f"{name}.safetensors")
            peers = [time_pytorch(name, stored, bf16) for bf16 in (False, True)]
            for work, ours, *theirs in zip(works, map(float, figures), *peers, strict=True):
                if "NLL" in work:
                    cells = [f"{ours:.3f}", *(f"{each:.3f} | " for each in theirs)]
                else:
                    cells = [f"{ours:,.0f}", *(f"{each:,.0f} | {ours / each:.1f}x" for each in theirs)]
                print(f"| `{name}` | {work} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
