"""What the networks in PyTorch have in common."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

import torch
from torch import Tensor, nn

Tensors = dict[str, Tensor]
Batch = TypeVar("Batch")
LENGTH = 256


class Network(nn.Module, Generic[Batch]):
    """It is handed its cues ready-made and its batches padded, so only Rostrum pays for those."""

    def matrices(self) -> list[Tensor]:
        """The weights that go by Muon."""
        raise NotImplementedError

    def prepare(self, examples: list[Tensor]) -> Batch:
        """Each example has a row for each position: the cues, the echo, the target."""
        raise NotImplementedError

    def losses(self, batch: Batch, progress: float) -> tuple[Tensor, Tensor]:
        """The loss to minimise, and the summed NLL."""
        raise NotImplementedError

    def sampler(self, pieces: int, compiled: bool) -> Callable[[], None]:
        """A function that samples `LENGTH` tokens of so many pieces."""
        raise NotImplementedError


def for_training(function: Callable[..., Any], compiled: bool) -> Callable[..., Any]:
    """The compiler's own random numbers are slow on a CPU, so dropout keeps ATen's."""
    return torch.compile(function, options={"fallback_random": True}) if compiled else function


def for_sampling(step: Callable[..., Any], compiled: bool) -> Callable[..., Any]:
    return torch.compile(step, dynamic=False) if compiled else step


def draw(logits: Tensor) -> Tensor:
    """Inverting the cumulative odds is several times faster than torch.multinomial."""
    odds = logits.float().softmax(1).cumsum(1)
    return torch.searchsorted(odds, torch.rand(len(odds), 1) * odds[:, -1:])[:, 0]
