#pragma once

#include "kit/arrangement/song.hpp"

#include <span>

/// A layout is a training song without its notes: its tempo, metre and key, its tracks' roles, and
/// for each bar of each track whether it plays and what it follows. New songs are written to one.
namespace rostrum::generators::arrangement {

/// For a model's state. Of a large corpus it keeps a sample. Names that few songs share, such as
/// their authors' credits, give way to the instrument's family.
Value store_layouts(std::span<const Song* const> songs);
/// Their cells are planned, and have no notes.
std::vector<Song> load_layouts(const StateField& state);

/// Whether the role has a name, and it is this in any letter case.
bool is_named(const Role& role, std::string_view name);
/// Whether a user's word, in any letter case, is the role's name or its instrument's family, or is
/// "melody", "chords" or "drums" and true of it.
bool answers_to(const Role& role, std::string_view word);
/// All that some role answers to, for a message.
std::string known_words(std::span<const Song> layouts);

/// For each of a song's parts, the layout's part that it stands for, or -1: by name, and otherwise
/// by its manner.
std::vector<int> match_parts(const Song& song, const Song& layout);

} // namespace rostrum::generators::arrangement
