#include "store/cache.hpp"

#include "runtime/log.hpp"

#include <support/digest.hpp>
#include <support/json_text.hpp>

#include <algorithm>
#include <chrono>

// An entry is entries/KEY/, with `content/` and, once that is whole, `entry.json`, which holds
// its digest.
namespace rostrum::store {
namespace {

/// Null if the entry is unfinished.
Value record_of(const fs::path& entry) {
    Value record;
    to_status([&] { record = read_json(entry / "entry.json"); });
    return record;
}

std::uintmax_t bytes_below(const fs::path& folder) {
    std::uintmax_t bytes = 0;
    for (const auto& file : fs::recursive_directory_iterator(folder))
        bytes += file.is_regular_file() ? file.file_size() : 0;
    return bytes;
}

} // namespace

fs::path default_cache_folder() {
    const auto variable = [](const char* name) {
        return fs::path(std::getenv(name) ? std::getenv(name) : "");
    };
    if (!variable("ROSTRUM_CACHE").empty()) return fs::absolute(variable("ROSTRUM_CACHE"));
    if (!variable("XDG_CACHE_HOME").empty()) return variable("XDG_CACHE_HOME") / "rostrum";
    return fs::absolute(variable("HOME") / ".cache/rostrum");
}

Cache::~Cache() {
    std::error_code ignored;
    for (const fs::path& entry : temporary_) fs::remove_all(entry, ignored);
}

Cache::Entry Cache::obtain(const Value& key, const std::string& label, const Build& build) {
    if (!in_use_) {
        fs::create_directories(root_ / "entries");
        in_use_.emplace(root_ / "lock", FileLock::Mode::shared);
    }
    const fs::path entry =
        key.is_null() ? temporary_.emplace_back(make_unique_folder(root_ / "entries/uncached"))
                      : root_ / "entries" / digest(to_json(key));
    fs::create_directories(entry);
    const FileLock lock(entry / "lock", FileLock::Mode::exclusive,
                        [&] { log::info(label + ": waiting for another run that is making it"); });
    const fs::path content = entry / "content";
    fs::last_write_time(entry, fs::file_time_type::clock::now());
    const Value record = record_of(entry);
    if (fs::exists(content) && record["digest"] == digest_of_path(content))
        return {content, record["digest"].text(), true};

    const fs::path partial = entry / "partial";
    for (const fs::path& stale : {entry / "entry.json", content, partial}) fs::remove_all(stale);
    fs::create_directories(partial);
    fs::create_directories(entry / "checkpoints");
    build(partial, entry / "checkpoints");
    fs::rename(partial, content);
    const std::string made = digest_of_path(content);
    replace_file(entry / "entry.json",
                 to_json(Value::object({{"label", label}, {"digest", made}})));
    fs::remove_all(entry / "checkpoints");
    return {content, made, false};
}

std::vector<Cache::Listed> Cache::list() const {
    using Days = std::chrono::duration<double, std::chrono::days::period>;
    std::vector<Listed> all;
    if (!fs::exists(root_ / "entries")) return all;
    for (const auto& entry : fs::directory_iterator(root_ / "entries")) {
        if (!fs::exists(entry.path() / "lock")) continue;
        const Value record = record_of(entry);
        all.push_back({entry.path().filename(),
                       record.is_null() ? "(unfinished)" : to_text(record["label"]),
                       bytes_below(entry),
                       Days(fs::file_time_type::clock::now() - entry.last_write_time()).count()});
    }
    std::ranges::sort(all, {}, &Listed::idle_days);
    return all;
}

std::vector<Cache::Listed> Cache::prune(double idle_days) const {
    if (!fs::exists(root_ / "entries")) return {};
    const FileLock lock(root_ / "lock", FileLock::Mode::exclusive, [] {
        throw Error("a run is using the cache; prune it when that has ended");
    });
    std::vector<Listed> idle = list();
    std::erase_if(idle, [&](const Listed& entry) { return entry.idle_days < idle_days; });
    for (const Listed& entry : idle) fs::remove_all(root_ / "entries" / entry.key);
    return idle;
}

} // namespace rostrum::store
