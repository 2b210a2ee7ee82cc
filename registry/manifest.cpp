#include "library.hpp"

#include <support/digest.hpp>
#include <support/files.hpp>
#include <support/json_text.hpp>
#include <registry/manifest.hpp>
#include <support/names.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace rostrum::registry {
namespace {

constexpr int manifest_format = 1;
constexpr std::array<std::string_view, 4> kind_names{"metric", "set_metric", "generator", "report"};

std::string text_or_empty(const char* text) {
    return text ? text : "";
}

void describe_generator(const rostrum_generator& table, Manifest& manifest) {
    manifest.sample_params = describe_params({table.sample_params, table.sample_param_count});
    for (const rostrum_operation& operation : std::span(table.operations, table.operation_count)) {
        manifest.operations.push_back({operation.name, text_or_empty(operation.help),
                                       split_commas(text_or_empty(operation.inputs))});
    }
    manifest.trains = table.train != nullptr;
    manifest.extends = table.extend != nullptr;
}

Manifest describe(const rostrum_plugin& plugin) {
    constexpr std::array scopes{"piece", "bar", "track", "track_pair"};
    Manifest manifest{.kind = static_cast<Kind>(plugin.kind),
                      .name = plugin.name,
                      .version = plugin.version,
                      .summary = text_or_empty(plugin.summary),
                      .details = text_or_empty(plugin.details),
                      .unit = text_or_empty(plugin.unit),
                      .groups = split_commas(text_or_empty(plugin.groups)),
                      .position = plugin.position,
                      .aspects = split_commas(text_or_empty(plugin.aspects)),
                      .counts_bars = plugin.counts_bars != 0,
                      .role = text_or_empty(plugin.role),
                      .needs_training_set = plugin.needs_training_set != 0,
                      .runs_commands = plugin.runs_commands != 0,
                      .params = describe_params({plugin.params, plugin.param_count})};
    if (manifest.kind == Kind::metric) {
        manifest.scope = scopes.at(static_cast<const rostrum_metric*>(plugin.table)->scope);
        manifest.counts_bars = manifest.counts_bars || manifest.scope == "bar";
    }
    if (manifest.kind == Kind::generator)
        describe_generator(*static_cast<const rostrum_generator*>(plugin.table), manifest);
    return manifest;
}

Manifest manifest_from(const Value& stored) {
    Manifest manifest{.kind =
                          static_cast<Kind>(std::ranges::find(kind_names, stored["kind"].text()) -
                                            kind_names.begin()),
                      .name = stored["name"].text(),
                      .version = static_cast<int>(stored["version"].integer()),
                      .summary = stored["summary"].text(),
                      .details = stored["details"].text(),
                      .unit = stored["unit"].text(),
                      .groups = texts_of(stored["groups"]),
                      .position = static_cast<int>(stored["position"].integer()),
                      .aspects = texts_of(stored["aspects"]),
                      .counts_bars = stored["counts_bars"].boolean(),
                      .role = stored["role"].text(),
                      .needs_training_set = stored["needs_training_set"].boolean(),
                      .runs_commands = stored["runs_commands"].boolean(),
                      .params = params_from(stored["params"]),
                      .scope = stored.contains("scope") ? stored["scope"].text() : "",
                      .sample_params = params_from(stored["sample_params"]),
                      .trains = stored["trains"] == true,
                      .extends = stored["extends"] == true};
    for (const Value& operation : stored["operations"].items()) {
        manifest.operations.push_back(
            {operation["name"].text(), operation["help"].text(), texts_of(operation["inputs"])});
    }
    return manifest;
}

/// Tells cheaply that a library has not changed. A copy has another stamp and the same digest.
std::string stamp_of(const fs::path& library) {
    return fmt::format("{} {}", fs::file_size(library),
                       fs::last_write_time(library).time_since_epoch().count());
}

std::vector<Manifest> unpack(const Value& stored, const fs::path& library) {
    std::vector<Manifest> manifests;
    for (const Value& plugin : stored["plugins"].items()) {
        Manifest& manifest = manifests.emplace_back(manifest_from(plugin));
        manifest.library = library;
        manifest.library_digest = stored["digest"].text();
    }
    return manifests;
}

std::optional<std::vector<Manifest>> read_fresh(const fs::path& file, const fs::path& library) {
    try {
        const Value stored = read_json(file);
        const bool is_fresh =
            stored["format"] == manifest_format && stored["abi"] == ROSTRUM_ABI_VERSION &&
            (stored["stamp"] == stamp_of(library) || stored["digest"] == digest_of_path(library));
        return is_fresh ? std::optional(unpack(stored, library)) : std::nullopt;
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

} // namespace

std::string_view name_of(Kind kind) {
    return kind_names.at(static_cast<std::size_t>(kind));
}

Value to_value(const Manifest& manifest) {
    Value value = Value::object({{"name", manifest.name},
                                 {"kind", name_of(manifest.kind)},
                                 {"version", manifest.version},
                                 {"summary", manifest.summary},
                                 {"details", manifest.details},
                                 {"unit", manifest.unit},
                                 {"groups", manifest.groups},
                                 {"position", manifest.position},
                                 {"aspects", manifest.aspects},
                                 {"counts_bars", manifest.counts_bars},
                                 {"role", manifest.role},
                                 {"needs_training_set", manifest.needs_training_set},
                                 {"runs_commands", manifest.runs_commands},
                                 {"params", to_value(manifest.params)}});
    if (manifest.kind == Kind::metric) value["scope"] = manifest.scope;
    if (manifest.kind != Kind::generator) return value;
    value["sample_params"] = to_value(manifest.sample_params);
    for (const auto& [name, help, inputs] : manifest.operations) {
        value["operations"].push_back(
            Value::object({{"name", name}, {"help", help}, {"inputs", inputs}}));
    }
    value["trains"] = manifest.trains;
    value["extends"] = manifest.extends;
    return value;
}

std::vector<Manifest> manifests_of(const fs::path& library) {
    const fs::path file = library.string() + ".json";
    if (auto fresh = read_fresh(file, library)) return std::move(*fresh);
    Value stored = Value::object({{"format", manifest_format},
                                  {"abi", ROSTRUM_ABI_VERSION},
                                  {"stamp", stamp_of(library)},
                                  {"digest", digest_of_path(library)}});
    for (const rostrum_plugin* plugin : load_library(library))
        stored["plugins"].push_back(to_value(describe(*plugin)));
    // In a read-only folder the manifest lasts for this run alone.
    to_status([&] { replace_file(file, to_json(stored, 1)); });
    return unpack(stored, library);
}

} // namespace rostrum::registry
