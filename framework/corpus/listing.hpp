#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace rostrum::corpus {

/// Lies in a folder while its files are being replaced, so that a killed run's half is refused.
inline constexpr const char* unfinished_mark = ".rostrum-unfinished";

/// Lists the pieces that rostrum wrote to its folder, a digest and a name on each line.
inline constexpr const char* pieces_ledger = ".rostrum-pieces";

inline constexpr const char* no_reader =
    "this kind of file is not read; convert it to MIDI, MusicXML or ABC";

struct Listing {
    std::filesystem::path folder;
    /// Relative to `folder`, sorted.
    std::vector<std::string> names;
    /// Those of `names` that will not be read, each with the reason.
    std::map<std::string, std::string> passed_over;
    bool is_one_file = false;
};

/// The music files and archives of a folder or glob, or the one file named. Pieces that rostrum
/// wrote to a subfolder are passed over, unless they are all there is or a glob picks that folder.
Listing list_files(const std::filesystem::path& path);

/// Whether `list_files` would find anything.
bool has_music(const std::filesystem::path& path);

/// The globs that `{a,b}` stands for.
std::vector<std::string> expand_braces(const std::string& pattern);

/// The field that braces around this make, or nothing: `seed` for "Seed" and for "seed:02d".
std::string field_name(std::string_view in_braces);

/// Whether the name is that of a music file or an archive that can be read.
bool is_readable(std::string_view name);

/// Whether the name is that of a music file of a kind that has no reader.
bool is_unsupported_music(std::string_view name);

/// Whether any part of a relative path is hidden or is `__MACOSX`.
bool is_hidden(std::string_view name);

} // namespace rostrum::corpus
