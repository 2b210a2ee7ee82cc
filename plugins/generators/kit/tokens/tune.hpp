#pragma once

#include "kit/tokens/form.hpp"

#include <optional>
#include <span>
#include <vector>

/// A whole tune as tokens: its kind, its form bar by bar, its final, and then the notes of each bar
/// that is no exact repeat. A note is a length and a pitch, after the chord that starts with it, if
/// one does.
namespace rostrum::generators::tune {

/// This grid holds 32nd notes and triplets, and costs no tokens.
inline constexpr int steps_per_quarter = 24;
inline constexpr int longest_length = 4 * steps_per_quarter;
inline constexpr int lowest = 40;
inline constexpr int highest = 95;

inline constexpr Token first_plan = 8; ///< The tokens before it are the kinds of tune
inline constexpr Token end_of_plan = first_plan + 1 + (3 * FormBar::farthest);
inline constexpr Token first_final = end_of_plan + 1;
inline constexpr Token rest = first_final + 12;
inline constexpr Token tie = rest + 1; ///< A note goes on, over a barline or into a new chord
inline constexpr Token first_pitch = tie + 1;
inline constexpr Token first_length = first_pitch + highest - lowest + 1;
inline constexpr Token no_chord = first_length + longest_length;
inline constexpr Token first_chord = no_chord + 1;

constexpr bool is_pitch(Token token) {
    return token >= first_pitch && token < first_length;
}
constexpr int pitch_of(Token token) {
    return token - first_pitch + lowest;
}
constexpr bool is_length(Token token) {
    return token >= first_length && token < no_chord;
}
constexpr int length_of(Token token) {
    return token - first_length + 1;
}
constexpr Token length_token(int steps) {
    return first_length + steps - 1;
}

/// All that is settled before the first note.
struct Plan {
    bool is_minor = false;
    bool has_upbeat = false; ///< The form's first bar is then the upbeat's
    bool has_chords = false;
    Form form;
    /// The pitch class that the tune is heading for, and ends on if all goes to plan.
    std::optional<int> final{};

    [[nodiscard]] Token kind() const;
    void set_kind(Token kind);
};

struct Event {
    int start = 0; ///< In its bar
    int length = 0;
    Token pitch = rest; ///< Or a rest or a tie
    Token chord = no_token;

    bool operator==(const Event&) const = default;
};
using Bar = std::vector<Event>;

/// A melody and its chords, whose `pitch` is their number. Each is in order, and has no overlaps.
struct Sheet {
    std::vector<StepNote> melody;
    std::vector<StepNote> chords;
};

struct Tune {
    Plan plan;
    std::vector<Bar> bars;
};

/// The first `steps` steps of a sheet with a melody, and their form. Pitches fold into range.
Tune analyse(const Sheet& sheet, bool is_minor, int steps_per_bar, int steps);
Sheet play(std::span<const Bar> bars, int steps_per_bar);

/// The bars may stop short of the plan's end. If there are none, the final may be left open.
Tokens encode(const Tune& tune);

/// Reads a tune token by token, and fills in the bars that are exact repeats.
class Parser {
public:
    /// What the next token is. An `event` starts with its chord or its length.
    enum class Slot : std::uint8_t { kind, plan, final, event, length, pitch, end };

    explicit Parser(int steps_per_bar) : steps_per_bar_(steps_per_bar) {}

    /// The token must suit the slot.
    void accept(Token token);

    [[nodiscard]] Slot slot() const { return slot_; }
    /// Until the end, its last bar is the one being read.
    [[nodiscard]] const Tune& tune() const { return tune_; }
    /// As much of the next event as has been read.
    [[nodiscard]] const Event& event() const { return event_; }
    [[nodiscard]] int steps_per_bar() const { return steps_per_bar_; }

private:
    void open_bar();

    int steps_per_bar_;
    Slot slot_ = Slot::kind;
    Tune tune_;
    Event event_;
};

} // namespace rostrum::generators::tune
