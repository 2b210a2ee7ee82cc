#pragma once

#include "kit/params.hpp"
#include "kit/tokens/melody.hpp"

#include <cstdint>

namespace rostrum::generators {

/// What a model stores of its network.
struct VaeShape {
    int lowest = 48; ///< The range of pitches
    int highest = 83;
    std::int64_t bars = 16;
    std::int64_t steps_per_bar = 16;
    std::int64_t latent = 0;
    std::int64_t encoder_hidden = 0;
    std::int64_t encoder_layers = 0;
    std::int64_t conductor_hidden = 0;
    std::int64_t conductor_layers = 0; ///< 0 for the flat decoder
    std::int64_t decoder_hidden = 0;
    std::int64_t decoder_layers = 0;
    /// Gives each bar a short path to the latent and back, tells both ends the place in the bar,
    /// and fits the prior. The published network has to carry every bar through its LSTMs' last and
    /// first states, which takes it days to learn.
    bool shortcuts = false;

    static constexpr std::tuple params{
        param(&VaeShape::lowest, "lowest", "").range(0, 60),
        param(&VaeShape::highest, "highest", "").range(71, 127),
        param(&VaeShape::bars, "bars", "").range(2, 16),
        param(&VaeShape::steps_per_bar, "steps_per_bar", "").range(1, 48),
        param(&VaeShape::latent, "latent", "").range(16, widest_network),
        param(&VaeShape::encoder_hidden, "encoder_width", "").range(16, 2 * widest_network),
        param(&VaeShape::encoder_layers, "encoder_layers", "").range(1, most_layers),
        param(&VaeShape::conductor_hidden, "conductor_width", "").range(16, widest_network),
        param(&VaeShape::conductor_layers, "conductor_layers", "").range(0, most_layers),
        param(&VaeShape::decoder_hidden, "width", "").range(16, widest_network),
        param(&VaeShape::decoder_layers, "layers", "").range(1, most_layers),
        param(&VaeShape::shortcuts, "shortcuts", "")};

    void check() const {
        if (16 % bars != 0)
            throw UsageError("bars is " + std::to_string(bars) + ", but must be 2, 4, 8 or 16");
        if (latent % bars != 0) throw UsageError("the bars must have equal shares of the latent");
        for (const std::int64_t width : {decoder_hidden, encoder_hidden, conductor_hidden}) {
            if (width % 16 != 0)
                throw UsageError("width is " + std::to_string(width) +
                                 ", but must be a multiple of 16");
        }
    }

    [[nodiscard]] MelodyEncoding encoding() const { return {.lowest = lowest, .highest = highest}; }
    [[nodiscard]] std::size_t steps() const {
        return static_cast<std::size_t>(bars * steps_per_bar);
    }
};

} // namespace rostrum::generators
