#pragma once

#include "kit/kernels/matrix.hpp"
#include "musegan/generator.hpp"

#include <span>

namespace rostrum::generators::musegan {

/// Rows of numbers, end to end. A layer reads them in rows of its own width, which is all that a
/// convolution without overlap needs.
using Rows = std::vector<float>;

/// `count` rows, each one of `left` followed by one of `right`.
Rows side_by_side(std::span<const float> left, std::span<const float> right, std::size_t count);

/// A trained layer, packed for the CPU. A row's result does not depend on the other rows.
class FrozenLayer {
public:
    explicit FrozenLayer(const Folded& layer);

    /// `map` holds the encoder's numbers for the same rows, if a track is given.
    [[nodiscard]] Rows operator()(std::span<const float> rows,
                                  std::span<const float> map = {}) const;

private:
    PackedMatrix matrix_;
    std::vector<float> bias_;
    float slope_;
};

} // namespace rostrum::generators::musegan
