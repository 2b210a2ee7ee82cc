#pragma once

#include <rostrum/about.hpp>
#include <rostrum/detail/params.hpp>

#include <array>

namespace rostrum::detail {

/// Each kind's header specialises this with its `kind`, its `Instance` and its `table()`.
template <class Plugin> struct Adapter {
    static_assert(sizeof(Plugin) == 0,
                  "This type is not a metric, set metric, generator or report: "
                  "include its kind's header, and make its functions const.");
};

template <class Plugin> const rostrum_plugin* describe() {
    using Instance = typename Adapter<Plugin>::Instance;
    constexpr const About& about = Plugin::about;
    const auto& params = ParamTable::of<Plugin>().pointers;
    static const rostrum_plugin plugin{
        sizeof(rostrum_plugin),
        Adapter<Plugin>::kind,
        Adapter<Plugin>::table(),
        about.name,
        about.version,
        about.summary,
        about.details,
        about.unit,
        about.groups,
        about.position,
        about.aspects,
        about.counts_bars,
        about.role,
        about.needs_training_set,
        about.runs_commands,
        params.data(),
        params.size(),
        [](const rostrum_value* values, void** instance) {
            return to_status(
                [&] { *instance = new Instance(with_params<Plugin>(Value::from_abi(*values))); });
        },
        [](void* instance) { delete static_cast<Instance*>(instance); }};
    return &plugin;
}

template <class... Plugins> const rostrum_library* describe_library() {
    static const std::array plugins{describe<Plugins>()...};
    static const rostrum_library library{ROSTRUM_ABI_VERSION, sizeof(rostrum_library),
                                         plugins.data(), plugins.size()};
    return &library;
}

} // namespace rostrum::detail

/// Exports the given types. Use it once in a library, outside any namespace.
#ifndef ROSTRUM_PLUGINS
#define ROSTRUM_PLUGINS(...)                                       \
    extern "C" const rostrum_library* rostrum_entry() {            \
        return ::rostrum::detail::describe_library<__VA_ARGS__>(); \
    }
#endif
