#pragma once

#include "store/ledger.hpp"
#include "store/work_folder.hpp"

#include <support/digest.hpp>

#include <vector>

namespace rostrum::store {

/// A set of files for a folder of the user's. They wait in a hidden folder until a `Publication`
/// puts them in the place of the set that the same `owner` left there. The user's own files are
/// never replaced. Different outputs may be filled at once.
class Output {
public:
    /// With `keeps_music_apart`, refuses a folder that holds someone else's music files.
    Output(const fs::path& folder, const std::string& owner, bool keeps_music_apart = false);
    /// Leaves no trace of what was not published.
    ~Output();
    Output(const Output&) = delete;
    Output& operator=(const Output&) = delete;

    const fs::path& folder() const { return folder_; }
    const fs::path& ledger_path() const { return ledger_path_; }
    /// Where the file of that name is or would be, once links to folders are followed.
    fs::path real_path(const std::string& name) const;

    bool has(const std::string& name) const { return digests_.contains(name); }
    void write(const std::string& name, std::string_view bytes,
               WriteMode mode = WriteMode::replace);
    /// Adds a file, or a folder with all below it.
    void copy(const fs::path& source, const std::string& name);
    /// The owner's earlier files are to stay, unless new ones have their names.
    void keep_earlier_files() { keeps_earlier_ = true; }
    void set_recipe(std::string recipe) { recipe_ = std::move(recipe); }

    /// The record of what has been written so far.
    Ledger ledger() const { return {{digests_.begin(), digests_.end()}, recipe_}; }
    /// Throws if a file of that name could not be published, because one of the user's is there.
    void check_free(const std::string& name) const;

    /// Publishes this output alone, and returns the paths of its files.
    std::vector<fs::path> publish();

private:
    friend class Publication;

    fs::path staged(const std::string& name) const { return work_->path() / "new" / name; }
    void refuse_if_taken(const std::string& name) const;
    void discard() noexcept;

    fs::path folder_;
    fs::path real_folder_;
    fs::path ledger_path_;
    /// Folders below this one are removed at the end if they are empty.
    fs::path kept_folder_;
    bool keeps_music_apart_;
    bool keeps_earlier_ = false;
    std::optional<WorkFolder> work_;
    std::string recipe_;
    std::map<std::string, std::string> digests_;
    /// The digests so far of the files that are being appended to.
    std::map<std::string, RunningDigest> growing_;
};

/// The absolute path of a folder that need not exist yet, with its links followed.
fs::path real_folder(const fs::path& folder);

/// Removes `folder` and then its parents for as long as they are empty, up to but not `kept`.
void remove_empty_folders(fs::path folder, const fs::path& kept);

} // namespace rostrum::store
