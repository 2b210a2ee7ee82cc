"""The small recurrent networks in PyTorch, started from the weights that `time_rnns` stores."""

import math
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

Tensors = dict[str, Tensor]
State = list[tuple[Tensor, Tensor]]
BAR = 16
LENGTH = 256


@dataclass
class Batch:
    """Padded, time first. Padding has the target -100, which the loss ignores."""

    symbols: Tensor
    targets: Tensor
    tokens: int


def several_hot(symbols: Tensor, width: int) -> Tensor:
    return torch.zeros(*symbols.shape[:-1], width + 1).scatter_(-1, symbols + 1, 1.0)[..., 1:]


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


class TokenLstm(nn.Module):
    def __init__(self, stored: Tensors, dropout: float, prefix: str = "") -> None:
        super().__init__()
        self.lstm = lstm(stored, f"{prefix}lstm", ["l0", "l1"], dropout)
        self.head = linear(stored, f"{prefix}head")
        self.dropout = nn.Dropout(dropout)
        self.symbols = len(stored[f"{prefix}lstm.table0"])

    def matrices(self) -> list[Tensor]:
        return hidden_matrices(self.lstm)

    def total_nll(self, output: Tensor, targets: Tensor) -> Tensor:
        logits = self.head(self.dropout(output)).flatten(0, 1)
        return F.cross_entropy(logits.float(), targets.flatten(), reduction="sum")

    def losses(self, batch: Batch, progress: float) -> tuple[Tensor, Tensor]:
        """The loss to minimise, and the summed NLL."""
        output, _ = self.lstm(several_hot(batch.symbols, self.symbols))
        nll = self.total_nll(output, batch.targets)
        return nll / batch.tokens, nll

    def write(self, biases: list[Tensor], states: list[State]) -> Tensor:
        """Samples, starting each stretch from its first-layer bias and its state.

        A look-up and three products a step are faster than stepping nn.LSTM, which would multiply
        by a one-hot vector and reorder its weights at every call.
        """
        weights = dict(self.lstm.named_parameters())
        table = weights["weight_ih_l0"].T[: self.symbols].contiguous()
        # Stands for the second symbol: the same look-up, spared the work of choosing it.
        places = table[self.head.out_features :][:BAR]
        lower, upper = weights["weight_hh_l0"].T.contiguous(), weights["weight_hh_l1"].T.contiguous()
        between = weights["weight_ih_l1"].T.contiguous()
        tokens: list[Tensor] = []
        for bias, ((h0, c0), (h1, c1)) in zip(biases, states, strict=True):
            for step in range(LENGTH // len(states)):
                sums = bias + table[tokens[-1]] if tokens else bias
                sums = sums + places[step % BAR] if len(places) else sums
                h0, c0 = cell(torch.addmm(sums, h0, lower), c0)
                h1, c1 = cell(torch.addmm(weights["bias_ih_l1"], h0, between).addmm_(h1, upper), c1)
                # Inverting the cumulative odds is several times faster than torch.multinomial.
                odds = self.head(h1).float().softmax(1).cumsum(1)
                drawn = torch.searchsorted(odds, torch.rand(len(odds), 1) * odds[:, -1:])
                tokens.append(drawn[:, 0])
        return torch.stack(tokens)

    def sample(self, pieces: int) -> Tensor:
        zero = self.head.weight.new_zeros(pieces, self.lstm.hidden_size)
        return self.write([self.lstm.get_parameter("bias_ih_l0")], [[(zero, zero)] * 2])


def cell(sums: Tensor, before: Tensor) -> tuple[Tensor, Tensor]:
    entry, forget, _, out = sums.sigmoid().chunk(4, 1)
    now = torch.addcmul(forget * before, entry, sums.chunk(4, 1)[2].tanh())
    return out * now.tanh(), now


class Vae(nn.Module):
    FREE_NATS = 256 * math.log(2)

    def __init__(self, stored: Tensors, dropout: float) -> None:
        super().__init__()
        self.encoder = lstm(stored, "encoder", ["l0", "l0_reverse"])
        self.bar_summary = linear(stored, "bar_summary")
        self.to_mean = linear(stored, "to_mean")
        self.to_deviation = linear(stored, "to_deviation")
        self.to_bar_inputs = linear(stored, "to_bar_inputs")
        self.to_conductor_state = linear(stored, "to_conductor_state")
        self.conductor = lstm(stored, "conductor", ["l0"])
        self.to_decoder_state = linear(stored, "to_decoder_state")
        self.decoder = TokenLstm(stored, dropout, "decoder.")

    def matrices(self) -> list[Tensor]:
        return hidden_matrices(self.encoder) + self.decoder.matrices()

    def conduct(self, latents: Tensor) -> tuple[Tensor, Tensor]:
        """Each bar's context and state, [windows, bars, width]."""
        inputs = self.to_bar_inputs(latents).view(len(latents), LENGTH // BAR, -1)
        state = split_state(self.to_conductor_state(latents).tanh(), self.conductor.hidden_size)
        output, _ = self.conductor(inputs.transpose(0, 1), state)
        context = torch.cat([output.transpose(0, 1), inputs], 2)
        return context, self.to_decoder_state(context).tanh()

    def losses(self, batch: Batch, progress: float) -> tuple[Tensor, Tensor]:
        """The batch's sequences are bars. Returns the loss to minimise, and the summed NLL."""
        count = batch.tokens // LENGTH
        steps = torch.stack([batch.targets, batch.symbols[..., 1]], 2)
        windows = steps.transpose(0, 1).reshape(count, LENGTH, 2).transpose(0, 1)
        onward, back = self.encoder(several_hot(windows, self.decoder.symbols))[0].chunk(2, 2)
        bars = torch.cat([onward[BAR - 1 :: BAR], back[::BAR]], 2).transpose(0, 1)
        summary = self.bar_summary(bars).flatten(1)
        mean = self.to_mean(summary).float()
        deviation = F.softplus(self.to_deviation(summary).float()) + 1e-6
        kl = ((mean.square() + deviation.square() - 1) / 2 - deviation.log()).sum(1)

        context, state = self.conduct(mean + deviation * torch.randn_like(mean))
        hot = several_hot(batch.symbols, self.decoder.symbols)
        inputs = torch.cat([hot, context.flatten(0, 1).expand(BAR, -1, -1)], 2)
        first = split_state(state.flatten(0, 1), self.decoder.lstm.hidden_size)
        nll = self.decoder.total_nll(self.decoder.lstm(inputs, first)[0], batch.targets)
        return nll / count + min(5 * progress, 1) * (kl - self.FREE_NATS).relu().mean(), nll

    def sample(self, pieces: int) -> Tensor:
        weight = self.to_mean.weight
        context, state = self.conduct(torch.randn(pieces, len(weight), dtype=weight.dtype))
        weights = dict(self.decoder.lstm.named_parameters())
        from_context = weights["weight_ih_l0"][:, self.decoder.symbols :]
        biases = F.linear(context, from_context, weights["bias_ih_l0"])
        states = [split_state(bar, self.decoder.lstm.hidden_size) for bar in state.unbind(1)]
        layers = [list(zip(hidden, cells, strict=True)) for hidden, cells in states]
        return self.decoder.write(list(biases.unbind(1)), layers)
