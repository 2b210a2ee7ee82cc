#include "store/work_folder.hpp"

#include <support/digest.hpp>

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <chrono>
#include <csignal>

// A name is PREFIX-HOST-PROCESS-RANDOM.
namespace rostrum::store {
namespace {

std::string host_part() {
    std::array<char, 256> name{};
    gethostname(name.data(), name.size() - 1);
    return fmt::format("-{}-", digest(name.data()).substr(0, 8));
}

std::vector<fs::path> folders_of(const fs::path& prefix) {
    std::vector<fs::path> found;
    const std::string start = prefix.filename();
    std::error_code unreadable;
    for (const auto& entry : fs::directory_iterator(prefix.parent_path(), unreadable)) {
        if (entry.path().filename().native().starts_with(start)) found.push_back(entry);
    }
    return found;
}

bool is_abandoned(const fs::path& folder, const std::string& on_this_host) {
    const std::string name = folder.filename();
    if (name.starts_with(on_this_host)) {
        pid_t process = 0;
        std::from_chars(name.data() + on_this_host.size(), name.data() + name.size(), process);
        return process > 0 && kill(process, 0) != 0 && errno == ESRCH;
    }
    // Another machine cannot be asked whether its process lives.
    std::error_code gone;
    const auto changed = fs::last_write_time(folder, gone);
    return !gone && fs::file_time_type::clock::now() - changed > std::chrono::days(30);
}

} // namespace

WorkFolder::WorkFolder(const fs::path& prefix) : prefix_(prefix) {
    const fs::path on_this_host = prefix.string() + host_part();
    std::error_code ignored;
    for (const fs::path& folder : folders_of(prefix)) {
        if (is_abandoned(folder, on_this_host.filename())) fs::remove_all(folder, ignored);
    }
    path_ = make_unique_folder(on_this_host.string() + std::to_string(getpid()));
}

WorkFolder::~WorkFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

bool WorkFolder::has_neighbour() const {
    return folders_of(prefix_).size() > 1;
}

} // namespace rostrum::store
