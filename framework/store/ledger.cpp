#include "store/ledger.hpp"

#include <support/digest.hpp>

#include <algorithm>
#include <sstream>
#include <vector>

// Each line is a digest, a space and a name.
namespace rostrum::store {
namespace {

constexpr std::string_view recipe_name = ".rostrum-recipe";

bool is_plain_file(const fs::path& path) {
    std::error_code unreachable;
    return fs::is_regular_file(fs::symlink_status(path, unreachable));
}

std::vector<fs::path> ledgers_in(const fs::path& folder) {
    std::vector<fs::path> found;
    std::error_code unreadable;
    for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
        if (entry.path().filename().native().starts_with(Ledger::prefix)) found.push_back(entry);
    }
    return found;
}

} // namespace

bool stays_inside(const std::string& name) {
    const fs::path path(name);
    return path.has_filename() && path.is_relative() && std::ranges::count(path, "..") == 0 &&
           name.find('\n') == std::string::npos;
}

fs::path Ledger::path(const fs::path& folder, const std::string& owner) {
    return folder / (std::string(prefix) + owner);
}

Ledger Ledger::read(const fs::path& path) {
    Ledger ledger;
    std::istringstream lines(is_plain_file(path) ? read_file(path) : "");
    for (std::string digest, name;
         lines >> digest && lines.ignore() && std::getline(lines, name);) {
        if (name == recipe_name) {
            ledger.recipe = digest;
        } else if (stays_inside(name)) {
            ledger.files.emplace(name, digest);
        }
    }
    return ledger;
}

std::string Ledger::text() const {
    std::string text;
    const auto add = [&](std::string_view digest, std::string_view name) {
        text.append(digest).append(" ").append(name).append("\n");
    };
    for (const auto& [name, digest] : files) add(digest, name);
    if (!recipe.empty()) add(recipe, recipe_name);
    return text;
}

std::optional<std::string> Ledger::digest_if_intact(const fs::path& folder,
                                                    const std::string& name) const {
    const auto [first, last] = files.equal_range(name);
    if (first == last || !is_plain_file(folder / name)) return std::nullopt;
    std::string found = RunningDigest().add_file(folder / name).so_far();
    if (std::none_of(first, last, [&](const auto& entry) { return entry.second == found; }))
        return std::nullopt;
    return found;
}

bool holds_users_files(const fs::path& folder) {
    Ledger all;
    for (const fs::path& ledger : ledgers_in(folder)) all.files.merge(Ledger::read(ledger).files);
    for (fs::recursive_directory_iterator
             entry(folder, fs::directory_options::skip_permission_denied),
         end;
         entry != end; ++entry) {
        const fs::path& path = entry->path();
        const bool is_folder = fs::is_directory(entry->symlink_status());
        if (path.filename().native().starts_with('.') || (is_folder && !ledgers_in(path).empty())) {
            entry.disable_recursion_pending();
        } else if (!is_folder && !all.digest_if_intact(folder, path.lexically_relative(folder))) {
            return true;
        }
    }
    return false;
}

} // namespace rostrum::store
