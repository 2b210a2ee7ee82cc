#include <registry/registry.hpp>
#include <support/files.hpp>
#include <support/names.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace rostrum::registry {
namespace {

std::vector<fs::path> libraries_in(const std::vector<fs::path>& search_path) {
    std::set<fs::path> libraries;
    for (const fs::path& place : search_path) {
        if (!fs::exists(place))
            throw UsageError(fmt::format("the plugin path {} does not exist", place.string()));
        const fs::path real = fs::canonical(place);
        if (!fs::is_directory(real)) {
            libraries.insert(real);
            continue;
        }
        for (const auto& entry : fs::directory_iterator(real)) {
            const bool is_hidden = entry.path().filename().string().starts_with('.');
            if (entry.path().extension() == ".so" && !is_hidden) libraries.insert(entry.path());
        }
    }
    return {libraries.begin(), libraries.end()};
}

} // namespace

Registry::Registry(const std::vector<fs::path>& search_path, const Services& services,
                   std::vector<Manifest> linked) {
    const std::vector<fs::path> libraries = libraries_in(search_path);
    std::vector<std::vector<Manifest>> by_library(libraries.size());
    services.parallel_for(libraries.size(), [&](std::size_t index) {
        by_library[index] = manifests_of(libraries[index]);
    });
    by_library.push_back(std::move(linked));
    for (std::vector<Manifest>& manifests : by_library) {
        for (Manifest& manifest : manifests) {
            if (const Manifest* earlier = find(manifest.name)) {
                throw UsageError(fmt::format("two plugins are named '{}': in {} and in {}",
                                             manifest.name, earlier->library.string(),
                                             manifest.library.string()));
            }
            if (manifest.linked && !group(manifest.name).empty())
                throw UsageError(fmt::format("the name '{}' is taken by a group", manifest.name));
            manifests_.push_back(std::move(manifest));
        }
    }
    std::ranges::sort(manifests_, {},
                      [](const Manifest& m) { return std::tie(m.kind, m.position, m.name); });
}

const Manifest* Registry::find(std::string_view name) const {
    const auto found = std::ranges::find(manifests_, name, &Manifest::name);
    return found == manifests_.end() ? nullptr : &*found;
}

const Manifest& Registry::get(std::string_view name, std::optional<Kind> kind) const {
    const Manifest* found = find(name);
    if (!found || (kind && found->kind != *kind))
        throw unknown_name(kind ? name_of(*kind) : "plugin", name, names(kind));
    return *found;
}

std::vector<const Manifest*> Registry::group(std::string_view name) const {
    std::vector<const Manifest*> members;
    for (const Manifest& manifest : manifests_) {
        if (std::ranges::count(manifest.groups, name) > 0) members.push_back(&manifest);
    }
    return members;
}

std::vector<std::string> Registry::names(std::optional<Kind> kind) const {
    std::vector<std::string> names;
    for (const Manifest& manifest : manifests_) {
        if (!kind || manifest.kind == *kind) names.push_back(manifest.name);
    }
    return names;
}

std::vector<std::string> Registry::group_names() const {
    std::set<std::string> names;
    for (const Manifest& manifest : manifests_)
        names.insert(manifest.groups.begin(), manifest.groups.end());
    return {names.begin(), names.end()};
}

} // namespace rostrum::registry
