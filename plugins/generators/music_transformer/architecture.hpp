#pragma once

#include "kit/params.hpp"
#include "music_transformer/shape.hpp"

namespace rostrum::generators::transformer {

/// What a model stores of its network. The sizes of the input and output follow from its cues.
struct Architecture : TransformerShape {
    bool musical_cues = true;

    static constexpr std::tuple params{
        param(&Architecture::members, "members", "").range(1, most_members),
        param(&Architecture::layers, "layers", "").range(1, most_layers),
        param(&Architecture::heads, "heads", "").range(1, 64),
        param(&Architecture::width, "width", "").range(32, widest_network),
        param(&Architecture::key_width, "key_width", "").range(32, widest_network),
        param(&Architecture::feed_forward, "feed_forward", "").range(32, 4 * widest_network),
        param(&Architecture::block, "block", "").range(64, 4096),
        param(&Architecture::distances, "distances", "").range(0, 8192),
        param(&Architecture::embedding_scale, "embedding_scale", "").range(0.01, 100),
        param(&Architecture::sinusoid_scale, "sinusoid_scale", "").range(0, 100),
        param(&Architecture::tied, "tied", ""),
        param(&Architecture::echoes, "echoes", ""),
        param(&Architecture::musical_cues, "cues", "")};

    void check() const {
        if (block % tile != 0 || distances % tile != 0)
            throw UsageError("block must be a multiple of " + std::to_string(tile));
        if (heads == 0 || width % (32 * heads) != 0 || key_width % (32 * heads) != 0 ||
            feed_forward % 32 != 0) {
            throw UsageError("width must be a multiple of 32");
        }
        if (tied && echoes) throw UsageError("tied embeddings have no echo");
    }
};

} // namespace rostrum::generators::transformer
