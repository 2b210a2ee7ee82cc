#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace rostrum {

std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed = 0);

/// 32 hexadecimal digits that stand for the bytes (XXH3).
std::string digest(std::string_view bytes);

/// The digest of a file, or of the files below a folder with their relative names.
std::string digest_of_path(const std::filesystem::path& path);

} // namespace rostrum
