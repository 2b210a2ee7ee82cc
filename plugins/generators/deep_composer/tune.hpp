#pragma once

#include "kit/tokens/style.hpp"
#include "kit/tokens/usage.hpp"

#include <rostrum/music/chords.hpp>

#include <optional>
#include <string>
#include <vector>

namespace rostrum::generators::composer {

/// Times count these parts of a quarter, which hold 32nd notes and triplets.
inline constexpr int pulses_per_quarter = 24;

/// A melody note, whose value is its pitch, or a chord, whose value is its index.
struct Span {
    int start = 0;
    int end = 0;
    int value = 0;

    auto operator<=>(const Span&) const = default;
};

constexpr Chord chord_of(const Span& span) {
    return {span.value % 12, static_cast<Chord::Quality>(span.value / 12)};
}

/// The spans that sound between two times, cut to fit and counted from the first. None starts
/// before `earliest`.
std::vector<Span> spans_within(const std::vector<Span>& spans, int from, int to, int earliest);

/// Whole bars in one metre, without a long rest. Neither notes nor chords overlap.
struct Strain {
    int numerator = 4;
    int denominator = 4;
    std::vector<Span> melody;
    std::vector<Span> chords;
};

/// A piece as melody and chords in C major or A minor.
struct Tune {
    std::string name;
    bool is_minor = false;
    Style style;
    std::vector<Strain> strains;
};

struct Selection {
    std::vector<std::string> metres{"2/4", "4/4"};
    std::string mode = "major";

    /// Throws if a metre is not written like 6/8.
    void check() const;
    /// What a usable piece is like, for messages.
    [[nodiscard]] std::string describe() const;
};

/// Nothing if the piece is not selected, and `usage` is then told why.
std::optional<Tune> read_tune(const Piece& piece, const Selection& selection, Usage& usage);

} // namespace rostrum::generators::composer
