#pragma once

#include "store/file_lock.hpp"
#include "store/work_folder.hpp"

#include <rostrum/value.hpp>
#include <support/files.hpp>

namespace rostrum::store {

/// `ROSTRUM_CACHE`, or `rostrum` in the user's cache folder. Empty if there is no such folder.
fs::path default_cache_folder();

/// Folders of models and samples, known by a digest of all that made them. Processes can share it.
/// Nothing touches the disk until an entry is asked for. With an empty root nothing is kept.
class Cache {
public:
    explicit Cache(fs::path root) : root_(std::move(root)) {}
    Cache(const Cache&) = delete;
    Cache& operator=(const Cache&) = delete;

    struct Entry {
        fs::path folder;
        bool was_cached = false;
    };
    /// Fills an empty folder. What it leaves in `checkpoints` is there for a retry after a kill.
    using Build = std::function<void(const fs::path& folder, const fs::path& checkpoints)>;

    /// The entry for `key`, built first if it is missing or damaged. With a null key it is built
    /// anew, and lasts as long as this object. `label` is for listings.
    Entry obtain(const Value& key, const std::string& label, const Build& build);

    /// The entry for `key` if it is finished and sound. It does not wait for one that is being
    /// made.
    std::optional<Entry> find(const Value& key);

    /// Where jobs on a cluster have a folder each. `prune` removes the idle ones too.
    fs::path jobs_folder() const { return fs::weakly_canonical(fs::absolute(root_)) / "jobs"; }

    bool keeps_entries() const { return !root_.empty(); }
    /// An empty folder among the system's temporary files that lasts as long as this object.
    fs::path temporary_folder();

    struct Listed {
        std::string key;
        std::string label;
        std::uintmax_t bytes = 0;
        double idle_days = 0;
    };
    std::vector<Listed> list() const;
    /// Removes and returns the entries unused for so long. Refuses while a run uses the cache.
    std::vector<Listed> prune(double idle_days) const;

private:
    /// The folder of a key's entry, which `prune` now leaves alone.
    fs::path use(const Value& key);

    fs::path root_;
    std::optional<FileLock> in_use_;
    std::optional<WorkFolder> temporary_;
};

} // namespace rostrum::store
