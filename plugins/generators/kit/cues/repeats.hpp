#pragma once

#include "kit/tokens/token.hpp"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace rostrum::generators {

/// Finds the earlier passage that the latest tokens have repeated for longest; of equals, the
/// nearest.
class Repeats {
public:
    /// The most strides that it looks back.
    static constexpr std::size_t reach = 512;
    static constexpr int strongest = 17;

    /// Only passages a multiple of `stride` tokens back count.
    explicit Repeats(std::size_t stride) : lanes_(stride) {}

    void accept(Token token);

    /// What came next in that passage; `no_token` before the first stride is over.
    Token expected() const { return expected_; }
    /// The length of the repeat in half-doublings, from 0 to `strongest`.
    int strength() const { return strength_; }

private:
    std::vector<std::vector<std::int16_t>> lanes_; ///< The tokens, dealt out in turn
    std::vector<std::int16_t> runs_; ///< Matching tokens in a row, by distance, the farthest first
    std::size_t lane_ = 0;
    Token expected_ = no_token;
    int strength_ = 0;
};

} // namespace rostrum::generators
