#pragma once

#include <rostrum/score.hpp>

#include <optional>

namespace rostrum::evaluate {

/// Notes that a model was given, apart from their tracks and their file's resolution.
class Passage {
public:
    explicit Passage(const Score& score);
    /// The notes of `score` that are `chosen`.
    Passage(const Score& score, const std::vector<bool>& chosen);

    struct Place {
        /// How many quarters later the score has the passage.
        double shift = 0;
        /// For each of the score's notes, whether it is one of the passage's.
        std::vector<bool> is_held;
        /// The share of the passage that is held. Drums count only if it has nothing else.
        double share = 0;
    };

    /// Where a score has at least three quarters of the notes, in their key.
    std::optional<Place> find_in(const Score& score) const;

private:
    struct Strike {
        /// A pitch, or 128 more for a drum.
        int sound;
        /// In quarters.
        double start;
        double length;
        std::size_t note;
    };
    class Index;

    static Strike strike_of(const Score& score, std::size_t note);
    double best_shift(const Index& index) const;

    /// In time order.
    std::vector<Strike> strikes_;
};

} // namespace rostrum::evaluate
