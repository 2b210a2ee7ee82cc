#pragma once

#include "store/file_lock.hpp"
#include "store/output.hpp"

#include <deque>
#include <set>

namespace rostrum::store {

/// Puts several outputs in place, all or none. Every conflict is found before a file moves, and a
/// failure while they move is undone.
class Publication {
public:
    /// Given a real path, says why that file must stay as it is, or nothing if it may go.
    using Guard = std::function<std::string(const fs::path&)>;

    /// Waits for other runs that are publishing to these real `folders`.
    explicit Publication(const std::set<fs::path>& folders, Guard guard = {});

    /// Throws if the output would replace a file of the user's, or one that the guard keeps. A file
    /// that already has the right bytes stays.
    void add(Output& output);
    /// Removes the earlier files of an output that has no new ones, and their ledger.
    void retire(Output& output);
    /// Replaces the output's ledger and none of its files.
    void add_ledger(Output& output, const Ledger& ledger);

    void commit();

private:
    /// A file that is to appear, or with no `staged` to go. What was there waits at `backup`.
    struct Move {
        // Text takes a fraction of the memory of paths, and a run may move a million files.
        std::string staged;
        std::string target;
        std::string backup;
    };
    struct LedgerChange {
        Move move;
        std::string text;
    };

    void add_files(Output& output);
    Move move_for(const Output& output, const fs::path& staged, const fs::path& target);
    void move_all();
    /// `move` must last until the commit ends.
    void make(const Move& move);

    Guard guard_;
    std::deque<FileLock> locks_;
    std::set<std::string> claimed_;
    std::vector<Move> removals_;
    std::vector<Move> arrivals_;
    std::vector<LedgerChange> ledgers_;
    /// The marks that make readers refuse a folder of pieces while its files move.
    std::vector<Move> marks_;
    std::vector<Move> mark_removals_;
    std::vector<std::string> unchanged_;
    /// Subfolders that removals may leave empty, each with the folder that it is below.
    std::set<std::pair<fs::path, fs::path>> emptied_;
    std::size_t backups_ = 0;
    std::vector<std::function<void()>> undo_;
};

} // namespace rostrum::store
