#pragma once

#include "kit/state_field.hpp"

#include <rostrum/score.hpp>
#include <rostrum/value.hpp>

#include <span>
#include <string>
#include <vector>

namespace rostrum::generators {

/// The key, tempo, metre and sound of a piece. Encoding removes them, and writing puts them back.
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

/// Stores the styles that pieces written from scratch draw from. Of a large corpus it keeps a
/// sample.
Value store_styles(std::span<const Style> styles);
std::vector<Style> load_styles(const StateField& stored);
/// Also checks that each style has bars of whole steps, and a length that can be written.
std::vector<Style> load_grid_styles(const StateField& stored, int steps_per_quarter);

/// Whether a generator can have learnt this metre: MIDI has it, and a bar is 12 quarters at most.
bool is_usable_metre(int numerator, int denominator);

/// A score in this tempo and metre, with one empty track.
Score start_score(const Style& style, Tick ticks_per_quarter, std::string track_name);

} // namespace rostrum::generators
