#pragma once

#include <filesystem>
#include <vector>

namespace rostrum::platform {

/// Returns when these files or folders would survive a power cut. Throws if one cannot be stored.
void sync_to_disk(const std::vector<std::filesystem::path>& paths);

} // namespace rostrum::platform
