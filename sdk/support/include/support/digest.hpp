#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace rostrum {

std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed = 0);

/// 32 hexadecimal digits that stand for the bytes (XXH3).
std::string digest(std::string_view bytes);

/// The same `digest`, of bytes that come in parts.
class RunningDigest {
public:
    RunningDigest();
    ~RunningDigest();
    RunningDigest(const RunningDigest&) = delete;
    RunningDigest& operator=(const RunningDigest&) = delete;

    RunningDigest& add(std::string_view bytes);
    RunningDigest& add_file(const std::filesystem::path& file);
    std::string so_far() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// The digest of a file, or of the files below a folder with their relative names.
std::string digest_of_path(const std::filesystem::path& path);

} // namespace rostrum
