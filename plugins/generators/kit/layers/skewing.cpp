#include "kit/layers/skewing.hpp"

#include <algorithm>
#include <limits>

namespace rostrum::generators {
namespace {

constexpr float unseen = -std::numeric_limits<float>::infinity();

/// [batch, heads, positions, size] as [batch, blocks, heads, block, size], padded with zeros.
torch::Tensor in_blocks(const torch::Tensor& x, std::int64_t block) {
    const std::int64_t padding = (block - (x.size(2) % block)) % block;
    return torch::constant_pad_nd(x, {0, 0, 0, padding}).unflatten(2, {-1, block}).transpose(1, 2);
}

/// Each block's place is taken by the one before it, and the first's by `filling`.
torch::Tensor delayed(const torch::Tensor& blocks, double filling) {
    return torch::constant_pad_nd(blocks, {0, 0, 0, 0, 0, 0, 1, 0}, filling);
}

} // namespace

torch::Tensor nearest_distances(const torch::Tensor& table, std::int64_t count) {
    return torch::constant_pad_nd(table, {0, 0, count - table.size(1), 0});
}

torch::Tensor skew_own_block(const torch::Tensor& by_distance) {
    const std::int64_t block = by_distance.size(-1);
    return torch::constant_pad_nd(by_distance, {1, 0})
        .flatten(-2)
        .unflatten(-1, {block + 1, block})
        .slice(-2, 1);
}

torch::Tensor skew_previous_block(const torch::Tensor& by_distance) {
    const std::int64_t block = by_distance.size(-2);
    const torch::Tensor flat = torch::constant_pad_nd(
        torch::constant_pad_nd(by_distance, {0, 1}).flatten(-2), {0, block - 1});
    return flat.unflatten(-1, {block + 1, (2 * block) - 1})
        .slice(-2, 0, block)
        .slice(-1, block - 1);
}

torch::Tensor attend_in_blocks(const HeadTensors& heads, std::int64_t block, double dropout) {
    const std::int64_t length = heads.queries.size(2);
    block = std::min(block, length);
    const torch::Tensor queries = in_blocks(heads.queries, block);
    const torch::Tensor keys = in_blocks(heads.keys, block);
    torch::Tensor values = in_blocks(heads.values, block);

    torch::Tensor logits = queries.matmul(keys.mT());
    if (heads.distances.defined()) {
        logits =
            logits + skew_own_block(queries.matmul(nearest_distances(heads.distances, block).mT()));
    }
    logits = logits.masked_fill(
        torch::ones({block, block}, queries.options().dtype(torch::kBool)).triu(1), unseen);

    if (length > block) {
        const torch::Tensor later = queries.slice(1, 1);
        torch::Tensor earlier = later.matmul(keys.slice(1, 0, -1).mT());
        if (heads.distances.defined()) {
            const torch::Tensor table =
                nearest_distances(heads.distances, 2 * block).slice(1, 0, -1);
            earlier = earlier + skew_previous_block(later.matmul(table.mT()));
        }
        logits = torch::cat({delayed(earlier, unseen), logits}, -1);
        values = torch::cat({delayed(values.slice(1, 0, -1), 0), values}, -2);
    }
    const torch::Tensor weights = torch::dropout(logits.softmax(-1), dropout, /*train=*/true);
    return weights.matmul(values).transpose(1, 2).flatten(2, 3).slice(2, 0, length);
}

torch::Tensor attend_from_last(const HeadTensors& heads) {
    torch::Tensor logits = heads.queries.matmul(heads.keys.mT());
    if (heads.distances.defined()) {
        logits += torch::einsum(
            "bhqs,hds->bhqd", {heads.queries, nearest_distances(heads.distances, logits.size(-1))});
    }
    return logits.softmax(-1).matmul(heads.values);
}

} // namespace rostrum::generators
