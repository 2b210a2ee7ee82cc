#pragma once

#include <rostrum/about.hpp>
#include <rostrum/detail/params.hpp>

#include <array>

namespace rostrum::detail {

/// Each kind's header specialises this with its `kind`, its `Instance` and its `table()`.
template <class Plugin> struct Adapter {
    static_assert(sizeof(Plugin) == 0, "This type is no kind of plugin: "
                                       "include its kind's header, and make its functions const.");
};

template <class Plugin> const rostrum_plugin* describe() {
    using Instance = typename Adapter<Plugin>::Instance;
    static const rostrum_plugin plugin = [] {
        const auto& params = ParamTable::of<Plugin>().pointers;
        rostrum_plugin made = Plugin::about;
        made.size = sizeof(rostrum_plugin);
        made.kind = Adapter<Plugin>::kind;
        made.table = Adapter<Plugin>::table();
        made.params = params.data();
        made.param_count = params.size();
        made.create = [](const rostrum_value* values, void** instance) {
            return to_status(
                [&] { *instance = new Instance(with_params<Plugin>(Value::from_abi(*values))); });
        };
        made.destroy = [](void* instance) { delete static_cast<Instance*>(instance); };
        return made;
    }();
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
