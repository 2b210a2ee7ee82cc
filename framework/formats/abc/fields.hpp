// The values of ABC's information fields. Each function throws FormatError for a value it cannot
// read.
#pragma once

#include "formats/notation/sheet.hpp"
#include "formats/scanner.hpp"

#include <array>
#include <optional>
#include <string_view>

namespace rostrum::formats::abc {

struct Key {
    notation::KeySign sign;
    std::array<int, 7> alterations{}; ///< Semitones added to each note letter, from C.
};

/// How far a voice sounds from its written pitch. Each part is replaced separately.
struct Transposition {
    int clef_octaves = 0;
    int octaves = 0;
    int semitones = 0;
    int midi_semitones = 0;

    [[nodiscard]] int total() const {
        return (12 * (clef_octaves + octaves)) + semitones + midi_semitones;
    }
};

/// `K:`. What the field does not mention is left as it is.
void read_key(std::string_view value, Key& key, Transposition& transposition);

/// The semitones of `^`, `^^`, `=`, `_` or `__`, if one comes next.
std::optional<int> read_accidental(Scanner& in);

/// What follows the voice's identifier in `V:`.
void read_voice_properties(std::string_view value, std::string& name, Transposition& transposition);

/// `M:`. Free metre reads as 4/4.
notation::Signature read_metre(std::string_view value);

/// `L:`
notation::Time read_unit_length(std::string_view value);

/// `Q:`. Empty if the field holds only words.
std::optional<notation::TempoSign> read_tempo(std::string_view value, notation::Time unit_length);

/// A header's `P:`, such as "A(BC)2", written out. Empty if the field holds other text.
std::string read_form(std::string_view value);

} // namespace rostrum::formats::abc
