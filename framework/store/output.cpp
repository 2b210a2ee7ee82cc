#include "store/output.hpp"

#include "corpus/listing.hpp"
#include "formats/formats.hpp"

#include <registry/digest.hpp>

#include <fmt/format.h>

#include <fstream>

namespace rostrum::store {
namespace {

bool stays_inside(const std::string& name) {
    const fs::path path(name);
    return path.has_filename() && path.is_relative() && std::ranges::count(path, "..") == 0 &&
           name.find('\n') == std::string::npos;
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
    lock_.emplace(folder_, FileLock::Mode::exclusive);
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

void Output::write(const std::string& name, std::string_view bytes) {
    write_file(stage(name), bytes);
    digests_[name] = digest(bytes);
}

void Output::copy(const fs::path& source, const std::string& name) {
    if (!fs::is_directory(source)) return write(name, read_file(source));
    for (const auto& entry : fs::directory_iterator(source))
        copy(entry, name + "/" + entry.path().filename().string());
}

bool Output::is_ours(const std::string& name) const {
    const auto [first, last] = earlier_.equal_range(name);
    if (first == last || !fs::is_regular_file(fs::symlink_status(folder_ / name))) return false;
    const std::string found = digest(read_file(folder_ / name));
    return std::any_of(first, last, [&](const auto& entry) { return entry.second == found; });
}

void Output::save_ledger(const std::multimap<std::string, std::string>& entries) const {
    std::string text;
    for (const auto& [name, digest] : entries) text += fmt::format("{} {}\n", digest, name);
    replace_file(ledger_, text);
}

std::vector<fs::path> Output::publish() {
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
