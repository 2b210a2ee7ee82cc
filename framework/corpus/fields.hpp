#pragma once

#include <rostrum/value.hpp>

#include <filesystem>
#include <string>
#include <vector>

/// Named fields in a path, such as `runs/{system}/seed{seed}`.
namespace rostrum::corpus {

/// The field that names a system. Its values stay text, whatever they look like.
inline constexpr const char* system_field = "system";

/// The pieces for which each field has one value.
struct FieldMatch {
    /// The pattern with the values in place: a file, a folder or a glob.
    std::filesystem::path path;
    /// The value of each field, which is a number if it reads as one.
    Value labels = Value::object();
};

/// The matches that hold music, in the order of their values, or none if `pattern` has no field.
/// A folder or file whose name really has braces is no field.
std::vector<FieldMatch> match_fields(const std::filesystem::path& pattern);

/// The path up to its first field, less a word that only announces it, as in `rnn_seed{seed}`.
std::filesystem::path before_fields(const std::filesystem::path& pattern);

} // namespace rostrum::corpus
