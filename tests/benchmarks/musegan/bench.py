"""Time MuseGAN's default network beside the same one in PyTorch.

    python bench.py BUILD_DIR DATA_DIR [MODEL]

A step is two updates of the critics and one of the generator, on 32 phrases. Both sides write the
convolutions as matrix products. PyTorch stops at binary pitches and gates, while Rostrum goes on to
notes. Rostrum passes over silence, so it is timed with a model that was trained on `band`: the one
given, or one of 1,000 steps.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path

import torch
from torch import Tensor, nn

sys.path.insert(0, str(Path(__file__).parents[1]))
from beside_pytorch import best_seconds, compare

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
    used = rolls.amax(1).amax(3).transpose(1, 2).flatten(2)
    within = used.cummax(2).values * used.flip(2).cummax(2).values.flip(2)
    compass = within.unflatten(2, (OCTAVES, 12)).transpose(1, 2).contiguous()
    return [rolls, join_rhythm(gates, holds, bar_means(gates.sum(3)).sign()), chroma_of(rolls), compass]


def blend(now: Tensor, before: Tensor, share: Tensor) -> Tensor:
    return now.lerp(before, share) if now.requires_grad else now.lerp_(before, share)


def hold(pitches: Tensor, rhythm: Tensor) -> Tensor:
    shares = rhythm[:, :, None, :, -2].sigmoid().repeat_interleave(12, 3).unbind(1)
    times = list(pitches.view(len(rhythm), TIMES, OCTAVES, -1).unbind(1))
    for time in range(1, TIMES):
        times[time] = blend(times[time], times[time - 1], shares[time])
    return (torch.stack(times, 1) if pitches.requires_grad else pitches).view(-1, TIMES, OCTAVES, TRACKS, 1, 12)


def perform(pitches: Tensor, rhythm: Tensor, compass_logits: Tensor) -> list[Tensor]:
    plays = round_through(bar_means(rhythm[..., -1]).sigmoid())
    gates = plays[..., None] * round_through(rhythm[..., :STEPS].sigmoid())
    compass = round_through(compass_logits.sigmoid())
    rolls = round_through(pitches.sigmoid()) * compass[:, None, :, :, None] * gates[:, :, None, :, :, None]
    holds = rhythm[:, 1:, :, -2].sigmoid()
    return [rolls, join_rhythm(gates, holds, plays), chroma_of(rolls), compass * plays.amax(1)[:, None, :, None]]


class Generator(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.temporal = nn.ModuleList(
            nn.Sequential(Stage(LATENT, 64, 2), Stage(64, LATENT, 2)) for _ in range(TRACKS + 1)
        )
        self.bars = nn.ModuleList(bar_generator((128, 128, 96, 48, 16), (1, 4, 4, 7), 12) for _ in range(TRACKS))
        self.rhythms = nn.ModuleList(bar_generator((128, 128, 64, 32), (1, 4, 4), STEPS + 2) for _ in range(TRACKS))
        self.compasses = nn.ModuleList(bar_generator((128, 64), (1,), 12 * OCTAVES) for _ in range(TRACKS))

    def compile_parts(self) -> None:
        """Like parts share one graph. The 63 blends of `hold` would take minutes to compile."""
        for network in (*self.temporal, *self.bars, *self.rhythms, *self.compasses):
            network.forward = torch.compile(network.forward, dynamic=False)

    def forward(self, phrases: int) -> tuple[Tensor, Tensor, Tensor]:
        latents = torch.randn(TRACKS + 1, 2, phrases, LATENT, dtype=next(self.parameters()).dtype)
        shared, *private = (
            torch.cat([constant.repeat_interleave(4, 0), temporal(changing)], 1)
            for temporal, (constant, changing) in zip(self.temporal, latents, strict=True)
        )
        rows = [torch.cat([shared, own], 1) for own in private]
        pitches, rhythm, compass = (
            torch.cat([network(own) for network, own in zip(networks, rows, strict=True)], 1)
            for networks in (self.bars, self.rhythms, self.compasses)
        )
        rhythm = rhythm.view(phrases, TIMES, TRACKS, STEPS + 2)
        compass = compass.view(phrases, 4, TRACKS, OCTAVES, 12).mean(1).transpose(1, 2).contiguous()
        return hold(pitches, rhythm), rhythm, compass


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


def make_critics() -> nn.ModuleList:
    return nn.ModuleList(
        [
            Critic((TRACKS * STEPS * 12, 32, 96, 128, 128, 128), (1, 7, 4, 4, 4)),
            Critic((TRACKS * (STEPS + 2), 64, 128, 128, 128), (1, 4, 4, 4)),
            Critic((TRACKS * 12, 64, 128, 128), (1, 4, 4)),
            Critic((TRACKS * 12, 64, 128), (1, 7)),
        ]
    )


def critic_loss(critic: Callable[[Tensor], Tensor], real: Tensor, fake: Tensor) -> Tensor:
    """The compiler takes second derivatives only through `torch.func`."""
    mixed = fake.flatten(1).lerp(real.flatten(1), torch.rand(BATCH, 1, dtype=real.dtype))
    slope = torch.func.grad(lambda view: critic(view).sum())(mixed)
    loss: Tensor = 10 * (slope.norm(dim=1) - 1).square().mean() - critic(real).mean() + critic(fake).mean()
    return loss


def train(bf16: bool, compiled: bool) -> float:
    generator, critics = Generator(), make_critics()
    adams = {each: torch.optim.Adam(each.parameters(), betas=(0.5, 0.9), fused=True) for each in (generator, critics)}
    real = torch.empty(BATCH, TIMES, OCTAVES, TRACKS, STEPS, 12).bernoulli_(0.015)
    real = real.bfloat16() if bf16 else real
    if compiled:
        generator.compile_parts()
    views, music, loss_of = (
        torch.compile(part, dynamic=False, disable=not compiled) for part in (views_of, perform, critic_loss)
    )

    def minimise(network: Generator | nn.ModuleList, losses: Iterable[Tensor]) -> None:
        network.zero_grad()
        torch.autograd.backward(torch.stack(list(losses)).sum(), inputs=list(network.parameters()))
        adams[network].step()

    def step() -> None:
        with torch.autocast("cpu", enabled=bf16, cache_enabled=False):
            for is_last in (False, True):
                with torch.set_grad_enabled(is_last):
                    fake = music(*generator(BATCH))
                seen = [view.to(real.dtype) for view in views(real)]
                minimise(critics, map(loss_of, critics, seen, (view.detach().to(real.dtype) for view in fake)))
            judged = zip((1, 1, 0.5, 1), critics, fake, strict=True)
            minimise(generator, (-weight * critic(view).mean() for weight, critic, view in judged))

    return best_seconds(step, 6)


def sample(phrases: int, bf16: bool, compiled: bool) -> float:
    generator = Generator().eval().to(torch.bfloat16 if bf16 else torch.float32)
    if compiled:
        generator.compile_parts()

    def write() -> tuple[Tensor, Tensor]:
        pitches, rhythm, compass = generator(phrases)
        gates = rhythm[..., :STEPS].minimum(bar_means(rhythm[..., -1:]))
        return pitches.minimum(compass[:, None, :, :, None]) > 0, gates > 0

    with torch.no_grad():
        return best_seconds(write, 12) / phrases


def main() -> None:
    build = Path(sys.argv[1])
    torch._dynamo.config.recompile_limit = 64
    with tempfile.TemporaryDirectory() as folder:
        if len(sys.argv) < 4:
            sys.argv.append(f"{folder}/model")
            arguments = ["train", "musegan", f"{sys.argv[2]}/band", "--set", "steps=1000", "--out", sys.argv[3]]
            subprocess.run([build / "bin" / "rostrum", *arguments], check=True, capture_output=True)
        compare(
            "MuseGAN",
            [build / "benchmarks" / "time_musegan", Path(sys.argv[3])],
            sum(each.numel() for network in (Generator(), make_critics()) for each in network.parameters()),
            {"Training step": train, "One phrase": partial(sample, 1), "A phrase of many": partial(sample, 64)},
        )


if __name__ == "__main__":
    main()
