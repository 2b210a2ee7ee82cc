#pragma once

#include "corpus/corpus.hpp"

#include <string>

namespace rostrum::corpus {

/// Chooses tracks: `all`, `first`, `melody`, `drums`, an index from 0, an instrument family or a
/// track's name. `family:` or `name:` in front settles a doubt, and commas join selectors.
class Selector {
public:
    explicit Selector(std::string_view text);

    /// The names of tracks that it asks for.
    std::vector<std::string> names() const;
    /// Says of each of `all_tracks()` whether it is chosen.
    std::vector<bool> choose(const Piece& piece) const;
    /// Removes the other tracks. With `all` it changes nothing.
    void apply(Score& score) const;

    /// Throws `UsageError`, with the nearest name, if a term is a name that no track in any of the
    /// sets has. It reads only as far as it must.
    void check_names(std::span<const Corpus> sets) const;

private:
    struct Term {
        enum class Kind : std::uint8_t { all, first, melody, position, family, name };

        Kind kind;
        std::string text;
        std::uint32_t position = 0;
    };

    static Term parse(std::string_view term);

    std::vector<Term> terms_;
};

} // namespace rostrum::corpus
