#pragma once

#include "formats/abc/fields.hpp"
#include "formats/abc/repeat_signs.hpp"

#include <utility>

namespace rostrum::formats::abc {

/// How far through its bar an accidental reaches.
enum class AccidentalReach : std::uint8_t { own_note, own_octave, all_octaves };

/// What fields and directives set. A new voice starts with the header's.
struct Style {
    Key key;
    Transposition transposition;
    notation::Signature signature;
    notation::Time unit_length = 0; ///< Zero until the header sets it or ends.
    AccidentalReach accidental_reach = AccidentalReach::all_octaves;
    std::optional<notation::TempoSign> tempo; ///< Waiting for the next note or rest.
    int program = 0;
    bool drums = false;

    /// The unit note length, which follows from the metre where no "L:" gives it.
    [[nodiscard]] notation::Time unit() const {
        const int fallback = 4 * signature.beats < 3 * signature.beat_unit ? 16 : 8;
        return unit_length > 0 ? unit_length : notation::whole_note / fallback;
    }
};

/// A note as it is spelt.
struct Spelling {
    int step = 0;   ///< 0 is C.
    int octave = 0; ///< 0 starts at middle C.
    std::optional<int> accidental;
    double units = 1; ///< Length in unit notes.
};

struct Barline {
    int times = 0; ///< How often the music before it is played; zero without a repeat sign.
    bool starts_repeat = false;
    bool is_double = false;
};

/// Gathers one voice's symbols into a staff, and knows how each bears on those that follow.
class Voice {
public:
    Voice(std::string_view id, const Style& style) : id_(id), style_(style) {}

    [[nodiscard]] const std::string& id() const { return id_; }
    [[nodiscard]] bool at_barline() const { return cursor_ == 0 && bar_.length == 0; }
    [[nodiscard]] bool after_repeat() const {
        return at_barline() && !staff_.bars.empty() && staff_.bars.back().route.times > 0;
    }
    Style& style() { return style_; }
    std::string& name() { return staff_.name; }

    /// Adds a note to the note or chord that `advance` completes.
    void add_note(const Spelling& spelling);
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

    void add_barline(const Barline& barline);
    void start_ending(std::uint32_t endings);
    /// The section of bars begun from now on.
    void set_section(char section);

    notation::Staff finish() &&;

private:
    struct Accidental {
        std::size_t bar = 0; ///< One more than the index of the bar in which it stands.
        int semitones = 0;
    };
    static constexpr int lowest_octave = -6;
    static constexpr std::size_t staff_places = 13UL * 7;

    std::uint8_t pitch_of(const Spelling& spelling);
    void write_pending_signs();
    void close_bar();
    void stretch_previous(double stretch);
    void move_onset(double stretch);

    std::string id_;
    Style style_;
    notation::Staff staff_;
    notation::WrittenBar bar_;
    notation::Time cursor_ = 0;
    std::uint8_t velocity_ = notation::default_velocity;
    std::optional<notation::KeySign> written_key_;

    std::array<Accidental, staff_places> accidentals_{};
    std::array<std::size_t, staff_places> last_note_at_{}; ///< One more than the note's index.
    notation::Range previous_;                             ///< The last complete note or chord.
    notation::Time previous_length_ = 0;                   ///< Zero at the start of a bar.
    std::size_t signs_before_ = 0; ///< Those written up to the last note or chord.
    double broken_stretch_ = 1;
    double tuplet_stretch_ = 1;
    int tuplet_notes_ = 0;

    std::size_t last_tied_ = 0;
    std::pair<std::size_t, notation::Time> last_chord_symbol_{0, -1}; ///< Its bar and onset.
    RepeatSigns repeats_{0};
};

} // namespace rostrum::formats::abc
