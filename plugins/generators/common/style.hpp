#pragma once

#include <rostrum/score.hpp>
#include <rostrum/value.hpp>

#include <span>
#include <string>
#include <vector>

namespace rostrum::generators {

/// What an encoding takes away from a piece, and writing it puts back.
struct Style {
    int shift = 0; ///< Semitones added to reach C major or A minor in the middle of the range
    double quarters_per_minute = 120;
    int numerator = 4;
    int denominator = 4;
    int program = 0;
    int velocity = 100;
    int bars = 0;

    [[nodiscard]] int steps_per_bar(int steps_per_quarter) const {
        return 4 * steps_per_quarter * numerator / denominator;
    }
};

/// The mean tempo between two ticks, in quarters a minute.
double mean_tempo(const Piece& piece, Tick from, Tick to);

/// For a model's state, from which pieces written from scratch draw theirs. Of a large corpus it
/// keeps a sample.
Value store_styles(std::span<const Style> styles);
std::vector<Style> load_styles(const Value& stored);

/// A score in this tempo and metre, with one empty track.
Score start_score(const Style& style, Tick ticks_per_quarter, std::string track_name);

} // namespace rostrum::generators
