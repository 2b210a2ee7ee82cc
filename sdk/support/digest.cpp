#include <rostrum/error.hpp>
#include <support/digest.hpp>
#include <support/files.hpp>

#include <fmt/format.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <array>
#include <fstream>
#include <memory>
#include <set>

namespace rostrum {
namespace {

/// Reads a file in blocks, so that large weights need little memory.
template <class Visit> void for_each_block(const fs::path& path, Visit visit) {
    constexpr std::streamsize block_size = 1 << 18;
    std::ifstream file(path, std::ios::binary);
    if (!file) throw Error("cannot read " + path.string());
    const auto block = std::make_unique_for_overwrite<std::array<char, block_size>>();
    while (file.read(block->data(), block_size).gcount() > 0)
        visit(std::string_view(block->data(), static_cast<std::size_t>(file.gcount())));
}

std::string digest_of_file(const fs::path& path) {
    std::string digests;
    for_each_block(path, [&](std::string_view block) { digests += digest(block); });
    return digest(digests);
}

std::string hexadecimal(XXH128_hash_t hash) {
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

} // namespace

std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::string digest(std::string_view bytes) {
    return hexadecimal(XXH3_128bits(bytes.data(), bytes.size()));
}

struct RunningDigest::State : XXH3_state_t {};

RunningDigest::RunningDigest() : state_(std::make_unique<State>()) {
    XXH3_128bits_reset(state_.get());
}

RunningDigest::~RunningDigest() = default;

RunningDigest& RunningDigest::add(std::string_view bytes) {
    XXH3_128bits_update(state_.get(), bytes.data(), bytes.size());
    return *this;
}

RunningDigest& RunningDigest::add_file(const fs::path& file) {
    for_each_block(file, [&](std::string_view block) { add(block); });
    return *this;
}

std::string RunningDigest::so_far() const {
    return hexadecimal(XXH3_128bits_digest(state_.get()));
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
