// Music as it is written, in bars with repeat signs. The ABC and MusicXML readers fill a Sheet,
// and `perform` plays it out into a Score.
#pragma once

#include "formats/faults.hpp"

#include <bitset>
#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace rostrum {
class Score;
}

namespace rostrum::formats::notation {

/// Written time, fine enough that nested tuplets add up exactly. It is rounded to ticks last.
using Time = std::int64_t;
inline constexpr int ticks_per_quarter = 480;
inline constexpr Time time_per_tick = 2520;
inline constexpr Time quarter_note = ticks_per_quarter * time_per_tick;
inline constexpr Time whole_note = 4 * quarter_note;

inline constexpr int default_velocity = 80;

/// Rounds a computed time, and refuses one past the limit on a piece's length.
Time checked_time(double time);

/// Refuses a pitch that MIDI does not have.
std::uint8_t checked_pitch(int pitch);

/// Semitones above C of the seven note letters, `step` 0 being C.
int semitones_of_step(int step);

/// The step of a note letter, A to G in either case.
int step_of_letter(char letter);

struct Signature {
    int beats = 4;
    int beat_unit = 4;

    [[nodiscard]] Time bar_length() const { return whole_note * beats / beat_unit; }
    bool operator==(const Signature&) const = default;
};

struct WrittenNote {
    Time onset = 0; ///< From the start of its bar.
    Time length = 0;
    std::uint8_t pitch = 0;
    std::uint8_t velocity = default_velocity;
    bool tied = false; ///< To the note of this pitch that starts where it ends.
};

struct TempoSign {
    double quarters_per_minute = 120;
};

struct KeySign {
    int sharps = 0;
    bool minor = false;

    bool operator==(const KeySign&) const = default;
};

struct PedalSign {
    bool down = false;
};

/// A chord symbol, which sounds until the next. One with no intervals is "no chord".
struct ChordSign {
    int root = 0; ///< Pitch class, as is the bass.
    int bass = 0;
    std::bitset<24> intervals; ///< Semitones above the root.
};

struct Sign {
    Time onset = 0; ///< From the start of its bar.
    std::variant<TempoSign, KeySign, PedalSign, ChordSign> what;
};

/// The signs that decide in which order bars are played.
struct Route {
    enum class Jump : std::uint8_t { none, to_start, to_segno };

    std::uint32_t endings = 0; ///< Bit n-1: played on pass n. Zero: on every pass.
    int times = 0;             ///< Above zero where the bar ends with a repeat sign.
    bool starts_repeat = false;
    bool segno = false;
    bool to_coda = false;
    bool fine = false;
    Jump jump = Jump::none;
};

/// A run of a staff's notes or signs.
struct Range {
    std::size_t begin = 0;
    std::size_t end = 0;

    template <class T> [[nodiscard]] std::span<const T> of(const std::vector<T>& all) const {
        return std::span(all).subspan(begin, end - begin);
    }
};

struct WrittenBar {
    Time length = 0;
    Signature signature;
    Route route;
    Range notes;
    Range signs;
    char section = 0; ///< The letter of its section, if it has one.
};

/// One player's music, which becomes one track.
struct Staff {
    std::string name;
    int program = 0;
    bool drums = false;
    std::vector<WrittenBar> bars;
    std::vector<WrittenNote> notes;
    std::vector<Sign> signs;

    /// Appends `bar`, giving it the notes and signs added since the bar before.
    void close_bar(WrittenBar bar);
};

struct Sheet {
    std::vector<Staff> staves;
    /// The letters of the sections in playing order, after the bars that have none. Empty: as
    /// written.
    std::string form;
    Faults faults;
};

/// Plays repeats and ties out. A pickup is moved to the end of a first, full bar, and the metre is
/// stated again after an irregular bar, so that the metre map gives the written barlines.
void perform(const Sheet& sheet, Score& score);

} // namespace rostrum::formats::notation
