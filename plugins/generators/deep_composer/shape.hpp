#pragma once

#include "deep_composer/code_index.hpp"
#include "deep_composer/database.hpp"
#include "kit/params.hpp"

namespace rostrum::generators::composer {

inline constexpr int fewest_beats_read = 2;
inline constexpr int most_beats_read = 8;

/// The architecture that a model stores.
struct NetworkShape {
    int networks = section_count;
    int steps = 16;         ///< Sixteenths that a segment's features cover
    int steps_per_read = 4; ///< Sixteenths that the LSTM takes in at once
    int embedding = 96;
    int hidden = 128;
    int layers = 1;
    int digits = max_digits;
    bool draws_forms = false; ///< Whether its songs take forms from its tunes unless told otherwise

    static constexpr std::tuple params{
        param(&NetworkShape::networks, "networks", "").range(1, section_count),
        param(&NetworkShape::steps, "steps", "").range(4 * fewest_beats_read, 4 * most_beats_read),
        param(&NetworkShape::steps_per_read, "steps_per_read", "").range(1, 4),
        param(&NetworkShape::embedding, "embedding", "").range(16, widest_network),
        param(&NetworkShape::hidden, "hidden", "").range(16, widest_network),
        param(&NetworkShape::layers, "layers", "").range(1, most_layers),
        param(&NetworkShape::digits, "digits", "").range(4, max_digits),
        param(&NetworkShape::draws_forms, "draws_forms", "")};

    void check() const {
        if (hidden % 16 != 0 || embedding % 16 != 0) throw Error("width must be a multiple of 16");
        if (steps % steps_per_read != 0) throw Error("steps must be a multiple of steps_per_read");
    }
};

} // namespace rostrum::generators::composer
