#pragma once

#include "kit/tokens/token.hpp"

#include <rostrum/host.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

namespace rostrum::generators {

/// A Markov chain of variable order, with interpolated, modified Kneser-Ney smoothing (Chen and
/// Goodman, 1998).
class Chain {
public:
    static constexpr int highest_order = 32;

    /// Counts every context of up to `order` tokens, on the host's threads.
    Chain(std::span<const Tokens> sequences, int vocabulary, int order, const Host& host);

    /// The next token's probabilities, from the end of `history`. A
    /// history that goes back to its sequence's beginning starts with `no_token`.
    void predict(std::span<const Token> history, std::span<float> probabilities) const;

    [[nodiscard]] std::size_t order() const { return order_; }
    /// For each order up to its own, the sequence's negative log-likelihood in nats.
    [[nodiscard]] std::array<double, highest_order + 1> nats_by_order(const Tokens& sequence) const;
    /// For each order up to its own, the mean negative log-likelihood of a token, in nats.
    [[nodiscard]] std::vector<double> nll_by_order(std::span<const Tokens> sequences,
                                                   const Host& host) const;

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
        std::uint16_t child_count = 0;
        std::uint16_t follower_count = 0;
        const Context* first_child = nullptr;
        const Follower* first_follower = nullptr;

        [[nodiscard]] std::span<const Follower> followers() const {
            return {first_follower, follower_count};
        }
        /// Null if that token never came before this context.
        [[nodiscard]] const Context* child(Token earlier) const;
    };

    /// Owns the children and followers of some neighbouring contexts.
    struct Block {
        std::vector<Context> children;
        std::vector<Follower> followers;
    };

    /// The places in the text that a context precedes.
    using Run = std::span<std::uint32_t>;
    /// How many followers have each tally, up to 5 or more.
    using Spectrum = std::array<std::uint32_t, 6>;
    /// Holds the discounts for tallies of 0, 1, 2, and 3 or more.
    using Discounts = std::array<float, 4>;

    void count(std::span<Context> level, std::span<const Run> runs, std::size_t depth,
               const Host& host);
    void add_followers(Context& context, Run run, std::size_t depth,
                       std::vector<Follower>& followers) const;
    void keep(Block block, std::size_t depth);
    static Discounts estimate_discounts(const Spectrum& spectrum);

    /// Gives `visit` each follower with its discounted share, and returns the share that is spared
    /// for the shorter context.
    template <class Visit>
    float share_out(const Context& context, std::size_t depth, Tally tally, Visit visit) const;
    void add_nlls(std::span<const Token> history, Token next, std::span<double> sums) const;

    std::size_t vocabulary_;
    std::size_t order_;
    Tokens text_;
    Context root_;
    std::mutex keeping_;
    std::vector<Block> blocks_;
    std::vector<std::array<Spectrum, 2>> spectra_;    ///< Indexed by depth, then by tally.
    std::vector<std::array<Discounts, 2>> discounts_; ///< Indexed by depth, then by tally.
};

} // namespace rostrum::generators
