#pragma once

#include <rostrum/music/bars.hpp>
#include <rostrum/music/chroma.hpp>
#include <rostrum/music/key.hpp>

#include <numeric>
#include <optional>
#include <vector>

namespace rostrum {

struct Chord {
    enum class Quality : std::uint8_t { major, minor, diminished, seventh };
    static constexpr int kinds = 48;

    int root = 0; ///< A pitch class, with C as 0.
    Quality quality = Quality::major;

    /// Below `kinds`.
    constexpr int index() const { return static_cast<int>(quality) * 12 + root; }
    /// Semitones above the root, from 0.
    constexpr std::span<const int> intervals() const {
        return std::span(shapes[static_cast<std::size_t>(quality)])
            .first(quality == Quality::seventh ? 4 : 3);
    }
    bool operator==(const Chord&) const = default;

private:
    static constexpr std::array<std::array<int, 4>, 4> shapes{
        {{0, 4, 7}, {0, 3, 7}, {0, 3, 6}, {0, 4, 7, 10}}};
};

namespace detail {

/// How much to expect a chord whose root is counted from the tonic, as a share of the sound.
constexpr double chord_expectation(Chord chord, bool key_is_minor) {
    const unsigned scale =
        key_is_minor ? 0b1101'1010'1101U : 0b1010'1011'0101U; // minor has both sevenths
    for (const int interval : chord.intervals()) {
        if ((scale >> static_cast<unsigned>((chord.root + interval) % 12) & 1U) == 0) return 0;
    }
    if (chord.root == 0) return 0.42;
    if (chord.root == 7) return 0.41;
    return chord.root == 5 || (key_is_minor && chord.root == 10) ? 0.4 : 0.1;
}

inline constexpr auto chord_expectations = [] {
    std::array<std::array<double, Chord::kinds>, 2> table{};
    for (int index = 0; index < Chord::kinds; ++index) {
        const Chord chord{index % 12, static_cast<Chord::Quality>(index / 12)};
        table[0][index] = chord_expectation(chord, false);
        table[1][index] = chord_expectation(chord, true);
    }
    return table;
}();

} // namespace detail

/// The chord that holds most of what sounds in a stretch of `ticks`; none in silence. A lone line
/// leaves the chord open, so the key's main chords are favoured, and less so the more voices sound.
inline std::optional<Chord> match_chord(const Chroma& chroma, Tick ticks, Key key) {
    // A fourth note always holds more than three, so a seventh must earn its place.
    constexpr std::array handicaps{0.0, 0.0, 0.15, 0.15};
    const auto total = static_cast<double>(std::accumulate(chroma.begin(), chroma.end(), Tick{0}));
    if (total == 0) return std::nullopt;
    const double thinness = std::min(1.0, static_cast<double>(ticks) / total);
    std::array<double, 24> shares{}; // two octaves from the tonic
    for (int degree = 0; degree < 12; ++degree) {
        shares[degree] = shares[degree + 12] =
            static_cast<double>(chroma[(key.tonic + degree) % 12]) / total;
    }
    Chord best;
    double best_fit = -1;
    for (std::size_t quality = 0; quality < handicaps.size(); ++quality) {
        for (int degree = 0; degree < 12; ++degree) {
            const Chord chord{degree, static_cast<Chord::Quality>(quality)};
            if (chord.quality == Chord::Quality::seventh && shares[degree] == 0) continue;
            double fit = detail::chord_expectations[key.is_minor ? 1 : 0][chord.index()] *
                         thinness * thinness;
            for (const int interval : chord.intervals()) fit += shares[degree + interval];
            fit -= handicaps[quality];
            best = fit > best_fit ? chord : best;
            best_fit = std::max(fit, best_fit);
        }
    }
    return Chord{(best.root + key.tonic) % 12, best.quality};
}

/// One chord between each two neighbours of the rising `edges`, from notes in time order.
inline std::vector<std::optional<Chord>> infer_chords(std::span<const Note> notes,
                                                      std::span<const Tick> edges, Key key) {
    std::vector<std::optional<Chord>> chords;
    ChromaReader reader(notes);
    for (std::size_t i = 0; i < edges.size(); ++i) {
        const Chroma chroma = reader.read_to(edges[i]);
        if (i > 0) chords.push_back(match_chord(chroma, edges[i] - edges[i - 1], key));
    }
    return chords;
}

/// Where chords usually change: at barlines, and half way through even bars of four quarters or
/// more. Empty for a piece of more than `max_bars`.
inline std::vector<Tick> chord_edges(const Bars& bars) {
    if (bars.count() > max_bars) return {};
    std::vector<Tick> edges{0};
    for (std::int64_t bar = 0; bar < bars.count(); ++bar) {
        const Metre& metre = bars.metre(bar);
        const Tick end = bars.end(bar);
        if (metre.numerator % 2 == 0 && quarters_per_bar(metre) >= 4)
            edges.push_back((edges.back() + end) / 2);
        edges.push_back(end);
    }
    return edges;
}

} // namespace rostrum
