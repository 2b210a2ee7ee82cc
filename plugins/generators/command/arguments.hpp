#pragma once

#include <rostrum/error.hpp>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

namespace rostrum::command {

using Fields = std::map<std::string, std::string, std::less<>>;

inline bool asks_for(const std::vector<std::string>& arguments, const std::string& field) {
    return std::ranges::any_of(arguments, [&](const std::string& argument) {
        return argument.find("{" + field + "}") != std::string::npos;
    });
}

/// Replaces each `{field}` by its value, which is not searched again. Other braces stay as they
/// are.
inline std::string fill_in(std::string_view argument, const Fields& fields) {
    std::string filled;
    while (!argument.empty()) {
        const std::size_t close =
            argument.front() == '{' ? argument.find('}') : std::string_view::npos;
        const auto field = close == std::string_view::npos
                               ? fields.end()
                               : fields.find(argument.substr(1, close - 1));
        const bool is_field = field != fields.end();
        filled += is_field ? std::string_view(field->second) : argument.substr(0, 1);
        argument.remove_prefix(is_field ? close + 1 : 1);
    }
    return filled;
}

/// Reads a list of NAME=VALUE.
inline Fields parse_fields(const std::vector<std::string>& settings) {
    Fields fields;
    for (const std::string& setting : settings) {
        const std::size_t equals = setting.find('=');
        if (equals == 0 || equals == std::string::npos)
            throw UsageError("values: '" + setting + "' is not NAME=VALUE");
        const std::string name = setting.substr(0, equals);
        for (const char* reserved : {"out", "count", "seed", "primers", "temperature"}) {
            if (name == reserved)
                throw UsageError("values: {" + name + "} is built in; choose another name");
        }
        if (!fields.emplace(name, setting.substr(equals + 1)).second) {
            throw UsageError("values: '" + name + "' is given twice");
        }
    }
    return fields;
}

} // namespace rostrum::command
