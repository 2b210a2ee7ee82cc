#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

namespace rostrum::evaluate {

/// Finds a piece by the name of its counterpart, which may have another extension or lie in another
/// folder.
class NameIndex {
public:
    /// Pieces are numbered in the order added.
    void add(const std::string& name);
    /// None if no piece is called so, or several fit equally.
    std::optional<std::size_t> find(const std::string& name) const;
    /// As `find`, or else the piece that `name` is an excerpt of.
    std::optional<std::size_t> find_source(const std::string& name) const;

private:
    /// From the exact name to the loosest form of it. An ambiguous one has no piece.
    std::array<std::map<std::string, std::optional<std::size_t>>, 3> by_form_;
    std::size_t count_ = 0;
};

} // namespace rostrum::evaluate
