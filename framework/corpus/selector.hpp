#pragma once

#include <rostrum/score.hpp>

#include <string>

namespace rostrum::corpus {

/// Chooses tracks: `all`, `first`, `melody`, `drums`, an index from 0, an instrument family or a
/// track's name. `family:` or `name:` in front settles a doubt, and commas join selectors.
class Selector {
public:
    explicit Selector(std::string_view text);

    /// Removes the other tracks. With `all` it changes nothing.
    void apply(Score& score) const;

private:
    std::vector<std::string> terms_;
};

} // namespace rostrum::corpus
