"""The small recurrent networks in PyTorch, started from the weights that `time_networks` stores."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
import torch.nn.functional as F
from shared import LENGTH, Network, Tensors, draw, for_sampling, for_training
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

BAR = 16


@dataclass
class Batch:
    """Padded, time first. Padding has the target -100, which the loss ignores."""

    hot: Tensor
    targets: Tensor
    tokens: int


def several_hot(symbols: Tensor, width: int) -> Tensor:
    return torch.zeros(*symbols.shape[:-1], width + 1).scatter_(-1, symbols + 1, 1.0)[..., 1:].contiguous()


def linear(stored: Tensors, name: str) -> nn.Linear:
    outputs, inputs = stored[f"{name}.weight"].shape
    layer = nn.Linear(inputs, outputs)
    layer.load_state_dict({part: stored[f"{name}.{part}"] for part in ("weight", "bias")})
    return layer


def lstm(stored: Tensors, name: str, suffixes: list[str], dropout: float = 0) -> nn.LSTM:
    """`suffixes` are PyTorch's names for the stored layers and directions."""
    weights: Tensors = {}
    for index, suffix in enumerate(suffixes):
        parts = [stored.get(f"{name}.{part}{index}") for part in ("table", "features", "context")]
        inputs = [part.T if i == 0 else part for i, part in enumerate(parts) if part is not None]
        weights[f"weight_ih_{suffix}"] = torch.cat(inputs, 1)
        weights[f"weight_hh_{suffix}"] = stored[f"{name}.recurrent{index}"]
        weights[f"bias_ih_{suffix}"] = stored[f"{name}.bias{index}"]
        weights[f"bias_hh_{suffix}"] = torch.zeros_like(stored[f"{name}.bias{index}"])
    both_ways = "l0_reverse" in suffixes
    module = nn.LSTM(
        weights["weight_ih_l0"].shape[1],
        weights["weight_hh_l0"].shape[1],
        num_layers=len(suffixes) // (2 if both_ways else 1),
        dropout=dropout,
        bidirectional=both_ways,
    )
    module.load_state_dict(weights)
    for key, parameter in module.named_parameters():
        parameter.requires_grad_(not key.startswith("bias_hh"))
    return module


def hidden_matrices(module: nn.LSTM) -> list[Tensor]:
    named = module.named_parameters()
    return [weight for key, weight in named if "weight_hh" in key or "weight_ih_l1" in key]


def split_state(state: Tensor, hidden: int) -> tuple[Tensor, Tensor]:
    both = state.view(len(state), -1, 2, hidden).permute(2, 1, 0, 3).contiguous()
    return both[0], both[1]


def head_nll(output: Tensor, weight: Tensor, bias: Tensor, targets: Tensor, dropout: float) -> Tensor:
    logits = F.linear(F.dropout(output, dropout), weight, bias)
    return F.cross_entropy(logits.float(), targets, reduction="sum")


def cell(sums: Tensor, before: Tensor) -> tuple[Tensor, Tensor]:
    entry, forget, _, out = sums.sigmoid().chunk(4, 1)
    now = torch.addcmul(forget * before, entry, sums.chunk(4, 1)[2].tanh())
    return out * now.tanh(), now


class Stepper(nn.Module):
    """A look-up and three products a step are faster than stepping nn.LSTM, which would multiply by
    a one-hot vector and reorder its weights at every call."""

    def __init__(self, layers: nn.LSTM, head: nn.Linear, symbols: int) -> None:
        super().__init__()
        weights = dict(layers.named_parameters())
        self.table = nn.Parameter(weights["weight_ih_l0"].T[:symbols].contiguous())
        self.lower, self.between, self.upper = (
            nn.Parameter(weights[f"weight_{name}"].T.contiguous()) for name in ("hh_l0", "ih_l1", "hh_l1")
        )
        self.upper_bias = nn.Parameter(weights["bias_ih_l1"])
        self.head = head

    def forward(self, bias: Tensor, token: Tensor, state: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
        # The last row stands for the second cue, whose choice is spared.
        sums = (bias + self.table[-1]) + self.table[token]
        h0, c0 = cell(torch.addmm(sums, state[0], self.lower), state[1])
        h1, c1 = cell(torch.addmm(self.upper_bias, h0, self.between).addmm_(state[2], self.upper), state[3])
        return draw(self.head(h1)), [h0, c0, h1, c1]


class TokenLstm(Network[Batch]):
    def __init__(self, stored: Tensors, job: dict[str, Any], compiled: bool, prefix: str = "") -> None:
        super().__init__()
        self.dropout = job["dropout"]
        self.lstm = lstm(stored, f"{prefix}lstm", ["l0", "l1"], self.dropout)
        self.head = linear(stored, f"{prefix}head")
        self.symbols = len(stored[f"{prefix}lstm.table0"])
        # The compiler leaves nn.LSTM to oneDNN, so what follows it is all that it can speed up.
        self.head_nll = for_training(head_nll, compiled)

    def matrices(self) -> list[Tensor]:
        return hidden_matrices(self.lstm)

    def prepare(self, examples: list[Tensor]) -> Batch:
        rows = pad_sequence(examples, padding_value=-1)
        targets = rows[..., -1].where(rows[..., -1] >= 0, -100)
        return Batch(several_hot(rows[..., :-2], self.symbols), targets, sum(map(len, examples)))

    def total_nll(self, output: Tensor, targets: Tensor) -> Tensor:
        dropout = self.dropout if self.training else 0
        return self.head_nll(output.flatten(0, 1), self.head.weight, self.head.bias, targets.flatten(), dropout)

    def losses(self, batch: Batch, progress: float) -> tuple[Tensor, Tensor]:
        nll = self.total_nll(self.lstm(batch.hot)[0], batch.targets)
        return nll / batch.tokens, nll

    def writer(self, compiled: bool) -> Callable[[list[Tensor], list[list[Tensor]]], None]:
        """Samples, starting each stretch from its first-layer bias and its state."""
        step = for_sampling(Stepper(self.lstm, self.head, self.symbols), compiled)

        def write(biases: list[Tensor], states: list[list[Tensor]]) -> None:
            token = torch.zeros(len(states[0][0]), dtype=torch.long)
            for bias, first in zip(biases, states, strict=True):
                state = first
                for _ in range(LENGTH // len(states)):
                    token, state = step(bias, token, state)

        return write

    def sampler(self, pieces: int, compiled: bool) -> Callable[[], None]:
        write = self.writer(compiled)
        zeros = [self.head.weight.new_zeros(pieces, self.lstm.hidden_size) for _ in range(4)]
        return lambda: write([self.lstm.get_parameter("bias_ih_l0").clone()], [zeros])


class Vae(Network[tuple[Tensor, Batch]]):
    FREE_NATS = 256 * math.log(2)

    def __init__(self, stored: Tensors, job: dict[str, Any], compiled: bool) -> None:
        super().__init__()
        self.encoder = lstm(stored, "encoder", ["l0", "l0_reverse"])
        self.bar_summary = linear(stored, "bar_summary")
        self.to_mean = linear(stored, "to_mean")
        self.to_deviation = linear(stored, "to_deviation")
        self.to_bar_inputs = linear(stored, "to_bar_inputs")
        self.to_conductor_state = linear(stored, "to_conductor_state")
        self.conductor = lstm(stored, "conductor", ["l0"])
        self.to_decoder_state = linear(stored, "to_decoder_state")
        self.decoder = TokenLstm(stored, job, compiled, "decoder.")

    def matrices(self) -> list[Tensor]:
        return hidden_matrices(self.encoder) + self.decoder.matrices()

    def conduct(self, latents: Tensor) -> tuple[Tensor, Tensor]:
        """Each bar's context and state, [windows, bars, width]."""
        inputs = self.to_bar_inputs(latents).view(len(latents), LENGTH // BAR, -1)
        state = split_state(self.to_conductor_state(latents).tanh(), self.conductor.hidden_size)
        output, _ = self.conductor(inputs.transpose(0, 1), state)
        context = torch.cat([output.transpose(0, 1), inputs], 2)
        return context, self.to_decoder_state(context).tanh()

    def prepare(self, examples: list[Tensor]) -> tuple[Tensor, Batch]:
        """The encoder's windows, and the decoder's bars."""
        tokens = torch.stack(examples)[..., -1]
        places = (self.decoder.head.out_features + torch.arange(LENGTH) % BAR).expand_as(tokens)
        windows = several_hot(torch.stack([tokens.T, places.T], 2), self.decoder.symbols)
        before = F.pad(tokens, (1, -1), value=-1)
        bars = torch.stack([before, places, before, tokens], 2).view(-1, BAR, 4)
        return windows, self.decoder.prepare(list(bars))

    def losses(self, batch: tuple[Tensor, Batch], progress: float) -> tuple[Tensor, Tensor]:
        windows, teacher = batch
        onward, back = self.encoder(windows)[0].chunk(2, 2)
        bars = torch.cat([onward[BAR - 1 :: BAR], back[::BAR]], 2).transpose(0, 1)
        summary = self.bar_summary(bars).flatten(1)
        mean = self.to_mean(summary).float()
        deviation = F.softplus(self.to_deviation(summary).float()) + 1e-6
        kl = ((mean.square() + deviation.square() - 1) / 2 - deviation.log()).sum(1)

        context, state = self.conduct(mean + deviation * torch.randn_like(mean))
        inputs = torch.cat([teacher.hot, context.flatten(0, 1).expand(BAR, -1, -1)], 2)
        first = split_state(state.flatten(0, 1), self.decoder.lstm.hidden_size)
        nll = self.decoder.total_nll(self.decoder.lstm(inputs, first)[0], teacher.targets)
        return nll / len(mean) + min(5 * progress, 1) * (kl - self.FREE_NATS).relu().mean(), nll

    def sampler(self, pieces: int, compiled: bool) -> Callable[[], None]:
        write = self.decoder.writer(compiled)
        weights = dict(self.decoder.lstm.named_parameters())
        from_context = weights["weight_ih_l0"][:, self.decoder.symbols :].contiguous()

        def sample() -> None:
            context, state = self.conduct(torch.randn(pieces, self.to_mean.in_features, dtype=from_context.dtype))
            biases = F.linear(context.transpose(0, 1), from_context, weights["bias_ih_l0"])
            states = [[part.contiguous() for part in bar.chunk(4, 1)] for bar in state.unbind(1)]
            write(list(biases), states)

        return sample
