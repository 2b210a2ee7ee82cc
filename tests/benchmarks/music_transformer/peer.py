"""The small Music Transformer in eager PyTorch, with the plugin's weights, batches and updates.

It is handed its cues ready-made, so only the plugin pays for working them out.
"""

import json
import time
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional as F

Tensors = dict[str, Tensor]


@dataclass
class Job:
    layers: int
    block: int
    vocabulary: int
    cue_dropout: float
    residual_dropout: float
    attention_dropout: float
    rate: float
    weight_decay: float
    rate_scales: list[float]
    untimed_steps: int
    sampled_tokens: int


def read_safetensors(path: Path) -> Tensors:
    data = bytearray(path.read_bytes())
    start = 8 + int.from_bytes(data[:8], "little")
    types = {"F32": torch.float32, "I64": torch.int64}
    return {
        name: torch.frombuffer(
            data[start + entry["data_offsets"][0] : start + entry["data_offsets"][1]],
            dtype=types[entry["dtype"]],
        )
        .view(entry["shape"])
        .clone()
        for name, entry in json.loads(data[8:start]).items()
        if name != "__metadata__"
    }


class Peer:
    def __init__(self, job: Job, folder: Path, bf16: bool) -> None:
        self.job = job
        self.bf16 = bf16
        weights = read_safetensors(folder / "weights.safetensors")
        self.weights = {name: weight.requires_grad_() for name, weight in weights.items()}
        self.examples = read_safetensors(folder / "examples.safetensors")
        self.heads, _, self.size = self.weights["layer0_distances"].shape
        self.training = False

    def autocast(self) -> torch.autocast:
        return torch.autocast("cpu", torch.bfloat16, enabled=self.bf16)

    def batch(self, name: str) -> Tensor:
        rows = [rows for key, rows in self.examples.items() if key.startswith(f"{name}/")]
        return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1)

    def linear(self, x: Tensor, name: str) -> Tensor:
        return F.linear(x, self.weights[f"{name}_weight"], self.weights[f"{name}_bias"])

    def norm(self, x: Tensor, name: str) -> Tensor:
        gain = self.weights[f"{name}_gain"]
        return F.layer_norm(x, gain.shape, gain, self.weights[f"{name}_bias"])

    def drop(self, x: Tensor, rate: float) -> Tensor:
        return F.dropout(x, rate, self.training)

    def embed(self, symbols: Tensor) -> Tensor:
        bags = symbols.flatten(0, -2)
        kept = self.drop(torch.ones(bags.shape), self.job.cue_dropout) if self.training else None
        sums = F.embedding_bag(bags, self.weights["embedding"], mode="sum", per_sample_weights=kept)
        return self.drop(sums.unflatten(0, symbols.shape[:-1]), self.job.residual_dropout)

    def project(self, x: Tensor, layer: int) -> Tensor:
        projected = self.linear(self.norm(x, f"layer{layer}_attention_norm"), f"layer{layer}_project")
        return projected.view(*x.shape[:-1], 3, self.heads, self.size)

    def finish_layer(self, x: Tensor, mixed: Tensor, layer: int) -> Tensor:
        name, rate = f"layer{layer}", self.job.residual_dropout
        x = x + self.drop(self.linear(mixed, f"{name}_merge"), rate)
        hidden = self.linear(self.norm(x, f"{name}_feed_norm"), f"{name}_expand").relu_()
        return x + self.drop(self.linear(hidden, f"{name}_contract"), rate)

    def logits(self, x: Tensor, echoes: Tensor) -> Tensor:
        outputs = self.linear(self.norm(x, "final_norm"), "output").float()
        vocabulary = self.job.vocabulary
        gate = outputs[..., vocabulary : vocabulary + 1] * (echoes >= 0)
        return outputs[..., :vocabulary].scatter_add(-1, echoes.clamp(min=0), gate)

    def attend(self, projected: Tensor, table: Tensor, mask: Tensor) -> Tensor:
        """Both skews at once, as one strided view of the logits by distance."""
        block = self.job.block
        queries, keys, values = projected.unflatten(1, (-1, block)).permute(3, 4, 0, 1, 2, 5)
        queries = (queries * self.size**-0.5).contiguous()

        def with_previous(x: Tensor) -> Tensor:
            return torch.cat([x.roll(1, 2), x], 3)

        by_distance = queries.flatten(1, 3) @ F.pad(table, (0, 0, 0, 1)).mT
        flat = by_distance.view(*queries.shape[:3], -1)
        skewed = flat[..., block - 1 : -1].unflatten(-1, (block, 2 * block))
        logits = (queries @ with_previous(keys).mT).add_(skewed).add_(mask)
        weights = self.drop(logits.softmax(-1), self.job.attention_dropout)
        return (weights @ with_previous(values)).permute(1, 2, 3, 0, 4).flatten(3).flatten(1, 2)

    def loss(self, batch: Tensor) -> Tensor:
        block = self.job.block
        batch = F.pad(batch, (0, 0, 0, -batch.shape[1] % block), value=-1)
        mask = torch.full((batch.shape[1] // block, block, 2 * block), -torch.inf).triu(block + 1)
        mask[0, :, :block] = -torch.inf
        with self.autocast():
            x = self.embed(batch[..., :-2].clamp(min=0))
            for layer in range(self.job.layers):
                table = self.weights[f"layer{layer}_distances"]
                x = self.finish_layer(x, self.attend(self.project(x, layer), table, mask), layer)
            logits = self.logits(x, batch[..., -2:-1])
        return F.cross_entropy(logits.flatten(0, 1), batch[..., -1].flatten(), ignore_index=-1)

    def optimisers(self) -> list[torch.optim.Optimizer]:
        named, decay = self.weights.items(), self.job.weight_decay
        hidden = {name: w for name, w in named if name.startswith("layer") and w.dim() == 2}
        groups = [
            {"params": [w for name, w in named if w.dim() > 1 and name not in hidden]},
            {"params": [w for _, w in named if w.dim() == 1], "weight_decay": 0.0},
        ]
        return [
            torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=decay, fused=True),
            torch.optim.Muon(hidden.values(), weight_decay=decay, adjust_lr_fn="match_rms_adamw"),
        ]

    def train(self) -> float:
        """Returns tokens a second."""
        optimisers = self.optimisers()
        tokens, seconds = 0, 0.0
        self.training = True
        for step, scale in enumerate(self.job.rate_scales):
            batch = self.batch(f"batch{step}")
            start = time.perf_counter()
            torch.autograd.backward(self.loss(batch))
            torch.nn.utils.clip_grad_norm_(self.weights.values(), 1.0, foreach=True)
            for optimiser in optimisers:
                for group in optimiser.param_groups:
                    group["lr"] = self.job.rate * scale
                optimiser.step()
                optimiser.zero_grad()
            if step >= self.job.untimed_steps:
                seconds += time.perf_counter() - start
                tokens += int((batch[..., -1] >= 0).sum())
        self.training = False
        return tokens / seconds

    def nll(self) -> float:
        with torch.no_grad():
            return float(self.loss(self.batch("held_out")))

    def sample(self, pieces: int) -> float:
        """Returns tokens a second, with a cache of keys and values."""
        block, length = self.job.block, self.job.sampled_tokens
        dtype = torch.bfloat16 if self.bf16 else torch.float32
        cues = self.batch("held_out")[:1, 100].repeat(pieces, 1)
        symbols, echoes = cues[:, :-2].contiguous(), cues[:, -2:-1]
        start = time.perf_counter()
        with torch.no_grad(), self.autocast():
            # With the keys transposed, plain products beat the fused attention operator here.
            rows = (self.job.layers, self.heads, pieces)
            all_keys = torch.empty(*rows, self.size, 2 * block, dtype=dtype)
            all_values = torch.empty(*rows, 2 * block, self.size, dtype=dtype)
            caches = list(zip(all_keys, all_values, strict=True))
            tables = [self.weights[f"layer{i}_distances"].to(dtype) for i in range(len(caches))]
            for position in range(length):
                slot = min(position, block + position % block)
                if position > block and slot == block:
                    all_keys[..., :block] = all_keys[..., block:]
                    all_values[..., :block, :] = all_values[..., block:, :]
                x = self.embed(symbols)
                for layer, (keys, values) in enumerate(caches):
                    queries, key, value = self.project(x, layer).permute(1, 2, 0, 3)
                    keys[..., slot], values[:, :, slot] = key, value
                    queries = queries * self.size**-0.5
                    logits = queries.unsqueeze(2) @ keys[..., : slot + 1]
                    logits += (queries @ tables[layer][:, -slot - 1 :].mT).unsqueeze(2)
                    mixed = logits.softmax(-1) @ values[:, :, : slot + 1]
                    x = self.finish_layer(x, mixed.transpose(0, 1).reshape(x.shape), layer)
                cumulative = self.logits(x, echoes).softmax(-1).cumsum(-1)
                drawn = torch.searchsorted(cumulative, torch.rand(pieces, 1))
                symbols[:, :1] = drawn
        return pieces * length / (time.perf_counter() - start)
