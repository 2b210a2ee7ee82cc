"""Time MuseGAN's default network beside the same one in PyTorch (eager, fp32).

    python bench.py BUILD_DIR [DATA_DIR]

A step is two updates of the critic and one of the generator, on 32 phrases. Both sides write the
convolutions as matrix products. PyTorch samples at its best batch size and stops at a binary roll,
while Rostrum goes on to notes.
"""

import json
import subprocess
import sys
import timeit
from functools import partial
from itertools import pairwise
from pathlib import Path

import torch
from torch import Tensor, nn

TRACKS = 5
LATENT = 32
PATCHES = 448
PATCH = 36
BATCH = 32


class Stage(nn.Module):
    def __init__(self, inputs: int, channels: int, kernel: int) -> None:
        super().__init__()
        self.linear = nn.Linear(inputs, channels * kernel, bias=False)
        self.norm = nn.BatchNorm1d(channels)

    def forward(self, rows: Tensor) -> Tensor:
        return torch.relu_(self.norm(self.linear(rows).view(-1, self.norm.num_features)))


class Generator(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.temporal = nn.ModuleList(
            nn.Sequential(Stage(LATENT, 64, 2), Stage(64, LATENT, 2)) for _ in range(TRACKS + 1)
        )
        stages = ((128, 128, 1), (128, 96, 4), (96, 48, 4), (48, 16, 7))
        self.bars = nn.ModuleList(
            nn.Sequential(*(Stage(*stage) for stage in stages), nn.Linear(16, PATCH))
            for _ in range(TRACKS)
        )

    def logits(self, phrases: int) -> list[Tensor]:
        latents = torch.randn(TRACKS + 1, 2, phrases, LATENT)
        shared, *private = (
            torch.cat([constant.repeat_interleave(4, 0), temporal(changing)], 1)
            for temporal, (constant, changing) in zip(self.temporal, latents, strict=True)
        )
        return [
            bar(torch.cat([shared, own], 1)).view(phrases, PATCHES, PATCH)
            for bar, own in zip(self.bars, private, strict=True)
        ]

    def forward(self, phrases: int) -> Tensor:
        return torch.cat(self.logits(phrases), 2).sigmoid_()


class Critic(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        channels = (TRACKS * PATCH, 32, 96, 128, 128, 128)
        self.layers = nn.ModuleList(
            nn.Linear(inputs * kernel, outputs)
            for (inputs, outputs), kernel in zip(pairwise(channels), (1, 7, 4, 4, 4), strict=True)
        )
        self.score = nn.Linear(128, 1)

    def forward(self, rolls: Tensor) -> Tensor:
        for layer in self.layers:
            rolls = nn.functional.leaky_relu_(layer(rolls.view(-1, layer.in_features)), 0.2)
        scores: Tensor = self.score(rolls)
        return scores


class Game:
    def __init__(self) -> None:
        self.generator = Generator()
        self.critic = Critic()
        self.real = torch.empty(BATCH, PATCHES, TRACKS * PATCH).bernoulli_(0.015)
        self.optimisers = {
            network: torch.optim.Adam(network.parameters(), betas=(0.5, 0.9), fused=True)
            for network in (self.generator, self.critic)
        }

    def minimise(self, network: nn.Module, loss: Tensor) -> None:
        network.zero_grad()
        torch.autograd.backward(loss, inputs=list(network.parameters()))
        self.optimisers[network].step()

    def step(self) -> None:
        for is_last in (False, True):
            with torch.set_grad_enabled(is_last):
                fake = self.generator(BATCH)
            mixed = fake.detach().lerp(self.real, torch.rand(BATCH, 1, 1)).requires_grad_()
            (slope,) = torch.autograd.grad(self.critic(mixed).sum(), mixed, create_graph=True)
            penalty = (slope.flatten(1).norm(dim=1) - 1).square().mean()
            distance = self.critic(self.real).mean() - self.critic(fake.detach()).mean()
            self.minimise(self.critic, 10 * penalty - distance)
        self.minimise(self.generator, -self.critic(fake).mean())

    def sample(self, phrases: int) -> list[Tensor]:
        with torch.inference_mode():
            return [track > 0 for track in self.generator.logits(phrases)]


def time_pytorch(threads: int) -> dict[str, float]:
    torch.set_num_threads(threads)
    game = Game()
    step = min(timeit.repeat(game.step, number=1, repeat=12))
    game.generator.eval()
    phrase = min(
        min(timeit.repeat(partial(game.sample, batch), number=1, repeat=8)) / batch
        for batch in (16, 64, 256)
    )
    parameters = sum(each.numel() for network in game.optimisers for each in network.parameters())
    return {"parameters": parameters, "step": step, "phrase": phrase}


def main() -> None:
    program = Path(sys.argv[1]) / "benchmarks" / "time_musegan"
    print("| MuseGAN | Threads | Rostrum, ms | PyTorch, ms | Speed-up |")
    print("|---|---|---|---|---|")
    for threads in (1, 2):
        ours = json.loads(subprocess.check_output([program, str(threads)]))
        theirs = time_pytorch(threads)
        if ours["parameters"] != theirs["parameters"]:
            sys.exit(f"the networks differ: {ours['parameters']} and {theirs['parameters']} weights")
        for name, key in (("Training step", "step"), ("Sampling a phrase", "phrase")):
            times = f"{1e3 * ours[key]:.3g} | {1e3 * theirs[key]:.3g}"
            print(f"| {name} | {threads} | {times} | {theirs[key] / ours[key]:.1f}x |")


if __name__ == "__main__":
    main()
