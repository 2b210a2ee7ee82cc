#pragma once

#include "evaluate/fixtures.hpp"

namespace rostrum::test {

using Scores = std::vector<Score>;

inline Value audit(const registry::PieceStream& train, const registry::PieceStream& candidate,
                   Scores reference = {}, const Value& params = {}) {
    return registry::SetMetric(configured("copying", params))
        .measure({.reference = {stream_of(std::move(reference))},
                  .candidates = {{candidate}},
                  .train = train},
                 {})
        .front();
}

inline Value audit(Scores train, Scores candidate, Scores reference = {},
                   const Value& params = {}) {
    return audit(stream_of(std::move(train)), stream_of(std::move(candidate)), std::move(reference),
                 params);
}

/// How many pieces have any note that counts as copied.
inline int accused(const Value& result) {
    return static_cast<int>(std::ranges::count_if(result["pieces"].items(), [](const Value& piece) {
        return piece["copied_share"].number() > 0;
    }));
}

} // namespace rostrum::test
