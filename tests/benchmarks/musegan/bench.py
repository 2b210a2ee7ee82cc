"""Time MuseGAN's default network beside the same one in PyTorch (eager, fp32).

    python bench.py BUILD_DIR [DATA_DIR]

A step is two updates of the critics and one of the generator, on 32 phrases. Both sides write the
convolutions as matrix products. PyTorch samples at its best batch size and stops at binary pitches and gates,
while Rostrum goes on to notes.
"""

import json
import subprocess
import sys
import timeit
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path

import torch
from torch import Tensor, nn

TRACKS = 5
LATENT = 32
TIMES = 64
OCTAVES = 7
STEPS = 3
BATCH = 32


class Stage(nn.Module):
    def __init__(self, inputs: int, channels: int, kernel: int) -> None:
        super().__init__()
        self.linear = nn.Linear(inputs, channels * kernel, bias=False)
        self.norm = nn.BatchNorm1d(channels)

    def forward(self, rows: Tensor) -> Tensor:
        return torch.relu_(self.norm(self.linear(rows).view(-1, self.norm.num_features)))


def bar_generator(channels: Sequence[int], kernels: Sequence[int], outputs: int) -> nn.Module:
    stages = (Stage(*sides, kernel) for sides, kernel in zip(pairwise(channels), kernels, strict=True))
    return nn.Sequential(*stages, nn.Linear(channels[-1], outputs))


def join_rhythm(gates: Tensor, holds: Tensor, plays: Tensor) -> Tensor:
    return torch.stack([*gates.unbind(3), gates[..., 0] * nn.functional.pad(holds, (0, 0, 1, 0)), plays], 3)


def bar_means(numbers: Tensor) -> Tensor:
    return numbers.unflatten(1, (4, -1)).mean(2).repeat_interleave(TIMES // 4, 1)


def round_through(soft: Tensor) -> Tensor:
    return soft + (soft.round() - soft).detach()


def chroma_of(rolls: Tensor) -> Tensor:
    return rolls.view(-1, 16, 4 * OCTAVES, TRACKS, STEPS, 12).sum(2).sum(3) / 4


def views_of(rolls: Tensor) -> list[Tensor]:
    """Rolls are [phrases, times, octaves, tracks, steps, 12]."""
    holds = 1 - rolls.amax(4).diff(dim=1).abs().amax(2).amax(3)
    gates = rolls.amax(2).amax(4)
    return [rolls, join_rhythm(gates, holds, bar_means(gates.sum(3)).sign()), chroma_of(rolls)]


class Generator(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.temporal = nn.ModuleList(
            nn.Sequential(Stage(LATENT, 64, 2), Stage(64, LATENT, 2)) for _ in range(TRACKS + 1)
        )
        self.bars = nn.ModuleList(bar_generator((128, 128, 96, 48, 16), (1, 4, 4, 7), 12) for _ in range(TRACKS))
        self.rhythms = nn.ModuleList(bar_generator((128, 128, 64, 32), (1, 4, 4), STEPS + 2) for _ in range(TRACKS))

    def logits(self, phrases: int) -> tuple[Tensor, Tensor]:
        latents = torch.randn(TRACKS + 1, 2, phrases, LATENT)
        shared, *private = (
            torch.cat([constant.repeat_interleave(4, 0), temporal(changing)], 1)
            for temporal, (constant, changing) in zip(self.temporal, latents, strict=True)
        )
        rows = [torch.cat([shared, own], 1) for own in private]
        pitches, rhythm = (
            torch.cat([network(own) for network, own in zip(networks, rows, strict=True)], 1)
            for networks in (self.bars, self.rhythms)
        )
        rhythm = rhythm.view(phrases, TIMES, TRACKS, STEPS + 2)
        holds = rhythm[:, :, None, :, -2].sigmoid().repeat_interleave(12, 3).unbind(1)
        times = list(pitches.view(phrases, TIMES, OCTAVES, -1).unbind(1))
        lerp = Tensor.lerp if pitches.requires_grad else Tensor.lerp_
        for time in range(1, TIMES):
            times[time] = lerp(times[time], times[time - 1], holds[time])
        held = torch.stack(times, 1) if pitches.requires_grad else pitches
        return held.view(phrases, TIMES, OCTAVES, TRACKS, 1, 12), rhythm

    def forward(self, phrases: int) -> list[Tensor]:
        pitches, rhythm = self.logits(phrases)
        plays = round_through(bar_means(rhythm[..., -1]).sigmoid())
        gates = plays[..., None] * round_through(rhythm[..., :STEPS].sigmoid())
        rolls = round_through(pitches.sigmoid()) * gates[:, :, None, :, :, None]
        return [rolls, join_rhythm(gates, rhythm[:, 1:, :, -2].sigmoid(), plays), chroma_of(rolls)]


class Critic(nn.Module):
    def __init__(self, channels: Sequence[int], kernels: Sequence[int]) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            nn.Linear(inputs * kernel, outputs)
            for (inputs, outputs), kernel in zip(pairwise(channels), kernels, strict=True)
        )
        self.score = nn.Linear(128, 1)

    def forward(self, rows: Tensor) -> Tensor:
        for layer in self.layers:
            rows = nn.functional.leaky_relu_(layer(rows.view(-1, layer.in_features)), 0.2)
        scores: Tensor = self.score(rows)
        return scores


def critic_loss(critic: nn.Module, real: Tensor, fake: Tensor) -> Tensor:
    mixed = fake.flatten(1).lerp(real.flatten(1), torch.rand(BATCH, 1)).requires_grad_()
    (slope,) = torch.autograd.grad(critic(mixed).sum(), mixed, create_graph=True)
    loss: Tensor = 10 * (slope.norm(dim=1) - 1).square().mean() - critic(real).mean() + critic(fake).mean()
    return loss


class Game:
    def __init__(self) -> None:
        self.generator = Generator()
        self.critics = nn.ModuleList(
            [
                Critic((TRACKS * STEPS * 12, 32, 96, 128, 128, 128), (1, 7, 4, 4, 4)),
                Critic((TRACKS * (STEPS + 2), 64, 128, 128, 128), (1, 4, 4, 4)),
                Critic((TRACKS * 12, 64, 128, 128), (1, 4, 4)),
            ]
        )
        self.real = torch.empty(BATCH, TIMES, OCTAVES, TRACKS, STEPS, 12).bernoulli_(0.015)
        self.optimisers = {
            network: torch.optim.Adam(network.parameters(), betas=(0.5, 0.9), fused=True)
            for network in (self.generator, self.critics)
        }

    def minimise(self, network: nn.Module, losses: Iterable[Tensor]) -> None:
        network.zero_grad()
        torch.autograd.backward(torch.stack(list(losses)).sum(), inputs=list(network.parameters()))
        self.optimisers[network].step()

    def step(self) -> None:
        for is_last in (False, True):
            with torch.set_grad_enabled(is_last):
                fake = self.generator(BATCH)
            self.minimise(self.critics, map(critic_loss, self.critics, views_of(self.real), map(Tensor.detach, fake)))
        judged = zip((1, 1, 0.5), self.critics, fake, strict=True)
        self.minimise(self.generator, (-weight * critic(view).mean() for weight, critic, view in judged))

    def sample(self, phrases: int) -> tuple[Tensor, Tensor]:
        with torch.inference_mode():
            pitches, rhythm = self.generator.logits(phrases)
            return pitches > 0, rhythm[..., :STEPS].minimum(bar_means(rhythm[..., -1:])) > 0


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
