#pragma once

#include <array>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace rostrum::evaluate {

/// Finds a piece by the name of its counterpart, which may have another extension or case, or lie
/// in another folder.
class NameIndex {
public:
    NameIndex() = default;
    explicit NameIndex(std::span<const std::string> names);

    /// None if no piece is called so, or several fit equally.
    std::optional<std::size_t> find(const std::string& name) const;
    /// As `find`, or else the piece that `name` is an excerpt of.
    std::optional<std::size_t> find_source(const std::string& name) const;
    /// The piece of whose name `name` holds the most words, as `gen_7_take2.mid` does of `7.mid`.
    /// Words with which all the pieces' names start or end may be absent.
    std::optional<std::size_t> find_within(const std::string& name) const;

private:
    /// A key that several pieces share has none.
    template <class Key> using Pieces = std::map<Key, std::optional<std::size_t>>;

    /// From the exact name to the loosest form of it.
    std::array<Pieces<std::string>, 3> by_form_;
    Pieces<std::vector<std::string>> by_words_;
};

} // namespace rostrum::evaluate
