#pragma once

#include "store/file_lock.hpp"

#include <support/digest.hpp>
#include <support/files.hpp>

#include <map>
#include <memory>

namespace rostrum::store {

/// A set of files for a folder of the user's. They take the place of the set that the same
/// `owner` left there, together and only when all are written. A hidden ledger of digests tells
/// our files from the user's, which are never replaced. Outputs of different owners may be
/// filled at once.
class Output {
public:
    /// With `keeps_music_apart`, refuses a folder that holds someone else's music files.
    Output(const fs::path& folder, const std::string& owner, bool keeps_music_apart = false);
    ~Output();
    Output(const Output&) = delete;
    Output& operator=(const Output&) = delete;

    bool has(const std::string& name) const { return digests_.contains(name); }
    void write(const std::string& name, std::string_view bytes,
               WriteMode mode = WriteMode::replace);
    /// Adds a file, or a folder with all below it.
    void copy(const fs::path& source, const std::string& name);
    /// Returns the paths of the files.
    std::vector<fs::path> publish();

private:
    fs::path stage(const std::string& name);
    bool is_ours(const std::string& name) const;
    void save_ledger(const std::multimap<std::string, std::string>& entries) const;

    fs::path folder_;
    fs::path ledger_;
    fs::path staging_;
    bool keeps_music_apart_;
    std::shared_ptr<FileLock> lock_;
    std::multimap<std::string, std::string> earlier_;
    std::map<std::string, std::string> digests_;
    /// Of the files that are being appended to.
    std::map<std::string, RunningDigest> growing_;
};

} // namespace rostrum::store
