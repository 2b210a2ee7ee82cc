#pragma once

#include <support/files.hpp>

#include <map>
#include <optional>

namespace rostrum::store {

/// The hidden record of the files that one owner wrote in a folder. It tells them from the user's
/// own, and from those that the user has edited.
struct Ledger {
    static constexpr std::string_view prefix = ".rostrum-";

    /// Digests by relative name. A name has two while its file is being replaced.
    std::multimap<std::string, std::string> files;
    /// A digest of the steps that made the files, or empty if those are not known.
    std::string recipe;

    static fs::path path(const fs::path& folder, const std::string& owner);
    /// A missing ledger is an empty one.
    static Ledger read(const fs::path& path);
    std::string text() const;

    /// The digest of `folder / name`, if that is a file on record here and is unedited.
    std::optional<std::string> digest_if_intact(const fs::path& folder,
                                                const std::string& name) const;
};

/// Whether a name is relative and cannot lead out of its folder, links aside.
bool stays_inside(const std::string& name);

/// Whether a visible file is in no ledger of `folder`, or has been edited. Subfolders that have
/// ledgers of their own are passed over.
bool holds_users_files(const fs::path& folder);

} // namespace rostrum::store
