#pragma once

#include "kit/arrangement/assignment.hpp"
#include "kit/arrangement/reader.hpp"

#include <rostrum/random.hpp>

/// The four things that a model of arrangements does. Each is a commission to the same network.
namespace rostrum::generators::arrangement {

/// What an output keeps of a primer, and the same as a song.
struct Primer {
    Score score;
    Reading reading;
    std::vector<Gap> gaps{};
};

/// Bars counted from 1, with both ends included.
using BarRanges = std::vector<std::pair<int, int>>;
/// Reads texts such as "9-12" and "20", and joins those that meet. Throws `UsageError`.
BarRanges parse_bars(std::span<const std::string> texts);

/// These tell `usage` why if they make nothing. The piece has notes.
std::optional<Primer> read_primer(const Piece& piece, Usage& usage);
/// The piece without the notes that start in those of its bars.
std::optional<Primer> read_primer(const Piece& piece, const BarRanges& bars, Usage& usage);

/// A whole song to the layout. `bars` is 0 for the layout's own length, and `form` may be empty.
Assignment new_song(const Song& layout, int bars, std::span<const FormSection> form);

/// `bars` more bars of the primer's tracks, and of those that it lacks and most layouts have.
Assignment continuation(const Primer& primer, int bars, std::span<const Song> layouts,
                        Random& random);

/// The parts that an accompaniment can add: one for each word, or without words all that the song
/// lacks of a layout. They come from layouts of about its tempo. Throws for an unknown word.
std::vector<Role> roles_to_add(const Song& song, std::span<const std::string> words,
                               std::span<const Song> layouts, Random& random);
/// The primer's tracks, marked as given, and new ones in these roles.
Assignment accompaniment(const Primer& primer, std::span<const Role> roles);

/// The primer with new notes in its gaps.
Assignment infilling(const Primer& primer);

} // namespace rostrum::generators::arrangement
