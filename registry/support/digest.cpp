#include <registry/digest.hpp>
#include <registry/files.hpp>
#include <rostrum/error.hpp>

#include <fmt/format.h>
#include <xxhash.h>

#include <fstream>
#include <set>

namespace rostrum {
namespace {

/// In blocks, since weights can be larger than memory should grow.
std::string digest_of_file(const fs::path& path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw Error("cannot read " + path.string());
    std::string block(std::size_t{1} << 18U, '\0');
    std::string digests;
    while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
        digests += digest({block.data(), static_cast<std::size_t>(file.gcount())});
    }
    return digest(digests);
}

} // namespace

std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::string digest(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string digest_of_path(const fs::path& path) {
    if (!fs::is_directory(path)) return digest_of_file(path);
    std::set<fs::path> files;
    for (const auto& entry :
         fs::recursive_directory_iterator(path, fs::directory_options::follow_directory_symlink)) {
        if (entry.is_regular_file()) files.insert(entry.path());
    }
    std::string listing;
    for (const fs::path& file : files)
        listing += digest(file.lexically_relative(path).string()) + digest_of_file(file);
    return digest(listing);
}

} // namespace rostrum
