#pragma once

#include <support/files.hpp>

namespace rostrum::store {

/// A folder for unfinished files that is removed with this object. Its name tells which process
/// made it, so that what a killed process left can be cleared away without any lock.
class WorkFolder {
public:
    /// Its path starts with `prefix`. Abandoned folders of that prefix are removed.
    explicit WorkFolder(const fs::path& prefix);
    ~WorkFolder();
    WorkFolder(const WorkFolder&) = delete;
    WorkFolder& operator=(const WorkFolder&) = delete;

    const fs::path& path() const { return path_; }
    /// Whether another folder of the same prefix exists.
    bool has_neighbour() const;

private:
    fs::path prefix_;
    fs::path path_;
};

} // namespace rostrum::store
