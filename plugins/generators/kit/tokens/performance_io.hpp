#pragma once

#include "kit/tokens/performance.hpp"
#include "kit/tokens/style.hpp"

#include <rostrum/generator.hpp>

#include <span>
#include <vector>

/// What the generators of performances share between the host's jobs and their tokens.
namespace rostrum::generators::performance {

/// A longer piece is left out: its silences alone would fill the memory.
inline constexpr int longest_piece_hours = 3;

/// Some of a piece's notes in seconds, in order of onset.
TimedNotes timed_notes(const Piece& piece, std::span<const Note> notes);

/// The notes of all pitched tracks, as the pedal lengthens them.
TimedNotes read_notes(const Piece& piece);

/// The mean tempo, the main metre and the first program of a piece that has pitched notes.
Style style_of(const Piece& piece);

/// A request for `seconds` more after the prefix, under the `guide`.
Request request_for(std::uint64_t seed, Tokens prefix, double seconds, bool redirects);

/// The events as a piece in this style, moved back by its shift, and cut `seconds` after the
/// `primer` that they start with.
Score write(std::span<const Token> tokens, std::span<const Token> primer, double seconds,
            const Style& style);

} // namespace rostrum::generators::performance
