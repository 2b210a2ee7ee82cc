#pragma once

#include <rostrum/abi.h>

#include <filesystem>
#include <span>

namespace rostrum::registry {

/// Loads a plugin library for good, checks that it speaks this host's ABI, and returns its plugins.
std::span<const rostrum_plugin* const> load_library(const std::filesystem::path& path);

} // namespace rostrum::registry
