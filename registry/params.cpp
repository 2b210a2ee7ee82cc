#include "library.hpp"

#include <registry/params.hpp>
#include <support/json_text.hpp>
#include <support/names.hpp>

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace rostrum::registry {
namespace {

using Type = Value::Type;

constexpr std::array<std::string_view, 5> type_names{"any", "boolean", "integer", "number",
                                                     "string"};

Value check_item(const ParamSpec& spec, const Value& given, const ParamContext& context) {
    const auto wrong = [&] {
        return UsageError(
            fmt::format("expected {}, not {}", spec.expectation(), to_json(given).substr(0, 80)));
    };
    if (spec.type == Type::null) return given;
    if (spec.type == Type::boolean && given.type() == Type::boolean) return given;
    if (spec.type == Type::text && (given.is_text() || given.is_number())) {
        const std::string text = to_text(given);
        if (!spec.choices.empty() && std::ranges::count(spec.choices, text) == 0) {
            throw unknown_name("value", text, spec.choices);
        }
        return spec.is_path && !text.empty()
                   ? std::filesystem::absolute(context.folder / text).string()
                   : text;
    }
    if ((spec.type != Type::integer && spec.type != Type::number) || !given.is_number())
        throw wrong();
    const double number = given.number();
    if (spec.range && (number < spec.range->first || number > spec.range->second)) throw wrong();
    if (spec.type == Type::number) return number;
    if (number != std::floor(number) || std::abs(number) > 0x1p53) throw wrong();
    return given.integer();
}

Value check_value(const ParamSpec& spec, const Value& given, const ParamContext& context) {
    if (given.is_null() && spec.fallback.is_null()) return given;
    if (!spec.is_list) return check_item(spec, given, context);
    // People type A,B for a list of names. A path or an assignment may hold commas of its own.
    if (given.is_text() && !spec.is_path && given.text().find('=') == std::string::npos)
        return check_value(spec, split_commas(given.text()), context);
    Value items = Value::list();
    if (!given.is_list()) items.push_back(check_item(spec, given, context));
    if (!given.is_list()) return items;
    for (const Value& item : given.items()) items.push_back(check_item(spec, item, context));
    for (const double item : given.packed()) items.push_back(check_item(spec, item, context));
    return items;
}

} // namespace

std::string ParamSpec::expectation() const {
    constexpr std::array<std::string_view, 5> nouns{"a value", "true or false", "an integer",
                                                    "a number", "text"};
    std::string text(is_path ? "a path" : nouns.at(static_cast<std::size_t>(type)));
    if (!choices.empty()) text = fmt::format("one of {}", fmt::join(choices, ", "));
    if (range) text += fmt::format(" from {} to {}", range->first, range->second);
    return is_list ? "a list, each " + text : text;
}

ParamSpecs describe_params(std::span<const rostrum_param* const> params) {
    ParamSpecs specs;
    for (const rostrum_param* declared : params) {
        const auto raw = at_current_size<rostrum_param>(declared);
        ParamSpec& spec = specs.emplace_back();
        spec.name = raw.name;
        spec.help = raw.help ? raw.help : "";
        spec.type = static_cast<Type>(raw.type);
        spec.fallback = Value::from_abi(raw.fallback);
        if (raw.has_range) spec.range = {raw.min, raw.max};
        if (raw.choices) spec.choices = split_commas(raw.choices);
        spec.is_list = raw.is_list != 0;
        spec.is_path = raw.is_path != 0;
        spec.is_input = raw.is_input != 0;
        spec.is_per_run = ROSTRUM_HAS(&raw, is_per_run) && raw.is_per_run != 0;
        for (const rostrum_preset& preset : std::span(raw.presets, raw.preset_count)) {
            spec.presets[preset.profile] = Value::from_abi(preset.value);
        }
    }
    return specs;
}

Value to_value(const ParamSpecs& specs) {
    Value all = Value::object();
    for (const ParamSpec& spec : specs) {
        Value& one = all[spec.name];
        one["help"] = spec.help;
        one["type"] = type_names.at(static_cast<std::size_t>(spec.type));
        one["default"] = spec.fallback;
        if (spec.range) one["range"] = Value::list({spec.range->first, spec.range->second});
        if (!spec.choices.empty()) one["choices"] = spec.choices;
        if (spec.is_list) one["list"] = true;
        if (spec.is_path) one["path"] = true;
        if (spec.is_input) one["input"] = true;
        if (spec.is_per_run) one["per_run"] = true;
        if (!spec.presets.is_null()) one["presets"] = spec.presets;
    }
    return all;
}

ParamSpecs params_from(const Value& stored) {
    ParamSpecs specs;
    for (const std::string& name : stored.keys()) {
        const Value& one = stored[name];
        ParamSpec& spec = specs.emplace_back();
        spec.name = name;
        spec.help = one["help"].text();
        spec.type = static_cast<Type>(std::ranges::find(type_names, one["type"].text()) -
                                      type_names.begin());
        spec.fallback = one["default"];
        if (one.contains("range"))
            spec.range = {one["range"].numbers().at(0), one["range"].numbers().at(1)};
        spec.choices = texts_of(one["choices"]);
        spec.is_list = one.contains("list");
        spec.is_path = one.contains("path");
        spec.is_input = one.contains("input");
        spec.is_per_run = one.contains("per_run");
        spec.presets = one["presets"];
    }
    return specs;
}

Value check_params(const ParamSpecs& specs, const Value& given, const ParamContext& context) {
    if (!given.is_null() && !given.is_object()) throw UsageError("parameters must be an object");
    Value checked = Value::object();
    for (const ParamSpec& spec : specs) {
        const Value* value = given.find(spec.name);
        if (!value) value = spec.presets.find(context.profile);
        checked[spec.name] = with_context(fmt::format("parameter '{}'", spec.name), [&] {
            return value || spec.is_path
                       ? check_value(spec, value ? *value : spec.fallback, context)
                       : spec.fallback;
        });
    }
    for (const std::string& name : given.keys()) {
        if (!checked.contains(name)) throw unknown_name("parameter", name, checked.keys());
    }
    return checked;
}

Value map_paths(const ParamSpecs& specs, const Value& values,
                const std::function<std::string(const ParamSpec&, const std::string&)>& replace) {
    Value own = Value::object();
    for (const ParamSpec& spec : specs) {
        Value& value = own[spec.name] = values[spec.name];
        if (!spec.is_path) continue;
        if (value.is_text() && !value.text().empty()) value = replace(spec, value.text());
        for (Value& item : value.mutable_items()) item = replace(spec, item.text());
    }
    return own;
}

Value published_params(const ParamSpecs& specs, const Value& values) {
    return map_paths(specs, values, [](const ParamSpec&, const std::string& path) {
        return std::filesystem::path(path).filename();
    });
}

} // namespace rostrum::registry
