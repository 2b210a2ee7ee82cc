#include "store/output.hpp"

#include "corpus/listing.hpp"
#include "formats/formats.hpp"
#include "store/publication.hpp"

#include <fmt/format.h>
#include <unistd.h>

namespace rostrum::store {
namespace {

void refuse_users_music(const fs::path& folder, const Ledger& earlier) {
    for (const auto& entry : fs::directory_iterator(folder)) {
        const std::string name = entry.path().filename();
        if (corpus::is_hidden(name) || !formats::format_of(name)) continue;
        if (earlier.digest_if_intact(folder, name)) continue;
        throw Error(fmt::format("{} holds {}, which rostrum did not write; choose an empty folder",
                                folder.string(), name));
    }
}

} // namespace

fs::path real_folder(const fs::path& folder) {
    return (fs::weakly_canonical(fs::absolute(folder)) / "").parent_path();
}

void remove_empty_folders(fs::path folder, const fs::path& kept) {
    while (folder != kept && rmdir(folder.c_str()) == 0) folder = folder.parent_path();
}

Output::Output(const fs::path& folder, const std::string& owner, bool keeps_music_apart)
    : folder_(folder), keeps_music_apart_(keeps_music_apart) {
    try {
        real_folder_ = real_folder(folder);
        ledger_path_ = Ledger::path(real_folder_, owner);
        kept_folder_ = real_folder_;
        while (!fs::exists(kept_folder_)) kept_folder_ = kept_folder_.parent_path();
        fs::create_directories(folder_);
        work_.emplace(Ledger::path(real_folder_, owner + ".new"));
    } catch (const fs::filesystem_error& failure) {
        discard();
        throw Error(fmt::format("cannot make the folder {}, or write in it: {}", folder_.string(),
                                failure.code().message()));
    }
    if (!keeps_music_apart) return;
    // The lock keeps out a run that is moving its files in.
    const FileLock lock(real_folder_, FileLock::Mode::shared);
    refuse_users_music(folder_, Ledger::read(ledger_path_));
}

Output::~Output() {
    discard();
}

void Output::discard() noexcept {
    work_.reset();
    remove_empty_folders(real_folder_, kept_folder_);
}

fs::path Output::real_path(const std::string& name) const {
    const fs::path path = real_folder_ / name;
    return name.find('/') == std::string::npos ? path
                                               : real_folder(path.parent_path()) / path.filename();
}

void Output::write(const std::string& name, std::string_view bytes, WriteMode mode) {
    if (!stays_inside(name))
        throw Error(fmt::format("'{}' is not a name inside the output folder", name));
    if (mode == WriteMode::replace || !has(name)) {
        if (digests_.empty() || name.find('/') != std::string::npos)
            fs::create_directories(staged(name).parent_path());
        write_file(staged(name), bytes);
        digests_[name] = digest(bytes);
        growing_.erase(name);
        return;
    }
    const auto [growing, is_new] = growing_.try_emplace(name);
    if (is_new) growing->second.add_file(staged(name));
    write_file(staged(name), bytes, mode);
    digests_[name] = growing->second.add(bytes).so_far();
}

void Output::copy(const fs::path& source, const std::string& name) {
    if (!fs::is_directory(source)) return write(name, read_file(source));
    for (const auto& entry : fs::directory_iterator(source))
        copy(entry, name + "/" + entry.path().filename().string());
}

void Output::check_free(const std::string& name) const {
    const FileLock lock(real_folder_, FileLock::Mode::shared);
    if (!Ledger::read(ledger_path_).digest_if_intact(folder_, name)) refuse_if_taken(name);
}

void Output::refuse_if_taken(const std::string& name) const {
    for (fs::path part = name; !part.empty(); part = part.parent_path()) {
        const fs::path path = folder_ / part;
        if (!fs::exists(fs::symlink_status(path)) || (part != name && fs::is_directory(path)))
            continue;
        throw Error(fmt::format(
            "will not replace {}: rostrum did not write it, or it has been edited", path.string()));
    }
}

std::vector<fs::path> Output::publish() {
    Publication publication({real_folder_});
    publication.add(*this);
    publication.commit();
    std::vector<fs::path> files;
    files.reserve(digests_.size());
    for (const auto& [name, digest] : digests_) files.push_back(folder_ / name);
    return files;
}

} // namespace rostrum::store
