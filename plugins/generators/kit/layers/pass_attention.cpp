#include "kit/kernels/attention.hpp"
#include "kit/layers/operation.hpp"
#include "kit/layers/skewing.hpp"

#include <algorithm>
#include <cmath>

namespace rostrum::generators {
namespace {

/// The sizes of the layer's heads, with no distances laid out yet.
Heads heads_of(const Attention& layer, const torch::Tensor& qkv) {
    return {.count = static_cast<std::size_t>(layer.heads),
            .key_size = static_cast<std::size_t>(layer.key_width / layer.heads),
            .value_size =
                static_cast<std::size_t>((qkv.size(1) - (2 * layer.key_width)) / layer.heads),
            .block = static_cast<std::size_t>(layer.block),
            .distances = layer.distances.defined() ? extent(layer.distances, 1) : 0};
}

void check_heads(const Attention& layer, const torch::Tensor& qkv) {
    constexpr auto tile = static_cast<std::int64_t>(attention_tile);
    const std::int64_t width = qkv.size(1) - (2 * layer.key_width);
    TORCH_CHECK(layer.heads > 0 && layer.key_width > 0 && width > 0 &&
                    layer.key_width % layer.heads == 0 && width % layer.heads == 0,
                "attend: ", qkv.size(1), " columns are not queries and keys of ", layer.key_width,
                " and values, for ", layer.heads, " heads");
    TORCH_CHECK(layer.block > 0 && layer.block % tile == 0, "attend: the block is ", layer.block,
                ", but must be a multiple of ", tile);
    const torch::Tensor& table = layer.distances;
    TORCH_CHECK(!table.defined() ||
                    (table.dim() == 3 && table.size(0) == layer.heads &&
                     table.size(1) % tile == 0 && table.size(2) == layer.key_width / layer.heads),
                "attend: the distances are ", table.sizes(), ", not [heads, a multiple of ", tile,
                ", key size]");
}

/// Calls `visit` with each sequence's first row and its part of the call.
template <class Visit>
void each_sequence(const Heads& heads, std::span<const std::int64_t> lengths,
                   const torch::Tensor& qkv, const torch::Tensor& weights, Dropping dropping,
                   const Visit& visit) {
    auto* const saved = weights.defined() ? static_cast<Fp16*>(weights.data_ptr()) : nullptr;
    for (std::size_t i = 0, row = 0, weight = 0; i < lengths.size(); ++i) {
        const auto length = static_cast<std::size_t>(lengths[i]);
        visit(row,
              AttentionRows{numbers_of(qkv) + (row * extent(qkv, 1)), length, dropping.from(weight),
                            saved != nullptr ? saved + weight : nullptr});
        row += length;
        weight += heads.weights_in(length);
    }
}

} // namespace

torch::Tensor Pass::attend(const torch::Tensor& qkv, const Attention& layer, double dropout) {
    check_rows(qkv, "attend");
    check_heads(layer, qkv);
    const double rate = seed_ ? dropout : 0;
    TORCH_CHECK(rate >= 0 && rate < 1, "dropout must be at least 0 and below 1, but is ", rate);
    return use_kernels(qkv) ? attend_by_kernel(as_floats(qkv), layer, static_cast<float>(rate))
                            : attend_by_aten(qkv, layer, rate);
}

torch::Tensor Pass::attend_by_kernel(const torch::Tensor& qkv, const Attention& layer,
                                     float dropout) {
    const torch::Tensor table =
        layer.distances.defined() ? as_floats(layer.distances) : layer.distances;
    const auto heads = Layouts::of(layouts_, table, (qkv.size(1) << 32) + layer.block, [&] {
        Heads made = heads_of(layer, qkv);
        made.pack(numbers_of(table));
        return made;
    });
    const std::size_t width = heads->count * heads->value_size;
    torch::Tensor mixed = blank(rows_, static_cast<std::int64_t>(width));
    if (is_stepping()) {
        const std::size_t slots =
            std::min(2 * heads->block, hwy::RoundUpTo(longest_, attention_tile));
        torch::Tensor& caches = memory();
        if (!caches.defined()) {
            caches = torch::empty({rows_, static_cast<std::int64_t>(heads->cache_size(slots))},
                                  torch::kHalf);
        }
        attend_step(*heads,
                    {numbers_of(qkv), extent(qkv, 0), position_, slots,
                     static_cast<Fp16*>(caches.data_ptr())},
                    numbers_of(mixed));
        return mixed;
    }

    std::size_t count = 0;
    for (const std::int64_t length : batch_.lengths)
        count += heads->weights_in(static_cast<std::size_t>(length));
    const torch::Tensor weights = is_recording()
                                      ? torch::empty(static_cast<std::int64_t>(count), torch::kHalf)
                                      : torch::Tensor();
    const Dropping dropping{dropout, next_seed()};
    each_sequence(*heads, batch_.lengths, qkv, weights, dropping,
                  [&](std::size_t row, const AttentionRows& rows) {
                      attend_rows(*heads, rows, numbers_of(mixed) + (row * width));
                  });
    if (!is_recording()) return mixed;

    const auto way_back = [=, lengths = batch_.lengths](const torch::Tensor& d_mixed,
                                                        const Tensors& saved) {
        Tensors found{torch::empty(saved[0].sizes()),
                      saved[2].defined() ? torch::zeros(saved[2].sizes()) : torch::Tensor()};
        each_sequence(*heads, lengths, saved[0], saved[1], dropping,
                      [&](std::size_t row, const AttentionRows& rows) {
                          attend_rows_back(*heads, rows, numbers_of(d_mixed) + (row * width),
                                           numbers_of(found[0]) + (row * extent(found[0], 1)),
                                           numbers_of(found[1]));
                      });
        return found;
    };
    return record(mixed, {qkv, table}, {qkv, weights, table}, way_back);
}

torch::Tensor Pass::attend_by_aten(const torch::Tensor& qkv, const Attention& layer,
                                   double dropout) {
    const Heads sizes = heads_of(layer, qkv);
    // From [sequences, positions, columns] to [sequences, heads, positions, size]
    const auto by_head = [&](const torch::Tensor& padded) {
        Tensors parts = padded.tensor_split({layer.key_width, 2 * layer.key_width}, 2);
        for (torch::Tensor& part : parts)
            part = part.unflatten(2, {layer.heads, -1}).transpose(1, 2);
        return HeadTensors{parts[0] / std::sqrt(static_cast<double>(sizes.key_size)), parts[1],
                           parts[2], layer.distances};
    };
    if (is_stepping()) {
        const auto slot = static_cast<std::int64_t>(position_ - sizes.first_visible(position_));
        HeadTensors heads = by_head(qkv.unsqueeze(1));
        for (torch::Tensor* latest : {&heads.keys, &heads.values}) {
            torch::Tensor& cache = memory();
            if (!cache.defined()) {
                const auto slots = static_cast<std::int64_t>(std::min(2 * sizes.block, longest_));
                cache = latest->new_empty({rows_, layer.heads, slots, latest->size(3)});
            }
            if (position_ > sizes.block && slot == layer.block)
                cache.narrow(2, 0, slot).copy_(cache.narrow(2, slot, slot));
            cache.narrow(2, slot, 1).copy_(*latest);
            *latest = cache.narrow(2, 0, slot + 1);
        }
        return attend_from_last(heads).flatten(1);
    }
    // Padding follows the rows, so it cannot reach them.
    const std::int64_t steps = std::ranges::max(batch_.lengths);
    const torch::Tensor places = padded_places(batch_.lengths, steps, 1, false, qkv.device());
    const torch::Tensor padded =
        qkv.new_zeros({std::ssize(batch_.lengths) * steps, qkv.size(1)}).index_copy(0, places, qkv);
    return attend_in_blocks(by_head(padded.unflatten(0, {-1, steps})), layer.block, dropout)
        .transpose(1, 2)
        .flatten(2)
        .flatten(0, 1)
        .index_select(0, places);
}

} // namespace rostrum::generators
