#pragma once

#include <filesystem>
#include <functional>

namespace rostrum::store {

/// A lock on a file or folder between processes. The system frees it if its holder is killed.
/// On a file system without locks it does nothing, so no result may depend on it.
class FileLock {
public:
    enum class Mode { shared, exclusive };

    /// Makes the file if nothing is there. Calls `on_wait` once if another process holds it.
    FileLock(const std::filesystem::path& path, Mode mode,
             const std::function<void()>& on_wait = {});
    ~FileLock();
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;

private:
    int descriptor_;
};

} // namespace rostrum::store
