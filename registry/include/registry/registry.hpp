#pragma once

#include <registry/manifest.hpp>
#include <registry/services.hpp>

namespace rostrum::registry {

/// The plugins on a search path, known by their manifests.
class Registry {
public:
    /// Each entry is a library or a folder of them. Manifests are read on the services' threads.
    explicit Registry(const std::vector<std::filesystem::path>& search_path,
                      const Services& services = {}, std::vector<Manifest> linked = {});

    /// They are sorted by kind, then position, then name.
    const std::vector<Manifest>& all() const { return manifests_; }
    const Manifest* find(std::string_view name) const;
    /// Throws `UsageError`, with the nearest name.
    const Manifest& get(std::string_view name, std::optional<Kind> kind = {}) const;

    /// The members of a group, in order; empty if there is no such group.
    std::vector<const Manifest*> group(std::string_view name) const;
    std::vector<std::string> names(std::optional<Kind> kind = {}) const;
    std::vector<std::string> group_names() const;

private:
    std::vector<Manifest> manifests_;
};

} // namespace rostrum::registry
