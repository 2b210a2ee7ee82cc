#pragma once

#include "kit/torch.hpp"

#include <vector>

namespace rostrum::generators::musegan {

/// A view of some phrases as the input of a critic's first layer, with a row for each patch.
/// Nearly all of a roll is silence, so on the CPU its products visit only the cells that sound.
class Patches {
public:
    /// `view` is [phrases, patches, tracks, patch size].
    Patches(const torch::Tensor& view, bool is_sparse);

    /// Writes x W' + b to `sums`, which is contiguous.
    void multiply(const torch::Tensor& matrix, const torch::Tensor& bias,
                  const torch::Tensor& sums) const;
    /// The gradient of that matrix, from that of the sums.
    [[nodiscard]] torch::Tensor matrix_gradient(const torch::Tensor& d_sums) const;

private:
    struct Cell {
        int row = 0;
        int column = 0;
        float value = 0;
    };

    torch::Tensor rows_;
    std::vector<std::vector<Cell>> cells_; ///< A list for each phrase, or none if it is dense
};

} // namespace rostrum::generators::musegan
