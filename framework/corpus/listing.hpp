#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace rostrum::corpus {

/// Lies in a folder while its files are being replaced, so that a killed run's half is refused.
inline constexpr const char* unfinished_mark = ".rostrum-unfinished";

struct Listing {
    std::filesystem::path folder;
    /// Relative to `folder`, sorted.
    std::vector<std::string> names;
};

/// The music files of a folder or glob, or the one file named.
Listing list_files(const std::filesystem::path& path);

/// Whether any part of a relative path is hidden or is `__MACOSX`.
bool is_hidden(std::string_view name);

} // namespace rostrum::corpus
