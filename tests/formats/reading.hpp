// What the tests of the readers share.
#pragma once

#include "formats/formats.hpp"

#include <array>
#include <string>
#include <vector>

namespace rostrum::formats::test {

/// Start, end and pitch.
using Notes = std::vector<std::array<Tick, 3>>;
/// Tick, numerator and denominator.
using Metres = std::vector<std::array<Tick, 3>>;

/// Names and contents.
using Members = std::vector<std::pair<std::string, std::string>>;

Members tunes_of(std::string_view abc);

/// The first piece in `bytes`, sorted.
Score read_piece(Format format, std::string_view bytes);

/// Why `bytes` is refused, or "accepted".
std::string refusal(Format format, std::string_view bytes);

Notes notes_of(const Score& score, std::uint32_t track = 0);
Metres metres_of(const Score& score);

/// A track's pitches as "C4 F#4".
std::string names_of(const Score& score, std::uint32_t track = 0);

/// All that a score holds, as text.
std::string describe(const Score& score);

std::string bytes(std::initializer_list<int> values);
std::string repeated(std::string_view text, std::size_t times);
std::string midi_chunk(std::string_view id, std::string_view content);
std::string midi_file(const std::vector<std::string>& tracks, int format = 1, int division = 96);

/// A partwise score with a part for each string of measures.
std::string musicxml_file(const std::vector<std::string>& parts);

/// An archive of the type that `extension` names.
std::string pack(const std::string& extension, const Members& members);

} // namespace rostrum::formats::test

#define EXPECT_REFUSED(format, input, words)           \
    EXPECT_PRED_FORMAT2(::testing::IsSubstring, words, \
                        ::rostrum::formats::test::refusal(format, input))
