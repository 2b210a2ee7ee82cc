#pragma once

#include <filesystem>

namespace rostrum {

/// Opens a file or folder and calls `flush`, such as `fsync`, on it. Errors name the path, and a
/// file system that cannot flush is none.
void sync_path(const std::filesystem::path& path, int (*flush)(int));

} // namespace rostrum
