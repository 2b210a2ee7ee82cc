#include "store/cache.hpp"

#include "platform/disk.hpp"
#include "runtime/log.hpp"

#include <support/digest.hpp>
#include <support/json_text.hpp>
#include <support/names.hpp>

#include <algorithm>
#include <chrono>
#include <fstream>

// A finished entry is entries/KEY/done/, with `content/` and `entry.json`, which holds its digest.
// Each process builds in a folder of its own and publishes it by one rename, so that entries are
// sound even where locks do not work.
namespace rostrum::store {
namespace {

/// Null if the entry is unfinished.
Value record_of(const fs::path& entry) {
    Value record;
    to_status([&] { record = read_json(entry / "done/entry.json"); });
    return record;
}

std::uintmax_t bytes_below(const fs::path& folder) {
    std::uintmax_t bytes = 0;
    for (const auto& file : fs::recursive_directory_iterator(folder))
        bytes += file.is_regular_file() ? file.file_size() : 0;
    return bytes;
}

double days_idle(const fs::directory_entry& folder) {
    using Days = std::chrono::duration<double, std::chrono::days::period>;
    return Days(fs::file_time_type::clock::now() - folder.last_write_time()).count();
}

/// A cache may share its folder with the user's own `jobs`.
bool is_job_folder(const fs::path& folder) {
    const std::string name = folder.filename();
    return name.size() == digest("").size() &&
           name.find_first_not_of("0123456789abcdef") == std::string::npos &&
           fs::exists(folder / "graph.json");
}

std::optional<Cache::Entry> finished(const fs::path& entry) {
    const fs::path content = entry / "done/content";
    const Value record = record_of(entry);
    if (record.is_null() || !fs::exists(content) || record["digest"] != digest_of_path(content))
        return std::nullopt;
    return Cache::Entry{content, true};
}

} // namespace

fs::path default_cache_folder() {
    const auto variable = [](const char* name) {
        return fs::path(std::getenv(name) ? std::getenv(name) : "");
    };
    if (!variable("ROSTRUM_CACHE").empty()) return fs::absolute(variable("ROSTRUM_CACHE"));
    if (variable("XDG_CACHE_HOME").is_absolute()) return variable("XDG_CACHE_HOME") / "rostrum";
    return variable("HOME").is_absolute() ? variable("HOME") / ".cache/rostrum" : fs::path();
}

fs::path Cache::temporary_folder() {
    if (!temporary_) {
        with_context("cannot make a temporary folder (see TMPDIR)", [&] {
            temporary_.emplace(fs::absolute(fs::temp_directory_path()) / ".rostrum-uncached");
            fs::permissions(temporary_->path(), fs::perms::owner_all);
        });
    }
    return make_unique_folder(temporary_->path() / "entry");
}

fs::path Cache::use(const Value& key) {
    fs::path entry = root_ / "entries" / digest(to_json(key));
    with_context("cannot use the cache (set ROSTRUM_CACHE, or pass --no-cache)", [&] {
        fs::create_directories(root_ / "entries");
        if (!in_use_) in_use_.emplace(root_ / "lock", FileLock::Mode::shared);
        fs::create_directories(entry);
        // Listings know an entry by this file.
        const std::ofstream lock(entry / "lock", std::ios::app);
    });
    return entry;
}

std::optional<Cache::Entry> Cache::find(const Value& key) {
    const fs::path entry = use(key);
    fs::last_write_time(entry, fs::file_time_type::clock::now());
    // Listing the folder makes a network file system drop what it remembers of missing files.
    return fs::is_empty(entry) ? std::nullopt : finished(entry);
}

Cache::Entry Cache::obtain(const Value& key, const std::string& label, const Build& build) {
    if (key.is_null() || !keeps_entries()) {
        const fs::path folder = temporary_folder();
        build(folder, temporary_folder());
        return {folder};
    }
    const fs::path entry = use(key);
    const FileLock lock(entry / "lock", FileLock::Mode::exclusive,
                        [&] { log::info(label + ": waiting for another run that is making it"); });
    fs::last_write_time(entry, fs::file_time_type::clock::now());
    const bool was_done = fs::exists(entry / "done");
    if (const auto found = was_done ? finished(entry) : std::nullopt) return *found;

    const WorkFolder work(entry / "partial");
    // Where locks do not work, another run may be clearing the same things away.
    std::error_code ignored;
    if (was_done) fs::rename(entry / "done", work.path() / "damaged", ignored);
    const fs::path built = work.path() / "done/content";
    fs::create_directories(built);
    fs::create_directories(entry / "checkpoints");
    build(built, entry / "checkpoints");
    const std::string made = digest_of_path(built);
    write_file(work.path() / "done/entry.json",
               to_json(Value::object({{"label", label}, {"digest", made}})));
    std::vector<fs::path> files{work.path() / "done"};
    for (const auto& file : fs::recursive_directory_iterator(work.path() / "done")) {
        if (file.is_regular_file() || file.is_directory()) files.push_back(file);
    }
    platform::sync_to_disk(files);
    if (!work.has_neighbour()) fs::remove_all(entry / "checkpoints", ignored);
    try {
        fs::rename(work.path() / "done", entry / "done");
    } catch (const fs::filesystem_error&) {
        // Another run may have been first.
        if (const auto found = finished(entry)) return *found;
        throw;
    }
    platform::sync_to_disk({entry});
    return {entry / "done/content"};
}

std::vector<Cache::Listed> Cache::list() const {
    std::vector<Listed> all;
    if (!keeps_entries() || !fs::exists(root_ / "entries")) return all;
    for (const auto& entry : fs::directory_iterator(root_ / "entries")) {
        if (!fs::exists(entry.path() / "lock")) continue;
        const Value record = record_of(entry);
        all.push_back({entry.path().filename(),
                       record.is_null() ? "(unfinished)" : to_text(record["label"]),
                       bytes_below(entry), days_idle(entry)});
    }
    std::ranges::sort(all, {}, &Listed::idle_days);
    return all;
}

std::vector<Cache::Listed> Cache::prune(double idle_days) const {
    if (!keeps_entries() || !fs::exists(root_ / "entries")) return {};
    const FileLock lock(root_ / "lock", FileLock::Mode::exclusive, [] {
        throw Error("a run is using the cache; prune it when that has ended");
    });
    std::vector<Listed> idle = list();
    std::erase_if(idle, [&](const Listed& entry) { return entry.idle_days < idle_days; });
    for (const Listed& entry : idle) fs::remove_all(root_ / "entries" / entry.key);
    std::error_code no_jobs;
    for (const auto& job : fs::directory_iterator(jobs_folder(), no_jobs)) {
        if (is_job_folder(job) && days_idle(job) >= idle_days) fs::remove_all(job);
    }
    return idle;
}

} // namespace rostrum::store
