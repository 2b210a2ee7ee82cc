#pragma once

#include "judge/findings/signals.hpp"

namespace rostrum::judge {

/// What the signals say of one bar, once they are held against real music.
struct Suspect {
    std::int64_t bar;
    /// About the logarithm of how seldom real music has such a bar.
    float evidence;
    /// The one that says best what is wrong. It belongs to the piece's `Signals`.
    const Signal* signal;
    int track;
};

/// How seldom real pieces give each signal at each size.
class Rarity {
public:
    explicit Rarity(std::span<const Signals> real);

    /// The bars of which anything unusual is said, in order.
    std::vector<Suspect> suspects(const Signals& signals) const;

private:
    /// The largest sizes of a signal are taken to thin out exponentially.
    struct Tail {
        Tail(std::vector<float> sizes, std::size_t pieces);
        /// Minus the logarithm of the bars in a real piece that have at least this size.
        float evidence(float size) const;

        float start = 0;
        float scale = 1;
        float evidence_at_start = 0;
    };
    using Key = std::tuple<std::size_t, Signal::Source, std::string>;

    std::map<Key, Tail, std::less<>> tails_;
    /// For a signal that no real piece gave.
    Tail unheard_;
};

} // namespace rostrum::judge
