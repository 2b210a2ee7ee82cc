#pragma once

#include "graph/vertex.hpp"

#include <registry/params.hpp>

/// Short ways to declare the parameters of the host's own nodes.
namespace rostrum::graph::declare {

using registry::ParamSpec;

inline ParamSpec text(const char* name, const char* help, Value fallback = {},
                      std::vector<std::string> choices = {}) {
    return {name, help, Value::Type::text, std::move(fallback), {}, std::move(choices)};
}
inline ParamSpec integer(const char* name, const char* help, Value fallback, double min,
                         double max) {
    return {name, help, Value::Type::integer, std::move(fallback), {{min, max}}};
}
inline ParamSpec number(const char* name, const char* help, Value fallback, double min,
                        double max) {
    return {name, help, Value::Type::number, std::move(fallback), {{min, max}}};
}
inline ParamSpec flag(const char* name, const char* help, Value fallback) {
    return {name, help, Value::Type::boolean, std::move(fallback)};
}
inline ParamSpec path(const char* name, const char* help) {
    return {.name = name, .help = help, .type = Value::Type::text, .is_path = true};
}
inline ParamSpec list_of(ParamSpec item) {
    item.is_list = true;
    return item;
}
inline ParamSpec target_path() {
    return path("path", "The folder. The default is the node's name in the output folder.");
}
inline ParamSpec seed() {
    return integer("seed", "Takes the place of the graph's seed.", {}, 0, 0x1p53);
}

/// Throws `UsageError` unless just one of these parameters is given.
void one_of(const Vertex& vertex, const std::vector<std::string>& names);

} // namespace rostrum::graph::declare
