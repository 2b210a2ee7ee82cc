"""Time the networks of Deep Composer and DSHL beside the same ones in PyTorch.

    python bench.py BUILD_DIR [DATA_DIR]

A step is one of hashing, on 192 pairs. PyTorch is handed its features ready-made, while Rostrum
moves each pair along the scale and computes them from notes.
"""

import sys
from pathlib import Path

import torch
from torch import Tensor, nn

sys.path.insert(0, str(Path(__file__).parents[1]))
from beside_pytorch import best_seconds, compare

DIGITS = 64
FLAGS = 43


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Linear(4 * 48, 96)
        self.inputs = nn.Linear(96, 4 * 128)
        self.recurrent = nn.Linear(128, 4 * 128, bias=False)
        self.hash = nn.Linear(2 * 128, 4 * DIGITS)
        self.balance = nn.BatchNorm1d(4 * DIGITS, affine=False)

    def forward(self, features: Tensor) -> Tensor:
        """The LSTM is written out, since the compiler does not enter `nn.LSTM`."""
        embedded = nn.functional.dropout(2 * self.embed(features.view(len(features), 4, -1)), 0.25, self.training)
        states: list[Tensor] = []
        cell = embedded.new_zeros(())
        for sums in self.inputs(embedded).unbind(1):
            enter, keep, candidate, leave = (sums + self.recurrent(states[-1]) if states else sums).chunk(4, 1)
            cell = keep.sigmoid() * cell + enter.sigmoid() * candidate.tanh()
            states.append(leave.sigmoid() * cell.tanh())
        summary = nn.functional.dropout(torch.cat([states[-1], torch.stack(states).mean(0)], 1), 0.1, self.training)
        scores: Tensor = 2 * self.balance(self.hash(summary))
        return scores.view(-1, 4, DIGITS)


def similar_rows(features: Tensor) -> Tensor:
    flags = features[..., :FLAGS].flatten(1)
    sizes = flags.sum(1)
    return 2 * (flags @ flags.T) >= 0.9 * (sizes[:, None] + sizes)


class Hashing(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first, self.second = Encoder(), Encoder()

    def forward(self, firsts: Tensor, seconds: Tensor) -> Tensor:
        positive = similar_rows(firsts) | similar_rows(seconds)
        matches = self.first(firsts).softmax(1).flatten(1) @ self.second(seconds).softmax(1).flatten(1).T
        loss: Tensor = -((20 / DIGITS * matches).log_softmax(1) * positive).sum() / positive.sum()
        return loss

    def codes(self, firsts: Tensor, seconds: Tensor) -> tuple[Tensor, Tensor]:
        return self.first(firsts).max(1).indices, self.second(seconds).max(1).indices


def features_of(count: int) -> tuple[Tensor, ...]:
    return torch.empty(2, count, 16, 48).bernoulli_(0.1).unbind()


def train(bf16: bool, compiled: bool) -> float:
    network = Hashing()
    loss_of = torch.compile(network.forward, dynamic=False, disable=not compiled)
    adam = torch.optim.AdamW(network.parameters(), weight_decay=0.15, fused=True)
    batch = features_of(192)

    def step() -> None:
        adam.zero_grad()
        with torch.autocast("cpu", enabled=bf16):
            loss = loss_of(*batch)
        torch.autograd.backward(loss)
        adam.step()

    return best_seconds(step, 30)


def encode(bf16: bool, compiled: bool) -> float:
    precision = torch.bfloat16 if bf16 else torch.float32
    network = Hashing().eval().to(precision)
    codes = torch.compile(network.codes, dynamic=False, options={"freezing": True}, disable=not compiled)
    batch = [features.to(precision) for features in features_of(512)]
    with torch.no_grad():
        return best_seconds(lambda: codes(*batch), 20) / 512


if __name__ == "__main__":
    compare(
        "Deep Composer's networks",
        [Path(sys.argv[1]) / "benchmarks" / "time_hashing"],
        sum(weights.numel() for weights in Hashing().parameters()),
        {"Training step": train, "A segment's codes": encode},
    )
