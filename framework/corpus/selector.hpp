#pragma once

#include "corpus/corpus.hpp"

#include <string>

namespace rostrum::corpus {

/// Chooses tracks: `all`, `first`, `melody`, `drums`, an index from 0, an instrument family or a
/// track's name. `family:` or `name:` in front settles a doubt, and commas join selectors.
class Selector {
public:
    explicit Selector(std::string_view text);

    /// Removes the other tracks. With `all` it changes nothing.
    void apply(Score& score) const;

    /// Throws `UsageError`, with the nearest name, if a term is a name that no track in any of the
    /// sets has. It reads only as far as it must.
    void check_names(std::span<const Corpus> sets) const;

private:
    std::vector<std::string> terms_;
};

} // namespace rostrum::corpus
