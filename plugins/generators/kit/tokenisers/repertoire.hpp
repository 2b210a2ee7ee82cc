#pragma once

#include "kit/tokenisers/brief.hpp"
#include "kit/tokenisers/sequence.hpp"
#include "kit/tokens/tune.hpp"

#include <bitset>

namespace rostrum::generators::tune {

/// What a model of tunes keeps of its training set: the plans, keys and metres, and which pitches,
/// chords and lengths occur. It holds no melody.
class Repertoire {
public:
    static Value store(std::span<const PackedSequence> train, int vocabulary);
    Repertoire(const Value& state, int vocabulary);

    struct Pattern {
        Style style;
        Plan plan;
    };

    /// A training tune's style and plan, fitted to the brief. A primer's plan, whose last bar may
    /// be unfinished, stays at its start.
    [[nodiscard]] Pattern draw(const Brief& brief, const Pattern* primer, Random& random) const;

    /// The shift that makes a melody most like the training tunes, in key and in register.
    [[nodiscard]] int shift_for(std::span<const StepNote> melody, int to_c) const;

    /// Allows only whole bars of what the training tunes have, and stops at the end of the plan.
    [[nodiscard]] std::shared_ptr<const Guide> guide(const Style& style,
                                                     std::size_t prefix_length) const;

    [[nodiscard]] const Backing& backing() const { return backing_; }

    struct Idiom {
        std::vector<double> counts; ///< Of each token
        /// Whether a length occurs at a place in the quarter.
        std::bitset<std::size_t{steps_per_quarter} * longest_length> rhythms;
    };

private:
    [[nodiscard]] const Pattern& choose(int bars, const Pattern* primer, Random& random) const;

    std::vector<Pattern> patterns_;
    std::shared_ptr<const Idiom> idiom_;
    Backing backing_;
};

} // namespace rostrum::generators::tune
