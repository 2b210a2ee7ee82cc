#include "common/style.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace rostrum::generators {
namespace {

constexpr std::array<std::pair<const char*, int Style::*>, 6> whole_fields{
    {{"shift", &Style::shift},
     {"numerator", &Style::numerator},
     {"denominator", &Style::denominator},
     {"program", &Style::program},
     {"velocity", &Style::velocity},
     {"bars", &Style::bars}}};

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
        stored["quarters_per_minute"].push_back(style.quarters_per_minute);
        for (const auto& [name, field] : whole_fields) {
            stored[name].push_back(style.*field);
        }
    }
    return stored;
}

std::vector<Style> load_styles(const Value& stored) {
    std::vector<Style> styles;
    for (const double tempo : stored["quarters_per_minute"].numbers()) {
        styles.push_back({.quarters_per_minute = tempo});
    }
    for (const auto& [name, field] : whole_fields) {
        const std::vector<double> values = stored[name].numbers();
        for (std::size_t i = 0; i < styles.size(); ++i) {
            styles[i].*field = static_cast<int>(values.at(i));
        }
    }
    if (styles.empty() || std::ranges::any_of(styles, [](const Style& style) {
            return style.numerator < 1 || style.denominator < 1;
        })) {
        throw Error("the model's list of styles is damaged");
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
