"""The small Music Transformer in PyTorch, started from the weights that `time_networks` stores."""

from collections.abc import Callable
from typing import Any

import torch
from shared import LENGTH, Network, Tensors, draw, for_sampling, for_training
from torch import Tensor, nn
from torch.nn import functional as F

Cache = list[tuple[Tensor, Tensor]]


class Transformer(Network[tuple[Tensor, Tensor, int]]):
    def __init__(self, stored: Tensors, job: dict[str, Any], compiled: bool) -> None:
        super().__init__()
        self.weights = nn.ParameterDict({name: each.clone() for name, each in stored.items() if "/" not in name})
        self.rates = job["dropout"]
        self.vocabulary = job["vocabulary"]
        self.layers, self.block = job["architecture"]["layers"], job["architecture"]["block"]
        self.heads, distances, self.size = stored["layer0_distances"].shape
        assert distances == 2 * self.block
        self.one_position = stored["valid/0/0000"][100]
        self.total_nll = for_training(self.nll_of_blocks, compiled)

    def matrices(self) -> list[Tensor]:
        return [weight for name, weight in self.weights.items() if name.startswith("layer") and weight.dim() == 2]

    def linear(self, x: Tensor, name: str) -> Tensor:
        return F.linear(x, self.weights[f"{name}_weight"], self.weights[f"{name}_bias"])

    def norm(self, x: Tensor, name: str) -> Tensor:
        gain = self.weights[f"{name}_gain"]
        return F.layer_norm(x, gain.shape, gain, self.weights[f"{name}_bias"])

    def drop(self, x: Tensor, place: str) -> Tensor:
        return F.dropout(x, self.rates[place]) if self.training else x

    def embed(self, symbols: Tensor) -> Tensor:
        bags = symbols.flatten(0, -2)
        kept = self.drop(torch.ones(bags.shape), "cues") if self.training else None
        sums = F.embedding_bag(bags, self.weights["embedding"], mode="sum", per_sample_weights=kept)
        return self.drop(sums.unflatten(0, symbols.shape[:-1]), "residual")

    def project(self, x: Tensor, layer: int) -> Tensor:
        projected = self.linear(self.norm(x, f"layer{layer}_attention_norm"), f"layer{layer}_project")
        return projected.view(*x.shape[:-1], 3, self.heads, self.size)

    def finish_layer(self, x: Tensor, mixed: Tensor, layer: int) -> Tensor:
        name = f"layer{layer}"
        x = x + self.drop(self.linear(mixed, f"{name}_merge"), "residual")
        hidden = self.linear(self.norm(x, f"{name}_feed_norm"), f"{name}_expand").relu_()
        return x + self.drop(self.linear(hidden, f"{name}_contract"), "residual")

    def logits(self, x: Tensor, echoes: Tensor) -> Tensor:
        outputs = self.linear(self.norm(x, "final_norm"), "output").float()
        gate = outputs[..., self.vocabulary : self.vocabulary + 1] * (echoes >= 0)
        return outputs[..., : self.vocabulary].scatter_add(-1, echoes.clamp(min=0), gate)

    def attend(self, projected: Tensor, table: Tensor, mask: Tensor) -> Tensor:
        """Both skews at once, as one strided view of the logits by distance."""
        block = self.block
        queries, keys, values = projected.permute(2, 3, 0, 1, 4)
        queries = (queries * self.size**-0.5).contiguous()

        def with_previous(x: Tensor) -> Tensor:
            return torch.cat([x.roll(1, 1), x], 2)

        by_distance = queries.flatten(1, 2) @ F.pad(table, (0, 0, 0, 1)).mT
        flat = by_distance.view(*queries.shape[:2], -1)
        skewed = flat[..., block - 1 : -1].unflatten(-1, (block, 2 * block))
        logits = (queries @ with_previous(keys).mT).add_(skewed).add_(mask)
        weights = self.drop(logits.softmax(-1), "attention")
        return (weights @ with_previous(values)).permute(1, 2, 0, 3).flatten(2)

    def prepare(self, examples: list[Tensor]) -> tuple[Tensor, Tensor, int]:
        """The examples' blocks end to end, so that only the last of each is padded, and their masks."""
        block = self.block
        cut = [F.pad(rows, (0, 0, 0, -len(rows) % block), value=-1).unflatten(0, (-1, block)) for rows in examples]
        masks = [torch.full((len(blocks), block, 2 * block), -torch.inf).triu(block + 1) for blocks in cut]
        for mask in masks:
            mask[0, :, :block] = -torch.inf
        batch = torch.cat(cut), torch.cat(masks)
        for part in batch:
            torch._dynamo.maybe_mark_dynamic(part, 0)
        return *batch, sum(map(len, examples))

    def nll_of_blocks(self, blocks: Tensor, mask: Tensor) -> Tensor:
        x = self.embed(blocks[..., :-2].clamp(min=0))
        for layer in range(self.layers):
            table = self.weights[f"layer{layer}_distances"]
            x = self.finish_layer(x, self.attend(self.project(x, layer), table, mask), layer)
        logits = self.logits(x, blocks[..., -2:-1]).flatten(0, 1)
        return F.cross_entropy(logits, blocks[..., -1].flatten(), ignore_index=-1, reduction="sum")

    def losses(self, batch: tuple[Tensor, Tensor, int], progress: float) -> tuple[Tensor, Tensor]:
        nll = self.total_nll(batch[0], batch[1])
        return nll / batch[2], nll

    def step(self, symbols: Tensor, echoes: Tensor, caches: Cache, slot: int | Tensor) -> Tensor:
        """The compiler wants fixed shapes, so with the slot as a tensor all are read, and masked."""
        x = self.embed(symbols)
        for layer, (keys, values) in enumerate(caches):
            queries, key, value = self.project(x, layer).permute(1, 2, 0, 3)
            queries = queries * self.size**-0.5
            table = self.weights[f"layer{layer}_distances"]
            if isinstance(slot, int):
                # With the keys transposed, plain products beat the fused attention operator here.
                keys[..., slot], values[:, :, slot] = key, value
                logits = queries.unsqueeze(2) @ keys[..., : slot + 1]
                logits += (queries @ table[:, -slot - 1 :].mT).unsqueeze(2)
                mixed = logits.softmax(-1) @ values[:, :, : slot + 1]
            else:
                keys[..., slot], values[:, :, slot] = key.unsqueeze(3), value.unsqueeze(2)
                back = slot - torch.arange(2 * self.block)
                relative = (queries @ table.mT)[..., 2 * self.block - 1 - back.clamp(min=0)]
                logits = (queries.unsqueeze(3) * keys).sum(2) + relative.masked_fill(back < 0, -torch.inf)
                mixed = (logits.softmax(-1).unsqueeze(3) * values).sum(2)
            x = self.finish_layer(x, mixed.transpose(0, 1).reshape(x.shape), layer)
        return draw(self.logits(x, echoes))

    def sampler(self, pieces: int, compiled: bool) -> Callable[[], None]:
        block = self.block
        cues = self.one_position.repeat(pieces, 1)
        symbols, echoes = cues[:, :-2].clamp(min=0), cues[:, -2:-1].contiguous()
        zeros = self.weights["embedding"].new_zeros
        caches = [
            (zeros(self.heads, pieces, self.size, 2 * block), zeros(self.heads, pieces, 2 * block, self.size))
            for _ in range(self.layers)
        ]
        slots = [torch.tensor([slot]) if compiled else slot for slot in range(2 * block)]
        step = for_sampling(self.step, compiled)

        def sample() -> None:
            for position in range(LENGTH):
                slot = min(position, block + position % block)
                if position > block and slot == block:
                    for keys, values in caches:
                        keys[..., :block], values[:, :, :block] = keys[..., block:], values[:, :, block:]
                symbols[:, 0] = step(symbols, echoes, caches, slots[slot])

        return sample
