#include "library.hpp"

#include <registry/activity.hpp>
#include <rostrum/error.hpp>

#include <boost/dll/shared_library.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

namespace rostrum::registry {
namespace {

/// A description is damaged if it is smaller than it was in the first release that had it.
bool is_complete(const rostrum_plugin* plugin) {
    constexpr std::size_t function = sizeof(void (*)());
    constexpr std::array least_table_sizes{offsetof(rostrum_metric, shape) + function,
                                           offsetof(rostrum_set_metric, measure) + function,
                                           offsetof(rostrum_generator, extend) + function,
                                           offsetof(rostrum_report, write) + function,
                                           offsetof(rostrum_transform, apply) + function,
                                           offsetof(rostrum_pair_metric, measure) + function};
    return plugin && ROSTRUM_HAS(plugin, destroy) && plugin->name && plugin->table &&
           static_cast<std::size_t>(plugin->kind) < least_table_sizes.size() &&
           *static_cast<const std::size_t*>(plugin->table) >= least_table_sizes.at(plugin->kind) &&
           std::ranges::all_of(
               std::span(plugin->params, plugin->param_count),
               [](const auto* param) { return ROSTRUM_HAS(param, preset_count); });
}

} // namespace

std::vector<rostrum_plugin> load_library(const std::filesystem::path& path) {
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
        throw refuse("a plugin lacks its size, name, kind or table, or a parameter its size");
    std::vector<rostrum_plugin> described(plugins.size());
    std::ranges::transform(plugins, described.begin(), at_current_size<rostrum_plugin>);
    return described;
}

} // namespace rostrum::registry
