#pragma once

#include "music_transformer/cpu/weights.hpp"

#include <memory>

namespace rostrum::generators::transformer {

/// Decodes `rows` sequences of at most `length` tokens on the calling thread. A row's logits do not
/// depend on the other rows. The weights must outlive it.
std::unique_ptr<CachedNetwork> cached_on_kernels(const Weights& weights, std::size_t rows,
                                                 std::size_t length);

} // namespace rostrum::generators::transformer
