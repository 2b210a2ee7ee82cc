// Music as it is written, in bars with repeat signs. The ABC and MusicXML readers fill a
// WrittenScore, and `perform` plays it out into a Score.
#pragma once

#include "formats/faults.hpp"
#include "formats/limits.hpp"
#include "formats/notation/navigation.hpp"

#include <bitset>
#include <cmath>
#include <cstdint>
#include <optional>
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

/// Editors round the lengths of tuplets, so lengths closer than a 64th note count as equal.
constexpr bool nearly_equal(Time a, Time b) {
    return a - b < whole_note / 64 && b - a < whole_note / 64;
}

inline constexpr int default_velocity = 80;

/// Rounds a computed time, and refuses one past the limit on a piece's length.
inline Time checked_time(double time) {
    if (!(std::abs(time) <= static_cast<double>(limits::quarters.most * quarter_note))) {
        limits::quarters.refuse();
    }
    return static_cast<Time>(time + std::copysign(0.5, time));
}

/// Refuses a pitch that MIDI does not have.
inline std::uint8_t checked_pitch(int pitch) {
    if (pitch < 0 || pitch > 127) throw FormatError("a note lies outside the 128 MIDI pitches");
    return static_cast<std::uint8_t>(pitch);
}

constexpr int pitch_class(int pitch) {
    return ((pitch % 12) + 12) % 12;
}

/// Semitones above C of the seven note letters, `step` 0 being C.
constexpr int semitones_of_step(int step) {
    return (2 * step) - (step > 2 ? 1 : 0);
}

/// The step of a note letter, A to G in either case.
constexpr int step_of_letter(char letter) {
    const int from_a = letter >= 'a' ? letter - 'a' : letter - 'A';
    return from_a < 2 ? from_a + 5 : from_a - 2;
}

struct Signature {
    int beats = 4;
    int beat_unit = 4;

    [[nodiscard]] Time bar_length() const { return whole_note * beats / beat_unit; }
    /// A segno or coda that is written so late in a bar is meant for the next.
    [[nodiscard]] bool is_in_second_half(Time onset) const { return 2 * onset >= bar_length(); }
    bool operator==(const Signature&) const = default;
};

/// A sounded tie joins the note of its pitch that starts where it ends. A tie that is only drawn
/// needs that note to say that it continues one.
enum class Tie : std::uint8_t { none, drawn, sounded };

struct WrittenNote {
    Time onset = 0; ///< Counted from the start of its bar.
    Time length = 0;
    Passes passes = every_pass;
    std::uint8_t pitch = 0;
    std::uint8_t velocity = default_velocity;
    Tie tie = Tie::none;
    bool continues_tie : 1 = false; ///< It joins a tied note even over a gap, as in an arpeggio.
    bool is_drum : 1 = false;
};

struct TempoSign {
    double quarters_per_minute = 120;
};

/// A church mode, or major or minor.
struct Mode {
    int sharps = 0; ///< How many more it has than the major key on the same tonic.
    bool minor = false;
};

/// The mode that a word such as "Dorian", "mix" or "m" names.
std::optional<Mode> find_mode(std::string_view word);

struct KeySign {
    int sharps = 0;
    bool minor = false;

    /// MIDI knows major and minor alone, so a mode becomes the one of them on its own tonic.
    static KeySign of(int written_sharps, Mode mode);
    [[nodiscard]] KeySign transposed(int semitones) const;
    bool operator==(const KeySign&) const = default;
};

struct PedalSign {
    bool down = false;
};

/// A chord symbol, which sounds until the next. One with no intervals is "no chord".
struct ChordSign {
    int root = 0; ///< The root and the bass are pitch classes.
    int bass = 0;
    std::bitset<24> intervals; ///< Semitones above the root.

    [[nodiscard]] ChordSign transposed(int semitones) const {
        return {pitch_class(root + semitones), pitch_class(bass + semitones), intervals};
    }
};

struct Sign {
    Time onset = 0; ///< Counted from the start of its bar.
    std::variant<TempoSign, KeySign, PedalSign, ChordSign> what;
    Passes passes = every_pass;
};

/// A run of a part's notes or signs.
struct Range {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;

    template <class T> [[nodiscard]] std::span<const T> of(const std::vector<T>& all) const {
        return std::span(all).subspan(begin, end - begin);
    }
};

struct WrittenBar {
    Time length = 0;
    Time filled = 0; ///< How far this part's own notes and rests reach.
    Signature signature;
    Navigation marks;
    Range notes;
    Range signs;
    int full_voices = 1;      ///< How many voices reach `length`.
    char section = 0;         ///< The letter of its section, if it has one.
    bool is_measured = false; ///< A metre is stated that the bar is meant to keep.
};

/// An ABC voice or a MusicXML part. It becomes one track, and a second if it has drums too.
struct Part {
    std::string name;
    int program = 0;
    /// The part whose track this one shares, as the hands of a pianist do.
    std::optional<std::size_t> joins;
    std::vector<WrittenBar> bars;
    std::vector<WrittenNote> notes;
    std::vector<Sign> signs;

    /// Appends `bar`, giving it the notes and signs added since the bar before.
    void close_bar(WrittenBar bar);
};

struct WrittenScore {
    std::vector<Part> parts;
    /// The letters of the sections in playing order, after the bars that have none. If it is empty,
    /// all is played as written.
    std::string form;
    Faults faults;
};

/// Plays repeats and ties out. A pickup is moved to the end of a first, full bar, and the metre is
/// stated again after an irregular bar, so that the metre map gives the written barlines.
void perform(const WrittenScore& written, Score& score);

} // namespace rostrum::formats::notation
