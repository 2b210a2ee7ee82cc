#pragma once

#include "judge/findings/written.hpp"
#include "judge/judge.hpp"

namespace rostrum::judge {

/// How strongly one metric says one thing of each bar of a piece.
struct Signal {
    /// A fitted metric's events, or `find`. The tune is held against real tunes, since what passes
    /// in an accompaniment stands out in it.
    enum Source : std::uint8_t { surprise, tune, other_tracks };
    struct Bar {
        std::int64_t index;
        float size;
        /// The position of the track that has most of it, if one has.
        int track;
    };

    /// The metric's first column in the panel.
    std::size_t column;
    std::string text;
    Source source;
    /// In order, and only those with a size above 0.
    std::vector<Bar> bars;
};

/// A finding without a size, which is a fault whatever the reference does.
struct StatedFault {
    std::size_t column;
    std::string text;
    Stretch stretch;
};

/// All that a panel says of the places in a piece, before it is held against real music.
struct Signals {
    /// `family` chooses the surprise models that were fitted without the piece. If `only` is
    /// given, it says which columns' metrics to ask.
    Signals(const Judge& judge, const WrittenPiece& piece, std::uint64_t family,
            const std::function<bool(std::size_t column)>& only = {});

    std::vector<Signal> sized;
    std::vector<StatedFault> stated;
};

} // namespace rostrum::judge
