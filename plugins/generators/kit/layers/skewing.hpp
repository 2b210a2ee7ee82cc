#pragma once

#include "kit/torch.hpp"

#include <cstdint>

/// Relative attention in plain ATen (Huang et al., 2019). Tables of distances are [heads,
/// distances, size], farthest first; queries, keys and values are [batch, heads, positions, size].
namespace rostrum::generators {

/// The rows for distances `count` - 1 down to 0. Those beyond the table are zero.
torch::Tensor nearest_distances(const torch::Tensor& table, std::int64_t count);

/// From [..., N, N] logits of each query for distances N - 1 to 0, those for the keys of its own
/// block. Entries above the diagonal are junk.
torch::Tensor skew_own_block(const torch::Tensor& by_distance);

/// From [..., N, 2N - 1] logits of each query for distances 2N - 1 to 1, those for the N keys of
/// the block before.
torch::Tensor skew_previous_block(const torch::Tensor& by_distance);

struct HeadTensors {
    torch::Tensor queries; ///< Already scaled
    torch::Tensor keys;
    torch::Tensor values;
    torch::Tensor distances; ///< Undefined for plain attention
};

/// Each position attends to its own block up to itself, and to the whole block before.
torch::Tensor attend_in_blocks(const HeadTensors& heads, std::int64_t block, double dropout);

/// One query attends to all keys, the last of which is its own.
torch::Tensor attend_from_last(const HeadTensors& heads);

} // namespace rostrum::generators
