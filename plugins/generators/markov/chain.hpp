#pragma once

#include "common/token.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace rostrum::generators {

/// A Markov chain of variable order, with interpolated, modified Kneser-Ney smoothing (Chen and
/// Goodman, 1998).
class Chain {
public:
    /// Counts every context of up to `order` tokens.
    Chain(std::span<const Tokens> sequences, int vocabulary, int order);

    /// The next token's probabilities, from at most `order` tokens at the end of `history`. A
    /// history that goes back to its sequence's beginning starts with `no_token`.
    void predict(std::span<const Token> history, int order, std::span<float> probabilities) const;

    /// The mean negative log-likelihood of a token, in nats.
    [[nodiscard]] double nll(std::span<const Tokens> sequences, int order) const;

private:
    /// The longest context in use goes by how often a token followed it. The shorter ones, which
    /// matter when that fails, go by how many different longer contexts it followed.
    enum Tally : std::uint8_t { occurrences, contexts };

    struct Follower {
        Token token = 0;
        std::array<std::uint32_t, 2> tallies{};
    };

    /// Its children reach one token further back, and are sorted by that token.
    struct Context {
        Token earliest = no_token;
        std::uint32_t first_child = 0;
        std::uint32_t children = 0;
        std::uint32_t first_follower = 0;
        std::uint32_t followers = 0;
    };

    /// For counts of 0, 1, 2, and 3 or more.
    using Discounts = std::array<float, 4>;

    void count(std::span<const Token> text, std::vector<std::uint32_t> positions, int order);
    void add_followers(Context& context, std::span<const Token> text,
                       std::span<const std::uint32_t> positions, std::size_t depth);
    [[nodiscard]] Discounts estimate_discounts(std::size_t first_follower, Tally tally) const;

    std::size_t vocabulary_;
    std::vector<Context> contexts_;
    std::vector<Follower> followers_;
    std::vector<std::array<Discounts, 2>> discounts_; ///< By depth and tally
};

} // namespace rostrum::generators
