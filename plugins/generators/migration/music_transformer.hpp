#pragma once

#include "kit/tokenisers/tokenisation.hpp"
#include "migration/migration.hpp"

#include <cmath>

namespace rostrum::generators {

inline void complete_transformer(Value& state, const NeuralParams& neural,
                                 const TokenParams& tokens, bool relative, std::optional<int> block,
                                 std::optional<bool> cues) {
    const Value old = state;
    state["tokeniser"] = stored_tokeniser(old["encoding"], tokens.steps_per_quarter, old["voices"],
                                          tokens.given != "none");
    struct Dimensions {
        int layers, heads, width, key_width, feed_forward, block, distances;
    };
    const bool paper = neural.paper();
    const Dimensions size = !paper ? Dimensions{3, 4, 128, 128, 256, 64, 2 * block.value_or(64)}
                            : old["encoding"] != "voices"
                                ? Dimensions{6, 8, 512, 256, 1024, 512, 1024}
                            : relative ? Dimensions{5, 8, 512, 512, 512, 4096, 256}
                                       : Dimensions{5, 8, 256, 256, 1024, 4096, 0};
    const double small_sinusoids = relative ? 0 : 0.3;
    state["architecture"] = Value::object(
        {{"members", 1},
         {"layers", size.layers},
         {"heads", size.heads},
         {"width", size.width},
         {"key_width", size.key_width},
         {"feed_forward", size.feed_forward},
         {"block", block.value_or(size.block)},
         {"distances", relative ? size.distances : 0},
         {"embedding_scale", paper ? std::sqrt(size.width) : 1.0},
         {"sinusoid_scale", paper ? 1.0 : small_sinusoids},
         {"tied", paper},
         {"echoes", !paper && cues.value_or(true) && old["encoding"] != "performance"},
         {"cues", cues.value_or(!paper)}});
}

} // namespace rostrum::generators
