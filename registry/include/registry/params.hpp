#pragma once

#include <rostrum/value.hpp>

#include <filesystem>
#include <functional>

namespace rostrum::registry {

/// A parameter as its plugin declared it.
struct ParamSpec {
    std::string name;
    std::string help;
    /// boolean, integer, number or text; null takes anything.
    Value::Type type = Value::Type::null;
    Value fallback;
    std::optional<std::pair<double, double>> range;
    std::vector<std::string> choices;
    bool is_list = false;
    bool is_path = false;
    /// A path whose content is part of a cache key.
    bool is_input = false;
    /// Fine-tuning does not take it from the model.
    bool is_per_run = false;
    /// The default under each profile, by name.
    Value presets;

    /// Such as "an integer from 1 to 24".
    std::string expectation() const;
};

using ParamSpecs = std::vector<ParamSpec>;

ParamSpecs describe_params(std::span<const rostrum_param* const> params);
Value to_value(const ParamSpecs& specs);
ParamSpecs params_from(const Value& stored);

struct ParamContext {
    std::string profile;
    /// Where relative paths start.
    std::filesystem::path folder;
};

/// Checks `given`, an object or null, and returns every parameter in the order declared.
/// Throws `UsageError`.
Value check_params(const ParamSpecs& specs, const Value& given, const ParamContext& context = {});

/// The values of `specs` alone, with `replace` applied to each path.
Value map_paths(const ParamSpecs& specs, const Value& values,
                const std::function<std::string(const ParamSpec&, const std::string&)>& replace);

/// Results are shared, so of a path they keep the last part only.
Value published_params(const ParamSpecs& specs, const Value& values);

} // namespace rostrum::registry
