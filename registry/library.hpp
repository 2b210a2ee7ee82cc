#pragma once

#include <rostrum/abi.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <vector>

namespace rostrum::registry {

/// Loads a plugin library for good, checks that it speaks this host's ABI, and returns its plugins.
std::vector<rostrum_plugin> load_library(const std::filesystem::path& path);

/// A copy of a plugin's table, which starts with its size. The fields that are newer than the
/// plugin keep their defaults, and those that are newer than this host are left out.
template <class Table> Table at_current_size(const void* table) {
    Table copy{};
    std::memcpy(static_cast<void*>(&copy), table,
                std::min(*static_cast<const std::size_t*>(table), sizeof(Table)));
    return copy;
}

} // namespace rostrum::registry
