#include "kit/tokens/style.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace rostrum::generators {
namespace {

struct StyleField {
    const char* name;
    int Style::* member;
    int low;
    int high;
};

constexpr std::array<StyleField, 6> whole_fields{{{"shift", &Style::shift, -127, 127},
                                                  {"numerator", &Style::numerator, 1, 255},
                                                  {"denominator", &Style::denominator, 1, 128},
                                                  {"program", &Style::program, 0, 127},
                                                  {"velocity", &Style::velocity, 0, 127},
                                                  {"bars", &Style::bars, 0, 10'000'000}}};

/// These bounds hold every tempo that MIDI can state.
constexpr double slowest_tempo = 1e-3;
constexpr double fastest_tempo = 1e8;

/// No piece that training accepts comes near this length.
constexpr std::int64_t most_grid_steps = 1 << 17;

} // namespace

double mean_tempo(const Piece& piece, Tick from, Tick to) {
    to = std::max(to, from + 1);
    return 60 * piece.quarters(to - from) / (piece.seconds(to) - piece.seconds(from));
}

Value store_styles(std::span<const Style> styles) {
    const std::size_t count = std::min<std::size_t>(styles.size(), 2000);
    Value stored = Value::object();
    for (std::size_t i = 0; i < count; ++i) {
        const Style& style = styles[i * styles.size() / count];
        stored["quarters_per_minute"].push_back(
            std::clamp(style.quarters_per_minute, slowest_tempo, fastest_tempo));
        for (const StyleField& field : whole_fields) {
            stored[field.name].push_back(style.*field.member);
        }
    }
    return stored;
}

bool is_usable_metre(int numerator, int denominator) {
    return numerator >= 1 && numerator <= 255 && denominator >= 1 && denominator <= 128 &&
           std::has_single_bit(static_cast<unsigned>(denominator)) && numerator <= 3 * denominator;
}

std::vector<Style> load_styles(const StateField& stored) {
    std::vector<Style> styles;
    for (const double tempo : stored["quarters_per_minute"].numbers(slowest_tempo, fastest_tempo)) {
        styles.push_back({.quarters_per_minute = tempo});
    }
    for (const auto& [name, member, low, high] : whole_fields) {
        const std::vector<int> values = stored[name].integers(low, high);
        if (values.size() != styles.size()) stored[name].reject("as long as quarters_per_minute");
        for (std::size_t i = 0; i < styles.size(); ++i) styles[i].*member = values[i];
    }
    for (const Style& style : styles) {
        if (!is_usable_metre(style.numerator, style.denominator))
            stored.reject("in metres that MIDI has, with bars of 12 quarters at most");
    }
    return styles;
}

std::vector<Style> load_grid_styles(const StateField& stored, int steps_per_quarter) {
    std::vector<Style> styles = load_styles(stored);
    for (const Style& style : styles) {
        if (4 * steps_per_quarter * style.numerator % style.denominator != 0)
            stored.reject("in metres whose bars are whole steps of the model's grid");
        if (style.bars < 1 ||
            std::int64_t{style.bars} * style.steps_per_bar(steps_per_quarter) > most_grid_steps)
            stored["bars"].reject("lengths from one bar to " + std::to_string(most_grid_steps) +
                                  " steps");
    }
    return styles;
}

Score start_score(const Style& style, Tick ticks_per_quarter, std::string track_name) {
    Score score;
    score.ticks_per_quarter = ticks_per_quarter;
    score.add_tempo(0, style.quarters_per_minute);
    score.metres.push_back({0, style.numerator, style.denominator});
    score.add_track(std::move(track_name), style.program);
    return score;
}

} // namespace rostrum::generators
