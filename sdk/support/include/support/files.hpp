#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace rostrum {

namespace fs = std::filesystem;

/// Reads a whole file into `bytes`, reusing its buffer. A file past `limit` is refused unread.
/// Errors give the reason alone.
void read_file(const fs::path& path, std::string& bytes, std::size_t limit);

/// Errors name the file.
std::string read_file(const fs::path& path, std::size_t limit = std::string::npos);

enum class WriteMode { replace, append };

void write_file(const fs::path& path, std::string_view bytes, WriteMode mode = WriteMode::replace);

/// Writes under a hidden name and renames, so that a reader finds the old file or all of the new.
void replace_file(const fs::path& path, std::string_view bytes);

/// Makes a new folder whose path starts with `prefix`.
fs::path make_unique_folder(const fs::path& prefix);

} // namespace rostrum
