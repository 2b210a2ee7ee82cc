#include "formats/notation/written_score.hpp"

#include "formats/scanner.hpp"

#include <array>

namespace rostrum::formats::notation {
namespace {

/// The signature of the same pitches that has five flats to six sharps.
int enharmonic(int sharps) {
    return pitch_class(sharps + 5) - 5;
}

} // namespace

std::optional<Mode> find_mode(std::string_view word) {
    static constexpr std::array<std::pair<std::string_view, Mode>, 12> modes{{{"m", {-3, true}},
                                                                              {"min", {-3, true}},
                                                                              {"mol", {-3, true}},
                                                                              {"aeo", {-3, true}},
                                                                              {"maj", {0, false}},
                                                                              {"dur", {0, false}},
                                                                              {"ion", {0, false}},
                                                                              {"mix", {-1, false}},
                                                                              {"dor", {-2, true}},
                                                                              {"phr", {-4, true}},
                                                                              {"lyd", {1, false}},
                                                                              {"loc", {-5, true}}}};
    for (const auto& [name, mode] : modes) {
        if (std::ranges::equal(word.substr(0, 3), name, {}, to_lower)) return mode;
    }
    return std::nullopt;
}

KeySign KeySign::of(int written_sharps, Mode mode) {
    const int sharps = written_sharps - mode.sharps - (mode.minor ? 3 : 0);
    return {.sharps = std::abs(sharps) > 7 ? enharmonic(sharps) : sharps, .minor = mode.minor};
}

KeySign KeySign::transposed(int semitones) const {
    if (semitones % 12 == 0) return *this;
    return {.sharps = enharmonic(sharps + (7 * (semitones % 12))), .minor = minor};
}

void Part::close_bar(WrittenBar bar) {
    limits::other_events.check(signs.size());
    bar.filled = bar.length;
    bar.notes = {.begin = bars.empty() ? 0 : bars.back().notes.end,
                 .end = static_cast<std::uint32_t>(notes.size())};
    bar.signs = {.begin = bars.empty() ? 0 : bars.back().signs.end,
                 .end = static_cast<std::uint32_t>(signs.size())};
    bars.push_back(bar);
}

} // namespace rostrum::formats::notation
