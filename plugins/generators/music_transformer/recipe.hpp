#pragma once

#include "kit/tokenisers/cursor.hpp"
#include "music_transformer/model/shape.hpp"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace rostrum::generators::transformer {

/// What the user chose, with `auto` settled.
struct Choices {
    std::string encoding = "voices";
    int voices = 4;
    int steps_per_quarter = 4;
    bool given = false;
    bool paper = false;
    bool relative = true;
    std::optional<bool> cues{};
    std::optional<int> block{};
};

/// The network and the training that follow from the choices.
struct Recipe {
    explicit Recipe(const Choices& choices);

    Cursor cursor(const Setting& setting) const { return {*encoding, setting, cues}; }

    std::shared_ptr<const Encoding> encoding;
    bool cues = true;
    TransformerShape shape;
    Dropout dropout;

    std::size_t excerpt_tokens = 512;
    std::size_t batch_tokens = 2048;
    /// Held-out sequences are scored in consecutive windows of this length.
    std::size_t window_tokens = 4096;
    std::int64_t steps = 0;
    /// Adam alone on the published schedule, rather than Muon for the hidden matrices on a cosine.
    bool published_optimiser = false;
    double rate = 6e-3;
    double weight_decay = 0;
};

} // namespace rostrum::generators::transformer
