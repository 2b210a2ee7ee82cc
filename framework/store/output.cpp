#include "store/output.hpp"

#include "corpus/listing.hpp"
#include "formats/formats.hpp"

#include <fmt/format.h>

#include <fstream>
#include <mutex>

namespace rostrum::store {
namespace {

bool stays_inside(const std::string& name) {
    const fs::path path(name);
    return path.has_filename() && path.is_relative() && std::ranges::count(path, "..") == 0 &&
           name.find('\n') == std::string::npos;
}

/// Keeps other processes out of a folder while any output of this one is there.
std::shared_ptr<FileLock> share_lock(const fs::path& folder) {
    static std::mutex mutex;
    static std::map<fs::path, std::weak_ptr<FileLock>> locks;
    const std::scoped_lock one_at_a_time(mutex);
    std::weak_ptr<FileLock>& known = locks[fs::canonical(folder)];
    std::shared_ptr<FileLock> lock = known.lock();
    if (!lock) known = lock = std::make_shared<FileLock>(folder, FileLock::Mode::exclusive);
    return lock;
}

} // namespace

Output::Output(const fs::path& folder, const std::string& owner, bool keeps_music_apart)
    : folder_(folder), ledger_(folder / (".rostrum-" + owner)), staging_(ledger_.string() + ".new"),
      keeps_music_apart_(keeps_music_apart) {
    std::error_code failure;
    fs::create_directories(folder_, failure);
    if (failure)
        throw Error(
            fmt::format("cannot make the folder {}: {}", folder_.string(), failure.message()));
    lock_ = share_lock(folder_);
    std::ifstream ledger(ledger_);
    for (std::string digest, name;
         std::getline(ledger, digest, ' ') && std::getline(ledger, name);) {
        if (stays_inside(name)) earlier_.emplace(name, digest);
    }
    fs::remove_all(staging_);
    if (!keeps_music_apart) return;
    for (const auto& entry : fs::directory_iterator(folder_)) {
        const std::string name = entry.path().filename();
        if (!corpus::is_hidden(name) && formats::format_of(name) && !is_ours(name)) {
            throw Error(
                fmt::format("{} holds {}, which rostrum did not write; choose an empty folder",
                            folder_.string(), name));
        }
    }
}

Output::~Output() {
    std::error_code ignored;
    fs::remove_all(staging_, ignored);
}

fs::path Output::stage(const std::string& name) {
    if (!stays_inside(name))
        throw Error(fmt::format("'{}' is not a name inside the output folder", name));
    fs::path file = staging_ / name;
    fs::create_directories(file.parent_path());
    return file;
}

void Output::write(const std::string& name, std::string_view bytes, WriteMode mode) {
    if (mode == WriteMode::replace || !has(name)) {
        write_file(stage(name), bytes);
        digests_[name] = digest(bytes);
        growing_.erase(name);
        return;
    }
    const auto [growing, is_new] = growing_.try_emplace(name);
    if (is_new) growing->second.add_file(staging_ / name);
    write_file(staging_ / name, bytes, mode);
    digests_[name] = growing->second.add(bytes).so_far();
}

void Output::copy(const fs::path& source, const std::string& name) {
    if (!fs::is_directory(source)) return write(name, read_file(source));
    for (const auto& entry : fs::directory_iterator(source))
        copy(entry, name + "/" + entry.path().filename().string());
}

bool Output::is_ours(const std::string& name) const {
    const auto [first, last] = earlier_.equal_range(name);
    if (first == last || !fs::is_regular_file(fs::symlink_status(folder_ / name))) return false;
    const std::string found = RunningDigest().add_file(folder_ / name).so_far();
    return std::any_of(first, last, [&](const auto& entry) { return entry.second == found; });
}

void Output::save_ledger(const std::multimap<std::string, std::string>& entries) const {
    std::string text;
    for (const auto& [name, digest] : entries) text += fmt::format("{} {}\n", digest, name);
    replace_file(ledger_, text);
}

std::vector<fs::path> Output::publish() {
    // Or two owners could both find one name free.
    static std::mutex publishing;
    const std::scoped_lock one_at_a_time(publishing);
    for (const auto& [name, digest] : digests_) {
        if (fs::exists(fs::symlink_status(folder_ / name)) && !is_ours(name)) {
            throw Error(
                fmt::format("will not replace {}: rostrum did not write it, or it has been edited",
                            (folder_ / name).string()));
        }
    }
    // Old and new are both on record while files move, so a run killed here can be repeated.
    auto both = earlier_;
    both.insert(digests_.begin(), digests_.end());
    save_ledger(both);
    if (keeps_music_apart_) write_file(folder_ / corpus::unfinished_mark, "");
    for (const auto& [name, digest] : earlier_) {
        if (!has(name) && is_ours(name)) fs::remove(folder_ / name);
    }
    std::vector<fs::path> files;
    for (const auto& [name, digest] : digests_) {
        fs::create_directories(files.emplace_back(folder_ / name).parent_path());
        fs::rename(staging_ / name, files.back());
    }
    if (!earlier_.empty()) save_ledger({digests_.begin(), digests_.end()});
    if (keeps_music_apart_) fs::remove(folder_ / corpus::unfinished_mark);
    return files;
}

} // namespace rostrum::store
