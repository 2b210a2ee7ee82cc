#include "store/publication.hpp"

#include "corpus/listing.hpp"
#include "platform/disk.hpp"
#include "runtime/cancel.hpp"

#include <rostrum/error.hpp>

#include <fmt/format.h>

#include <ranges>

namespace rostrum::store {
namespace {

bool is_there(const fs::path& path) {
    return fs::exists(fs::symlink_status(path));
}

bool is_ledger_there(const fs::path& path) {
    return fs::is_regular_file(fs::symlink_status(path));
}

} // namespace

Publication::Publication(const std::set<fs::path>& folders, Guard guard)
    : guard_(std::move(guard)) {
    // Each lock is an open file. Two runs of one graph meet at the first folder already.
    constexpr int most_locks = 64;
    for (const fs::path& folder : folders | std::views::take(most_locks))
        locks_.emplace_back(folder, FileLock::Mode::exclusive);
}

Publication::Move Publication::move_for(const Output& output, const fs::path& staged,
                                        const fs::path& target) {
    return {staged, target, output.work_->path() / std::to_string(backups_++)};
}

void Publication::add_files(Output& output) {
    const Ledger earlier = Ledger::read(output.ledger_path_);
    const auto objection_to = [&](const fs::path& file) { return guard_ ? guard_(file) : ""; };
    const auto give_up = [&](const fs::path& file) {
        if (const std::string objection = objection_to(file); !objection.empty())
            throw Error(objection);
    };
    for (const auto& [name, digest] : output.digests_) {
        runtime::throw_if_cancelled();
        const fs::path file = output.real_path(name);
        if (!claimed_.insert(file).second)
            throw Error(fmt::format("{} would be written twice", (output.folder_ / name).string()));
        const auto found = earlier.digest_if_intact(output.folder_, name);
        if (found == digest) {
            if (objection_to(file).empty()) unchanged_.push_back(file);
            continue;
        }
        found ? give_up(file) : output.refuse_if_taken(name);
        arrivals_.push_back(move_for(output, output.staged(name), file));
    }
    for (const auto& [name, digest] : earlier.files) {
        // Only a killed run leaves a name with two digests, and so the need to read its file.
        if (output.keeps_earlier_ && is_there(output.real_path(name)) &&
            (earlier.files.count(name) == 1 ||
             earlier.digest_if_intact(output.folder_, name) == digest))
            output.digests_.emplace(name, digest);
        if (output.has(name) || earlier.digest_if_intact(output.folder_, name) != digest) continue;
        const fs::path file = output.real_path(name);
        give_up(file);
        removals_.push_back(move_for(output, {}, file));
        emptied_.emplace((output.real_folder_ / name).parent_path(), output.real_folder_);
    }
}

void Publication::add(Output& output) {
    const std::size_t moves_before = arrivals_.size() + removals_.size();
    add_files(output);
    const bool changes = arrivals_.size() + removals_.size() > moves_before;
    const fs::path mark = output.real_folder_ / corpus::unfinished_mark;
    if (output.keeps_music_apart_ && (changes || is_there(mark))) {
        marks_.push_back(move_for(output, output.work_->path() / "mark", mark));
        write_file(marks_.back().staged, "");
        mark_removals_.push_back(move_for(output, {}, mark));
    }
    const bool is_guarded = guard_ && !guard_(output.ledger_path_).empty();
    if (changes || !is_guarded || !is_there(output.ledger_path_))
        add_ledger(output, output.ledger());
}

void Publication::retire(Output& output) {
    add_files(output);
    ledgers_.push_back({move_for(output, {}, output.ledger_path_), ""});
}

void Publication::add_ledger(Output& output, const Ledger& ledger) {
    const std::string text = ledger.text();
    if (is_ledger_there(output.ledger_path_) && read_file(output.ledger_path_) == text) return;
    ledgers_.push_back(
        {move_for(output, output.work_->path() / "ledger", output.ledger_path_), text});
    write_file(ledgers_.back().move.staged, text);
}

void Publication::make(const Move& move) {
    const bool replaces = is_there(move.target);
    if (replaces) {
        // A second link keeps the old file in its place until the new one is there.
        std::error_code no_links;
        if (!move.staged.empty()) fs::create_hard_link(move.target, move.backup, no_links);
        if (move.staged.empty() || no_links) fs::rename(move.target, move.backup);
        undo_.emplace_back([&move] { fs::rename(move.backup, move.target); });
    }
    if (move.staged.empty()) return;
    const fs::path folder = fs::path(move.target).parent_path();
    if (!replaces && fs::create_directories(folder))
        undo_.emplace_back([folder] { fs::remove(folder); });
    fs::rename(move.staged, move.target);
    if (!replaces) undo_.emplace_back([&move] { fs::remove(move.target); });
}

void Publication::move_all() {
    // Old and new files are both on record while they move, so a killed run can be repeated.
    std::vector<const Move*> final_ledgers;
    for (const auto& [move, text] : ledgers_) {
        if (!is_ledger_there(move.target)) {
            make(move);
            continue;
        }
        undo_.emplace_back([path = move.target, size = fs::file_size(move.target)] {
            fs::resize_file(path, size);
        });
        write_file(move.target, "\n" + text, WriteMode::append);
        final_ledgers.push_back(&move);
    }
    for (const auto* moves : {&marks_, &removals_, &arrivals_}) {
        for (const Move& move : *moves) make(move);
    }
    for (const Move* ledger : final_ledgers) make(*ledger);
    for (const Move& removal : mark_removals_) make(removal);
}

void Publication::commit() {
    std::vector<fs::path> staged;
    std::set<fs::path> folders;
    const auto note = [&](const Move& move) {
        if (!move.staged.empty()) staged.emplace_back(move.staged);
        folders.insert(fs::path(move.target).parent_path());
    };
    for (const auto* moves : {&marks_, &removals_, &arrivals_}) std::ranges::for_each(*moves, note);
    std::ranges::for_each(ledgers_, note, &LedgerChange::move);
    platform::sync_to_disk(staged);
    runtime::throw_if_cancelled();
    try {
        move_all();
        platform::sync_to_disk({folders.begin(), folders.end()});
    } catch (...) {
        for (const auto& undo : std::views::reverse(undo_)) to_status(undo);
        throw;
    }
    // Tools such as make go by the time at which a file was last written.
    std::error_code ignored;
    for (const std::string& file : unchanged_)
        fs::last_write_time(file, fs::file_time_type::clock::now(), ignored);
    for (const auto& [folder, kept] : emptied_) remove_empty_folders(folder, kept);
}

} // namespace rostrum::store
