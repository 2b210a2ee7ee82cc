// The values of ABC's information fields. A metre or a length that cannot be read is a
// FormatError.
#pragma once

#include "formats/notation/written_score.hpp"
#include "formats/scanner.hpp"

#include <array>
#include <optional>
#include <string_view>

namespace rostrum::formats::abc {

struct Key {
    notation::KeySign sign;
    std::array<int, 7> alterations{}; ///< Semitones added to each note letter, from C.
};

/// How a voice's written notes sound. Each setting is replaced separately, and is empty until a
/// field states it.
struct Clef {
    std::optional<int> clef_octaves;
    std::optional<int> octaves;
    std::optional<int> semitones;
    std::optional<bool> is_percussion;

    [[nodiscard]] int transposition() const {
        return (12 * (clef_octaves.value_or(0) + octaves.value_or(0))) + semitones.value_or(0);
    }
    /// Takes from the header's clef what the voice's own field did not state.
    void inherit(const Clef& header);
};

/// `K:`. What the field does not mention is left as it is. False if it names neither key nor clef.
bool read_key(std::string_view value, Key& key, Clef& clef);

/// The semitones of `^`, `^^`, `=`, `_` or `__`, if one comes next.
std::optional<int> read_accidental(Scanner& in);

/// What follows the voice's identifier in `V:`. True if it is written as score converters write
/// it, with `nm=` or a clef's name alone.
bool read_voice_properties(std::string_view value, std::string& name, Clef& clef);

/// `M:`. Empty for free metre.
std::optional<notation::Signature> read_metre(std::string_view value);

/// `L:`
notation::Time read_unit_length(std::string_view value);

/// `Q:`. Empty if the field holds only words.
std::optional<notation::TempoSign> read_tempo(std::string_view value, notation::Time unit_length);

/// A header's `P:`, such as "A(BC)2", written out. Empty if the field holds other text.
std::string read_form(std::string_view value);

} // namespace rostrum::formats::abc
