#pragma once

#include "reduction/local_keys.hpp"
#include "reduction/metre.hpp"

#include <rostrum/findings.hpp>

#include <optional>

namespace rostrum::judge {

/// A bit for each pitch class, from C.
using PitchClassSet = std::uint16_t;

/// Loops that mask with these constants, where a shift would do, compile to vector code.
inline constexpr std::array<std::int32_t, 12> pitch_class_bits{1,  2,   4,   8,   16,   32,
                                                               64, 128, 256, 512, 1024, 2048};

/// The same set, counted from `root`.
inline std::uint32_t relative_to(PitchClassSet set, int root) {
    return (set | static_cast<std::uint32_t>(set) << 12U) >> static_cast<unsigned>(root % 12) &
           0xfffU;
}

/// The number of bits that are set. Without a processor's own instruction, `std::popcount` is a
/// call.
constexpr int count_of(std::uint64_t bits) {
    bits -= bits >> 1U & 0x5555555555555555U;
    bits = (bits & 0x3333333333333333U) + (bits >> 2U & 0x3333333333333333U);
    return static_cast<int>(((bits + (bits >> 4U)) & 0x0f0f0f0f0f0f0f0fU) * 0x0101010101010101U >>
                            56U);
}

/// All the pitched notes that start on one step, in any track.
struct Attack {
    std::int64_t step = 0;
    /// Where its first note starts.
    Tick tick = 0;
    /// Steps until the next attack; for the last, its own length.
    float gap = 0;
    /// Counted from the first bar that has a note.
    std::uint32_t bar = 0;
    /// Its step within the bar.
    std::uint8_t place = 0;
    std::uint8_t bass = 0;
    std::uint8_t top = 0;
    /// How many pitch classes are struck, or still held by fingers or the pedal.
    std::uint8_t thickness = 0;
    PitchClassSet struck = 0;
    /// The struck ones, and the freshest of the held ones.
    PitchClassSet sounding = 0;
    /// What sounds besides the lead.
    PitchClassSet accompaniment = 0;
    LocalKey key;

    Place where() const { return {tick, tick}; }
};

struct LineNote {
    /// An index into the attacks.
    std::uint32_t attack = 0;
    std::uint32_t track = 0;
    std::uint8_t pitch = 0;
    /// Steps for which it sounds, and until the line's next note.
    float length = 0;
    float gap = 0;
};

struct DrumHit {
    std::int64_t step;
    std::uint8_t key;
    std::uint8_t place;
    std::uint32_t track;
    Tick tick;

    Place where() const { return {tick, tick, static_cast<int>(track)}; }
};

/// A piece as a listener follows it: its pulse, metre and keys, what sounds at each attack, and its
/// outer lines. Only `lead` depends on how the notes are shared out among tracks, and nothing on
/// barlines, signatures, resolution or leading silence. Metrics get it by `Piece::shared`.
struct Reduction {
    explicit Reduction(const Piece& piece);

    const Attack& attack_of(const LineNote& note) const { return attacks[note.attack]; }
    Place where(const LineNote& note) const {
        return {attack_of(note).tick, attack_of(note).tick, static_cast<int>(note.track)};
    }
    int strength_of(const LineNote& note) const { return metre.strength(attack_of(note).place); }

    /// Empty for a piece with no notes.
    std::optional<Clock> clock;
    HeardMetre metre;
    std::vector<Attack> attacks;
    /// The highest voice of all the tracks together. In both lines a repeated pitch prolongs its
    /// note, since some corpora tie what others strike again.
    std::vector<LineNote> skyline;
    /// The highest voice of the track that has the tune. Empty unless there are other tracks.
    std::vector<LineNote> lead;
    /// The key of each two bars that have a note.
    std::vector<LocalKey> keys;
    /// In time order.
    std::vector<DrumHit> drums;
    /// The mean distance of an attack from the nearest sixteenth or triplet eighth, in steps.
    double looseness = 0;
    /// Steps in which no pitched note sounds, between the first attack and the last.
    double silence = 0;
};

} // namespace rostrum::judge
