#pragma once

#include "judge/findings/signals.hpp"

/// The passages that let a listener hear what is wrong with a set.
namespace rostrum::judge {

/// One side of one of the panel's columns.
struct Symptom {
    std::size_t column = 0;
    bool is_above = true;
};

/// The piece that shows a symptom clearly without being a freak: one in ten lies farther out. At
/// least one of `pieces` must have been heard.
std::size_t piece_that_shows(const Symptom& symptom, std::span<const HeardPiece> pieces,
                             const Norms& norms);

/// The few bars of a piece that show it most.
Stretch passage_that_shows(const Symptom& symptom, const Judge& judge, const WrittenPiece& piece,
                           const HeardPiece& heard, const Norms& norms);

/// For a fault that no passage shows by itself.
Stretch opening_of(const WrittenPiece& piece);

/// What makes two passages comparable.
class Setting {
public:
    explicit Setting(const WrittenPiece& piece);

    /// How unlike two pieces are in metre, tempo and tracks, and whether this one is too short.
    /// About 1 is plain to hear.
    double distance_to(const Setting& other) const;
    /// As many bars as `theirs` has, from about as far into the piece, in the same track.
    results::Location passage_like(const results::Location& theirs, const Setting& other) const;

private:
    struct Part {
        results::Location location;
        /// The bars in which it starts a note, in order.
        std::vector<std::int64_t> bars;
    };

    Bars bars_;
    Stretch whole_;
    double bar_quarters_;
    double bar_seconds_;
    std::vector<Part> parts_;
};

} // namespace rostrum::judge
