#include "library.hpp"

#include <registry/activity.hpp>
#include <rostrum/error.hpp>

#include <boost/dll/shared_library.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace rostrum::registry {
namespace {

/// The sizes of version 1 of the ABI, below which a description is damaged.
bool is_complete(const rostrum_plugin* plugin) {
    constexpr std::array table_sizes{sizeof(rostrum_metric), sizeof(rostrum_set_metric),
                                     sizeof(rostrum_generator), sizeof(rostrum_report)};
    return plugin && plugin->size >= sizeof(rostrum_plugin) && plugin->name && plugin->table &&
           static_cast<std::size_t>(plugin->kind) < table_sizes.size() &&
           *static_cast<const std::size_t*>(plugin->table) >= table_sizes.at(plugin->kind);
}

} // namespace

std::span<const rostrum_plugin* const> load_library(const std::filesystem::path& path) {
    namespace dll = boost::dll;
    const auto refuse = [&](const std::string& why) {
        return UsageError(fmt::format("cannot use the plugin library {}: {}", path.string(), why));
    };
    const Activity activity(path.c_str());
    dll::shared_library library;
    try {
        const auto never_unload = static_cast<dll::load_mode::type>(RTLD_NODELETE);
        library.load(std::filesystem::absolute(path), dll::load_mode::rtld_now | never_unload);
    } catch (const std::exception& error) {
        throw refuse(fmt::format("it is not a library that loads here ({})", error.what()));
    }
    if (!library.has("rostrum_entry"))
        throw refuse("it has no rostrum_entry; is ROSTRUM_PLUGINS(...) missing?");
    const rostrum_library* entry = nullptr;
    const auto status =
        to_status([&] { entry = library.get<const rostrum_library*()>("rostrum_entry")(); });
    if (!entry) throw refuse(status.message ? status.message : "rostrum_entry returned null");
    if (entry->abi_version != ROSTRUM_ABI_VERSION) {
        throw refuse(fmt::format(
            "it has ABI version {} and this host has {}; build it against this host's SDK",
            entry->abi_version, ROSTRUM_ABI_VERSION));
    }
    const std::span plugins(entry->plugins, entry->plugin_count);
    if (!std::ranges::all_of(plugins, is_complete))
        throw refuse("a plugin lacks its size, name, kind or table");
    return plugins;
}

} // namespace rostrum::registry
