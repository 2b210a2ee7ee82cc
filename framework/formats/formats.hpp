#pragma once

#include "formats/archive.hpp"
#include "formats/faults.hpp"
#include "formats/limits.hpp"

#include <rostrum/score.hpp>

#include <functional>
#include <optional>
#include <string>

/// Turns bytes into scores and back. Errors are `FormatError`s that give the reason alone.
namespace rostrum::formats {

inline constexpr std::size_t max_file_bytes = limits::file_bytes.most;

enum class Format { midi, abc, musicxml };

/// Goes by the name's extension, in any letter case.
std::optional<Format> format_of(std::string_view file_name);
/// As `format_of`, for a file that the user names directly. Such a `.txt` is ABC, as models save
/// it.
std::optional<Format> format_of_named_file(std::string_view file_name);
bool is_archive(std::string_view file_name);

/// Whether a file named as MusicXML is plainly XML of another kind. Reads only its start.
bool is_foreign_xml(std::string_view bytes);

/// Cuts an ABC file into tunes that `decode` reads alone. `label` is the tune's X: number, made
/// unique in the file.
void split_abc(std::string_view text,
               const std::function<void(std::string label, std::string tune)>& take);

/// Clears `into`, reusing its buffers, and reads one piece. It does not set the name, and leaves
/// sorting to `Score::view` or `Score::normalise`. Gives the faults that it read past.
Faults decode(std::string_view bytes, Format format, Score& into);

/// A format 1 MIDI file that reads back as the same piece.
std::string write_midi(const Piece& piece);

} // namespace rostrum::formats
