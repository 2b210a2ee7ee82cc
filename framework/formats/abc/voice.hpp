#pragma once

#include "formats/abc/fields.hpp"
#include "formats/abc/prose.hpp"

#include <map>
#include <utility>

namespace rostrum::formats::abc {

/// What the voices of a tune share while it is read.
struct TuneState {
    Faults faults;
    /// The tune is written as score converters write: see docs/3-formats/music-files.md.
    bool is_converted = false;
    /// Each line holds some bars of all the voices that do not rest.
    bool is_interleaved = false;
    DefinedLetters defined_letters;
    std::map<char, std::string_view> symbols; ///< The decoration that "U:" gives each letter.
    std::size_t notes = 0;
    std::size_t bars = 0;
};

/// How far through its bar an accidental reaches.
enum class AccidentalReach : std::uint8_t { own_note, own_octave, all_octaves };

/// A note as it is spelt.
struct Spelling {
    static constexpr std::size_t places = 13UL * 7;

    int step = 0;   ///< 0 is C.
    int octave = 0; ///< 0 starts at middle C.
    std::optional<int> accidental;

    /// The line or space on which it stands, below `places`.
    [[nodiscard]] std::size_t place() const {
        return static_cast<std::size_t>((7 * std::clamp(octave + 6, 0, 12)) + step);
    }
};

/// What fields and directives set. A new voice starts with the header's.
struct Style {
    Key key;
    Clef clef;
    std::optional<notation::Signature> metre;
    notation::Time unit_length = 0; ///< It is zero until the header sets it or ends.
    std::optional<AccidentalReach> accidental_reach;
    std::optional<notation::TempoSign> tempo; ///< It waits for the next note or rest.
    bool has_new_key = true;
    bool has_new_metre = false;
    int program = 0;
    int midi_transposition = 0;
    bool is_on_drum_channel = false;
    std::map<std::pair<std::size_t, int>, std::uint8_t> drums; ///< They go by place and accidental.

    [[nodiscard]] notation::Signature signature() const {
        return metre.value_or(notation::Signature{});
    }
    [[nodiscard]] int transposition() const { return clef.transposition() + midi_transposition; }
    [[nodiscard]] bool is_drums() const { return is_on_drum_channel || clef.is_percussion == true; }

    /// The unit note length, which follows from the metre where no "L:" gives it.
    [[nodiscard]] notation::Time unit() const {
        const int fallback = 4 * signature().beats < 3 * signature().beat_unit ? 16 : 8;
        return unit_length > 0 ? unit_length : notation::whole_note / fallback;
    }
};

struct Barline {
    int times = 0; ///< How often the music before it is played; zero without a repeat sign.
    bool starts_repeat = false;
    notation::BarlineStyle style = notation::BarlineStyle::single;
};

/// Gathers one voice's symbols into a part, and knows how each bears on those that follow.
class Voice {
public:
    Voice(std::string_view id, Style style, TuneState& tune);

    [[nodiscard]] std::string_view id() const { return id_; }
    [[nodiscard]] std::size_t bar_count() const { return part_.bars.size(); }
    [[nodiscard]] bool at_barline() const { return cursor_ == 0 && bar_.length == 0; }
    [[nodiscard]] bool after_repeat() const {
        return at_barline() && !part_.bars.empty() && part_.bars.back().marks.times > 0;
    }
    /// A "]" alone makes a barline final, or closes a numbered ending.
    [[nodiscard]] bool may_close_with_bracket() const { return at_barline() || in_ending_; }
    [[nodiscard]] const TuneState& tune() const { return *tune_; }
    Style& style() { return style_; }
    std::string& name() { return part_.name; }
    void report(Fault fault) { tune_->faults.add(fault); }

    /// Adds a note of `units` unit notes to the note or chord that `advance` completes.
    void add_note(const Spelling& spelling, double units);
    /// A grace note is not played, but its accidental holds like any other.
    void add_grace_note(const Spelling& spelling) { alteration_of(spelling); }
    /// Completes a note, chord or rest of `units` unit notes, after stretching it by `stretch`.
    void advance(double units, double stretch = 1);
    void rest_for_bars(int bars);
    /// Ties the last note of an unfinished chord, or else the whole note or chord before.
    void tie();
    /// Stretches the note before, at the cost of the next.
    void break_rhythm(double stretch) { broken_stretch_ = stretch; }
    void start_tuplet(double stretch, int notes);
    /// Goes back to the start of the bar, for a further line of notes.
    void overlay();
    void set_velocity(std::uint8_t velocity) { velocity_ = velocity; }
    void add_chord_symbol(const notation::ChordSign& chord);
    void add_pedal(bool down);
    void add_mark(notation::Mark mark);

    void add_barline(const Barline& barline);
    /// Goes on to a further line of music.
    void break_line(std::string_view line);
    void start_ending(notation::Passes endings);
    /// Sets the section of the bars begun from now on.
    void set_section(char section);
    /// Adds empty bars until there are `count`.
    void skip_to_bar(std::size_t count);

    notation::Part finish() &&;

private:
    struct Accidental {
        std::uint32_t scope = 0;
        int semitones = 0;
    };

    int alteration_of(const Spelling& spelling);
    const notation::WrittenNote* tied_note_at(std::size_t place) const;
    [[nodiscard]] bool is_cut_short() const;
    void write_pending_signs();
    void close_bar();
    void append_bar();
    void stretch_previous(double stretch);
    void move_onset(double stretch);

    std::string_view id_;
    Style style_;
    TuneState* tune_;
    notation::Part part_;
    notation::WrittenBar bar_;
    notation::Navigation next_marks_; ///< They were written in this bar, and belong to the next.
    notation::Time cursor_ = 0;
    std::uint8_t velocity_ = notation::default_velocity;

    std::uint32_t scope_ = 1; ///< Each bar and each overlay has accidentals of its own.
    std::array<Accidental, Spelling::places> accidentals_{};
    std::array<std::uint32_t, Spelling::places>
        last_note_at_{};                 ///< One more than the note's index.
    notation::Range previous_;           ///< The last complete note or chord.
    notation::Time previous_length_ = 0; ///< It is zero at the start of a bar.
    std::size_t signs_before_ = 0;       ///< Those written up to the last note or chord.
    double broken_stretch_ = 1;
    double tuplet_stretch_ = 1;
    int tuplet_notes_ = 0;
    bool in_ending_ = false;
    std::size_t open_lines_ = 0;   ///< They ended with no barline.
    std::size_t closed_lines_ = 0; ///< They ended with one.

    std::size_t last_tied_ = 0;
    std::pair<std::size_t, notation::Time> last_chord_symbol_{0, -1}; ///< Its bar and onset.
};

} // namespace rostrum::formats::abc
