#include "platform/disk.hpp"

#include <support/sync.hpp>

#include <sys/stat.h>
#include <unistd.h>

#include <set>

namespace rostrum::platform {

void sync_to_disk(const std::vector<std::filesystem::path>& paths) {
    // Each fsync waits for the disk, so many files are flushed with their whole file system.
    constexpr std::size_t most_one_by_one = 16;
    std::set<dev_t> flushed;
    for (const std::filesystem::path& path : paths) {
        struct stat status{};
        if (paths.size() <= most_one_by_one || stat(path.c_str(), &status) != 0) {
            sync_path(path, fsync);
        } else if (flushed.insert(status.st_dev).second) {
            sync_path(path, syncfs);
        }
    }
}

} // namespace rostrum::platform
