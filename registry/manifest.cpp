#include "library.hpp"

#include <registry/manifest.hpp>
#include <rostrum/detail/params.hpp>
#include <support/digest.hpp>
#include <support/files.hpp>
#include <support/json_text.hpp>
#include <support/names.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <random>

namespace rostrum::registry {
namespace {

constexpr int manifest_format = 3;
constexpr std::array<std::string_view, 6> kind_names{"metric", "set_metric", "generator",
                                                     "report", "transform",  "pair_metric"};

std::string text_or_empty(const char* text) {
    return text ? text : "";
}

void copy_field(const char* raw, std::string& field) {
    field = text_or_empty(raw);
}

void copy_field(const char* raw, std::vector<std::string>& field) {
    field = split_commas(text_or_empty(raw));
}

template <class Raw, class Number> void copy_field(Raw raw, Number& field) {
    field = static_cast<Number>(raw);
}

template <class T> void read_field(const Value& stored, T& field) {
    field = detail::ParamType<T>::read(stored);
}

void describe_generator(const rostrum_generator& table, Manifest& manifest) {
    manifest.sample_params = describe_params({table.sample_params, table.sample_param_count});
    for (const rostrum_operation& operation : std::span(table.operations, table.operation_count)) {
        manifest.operations.push_back({operation.name, text_or_empty(operation.help),
                                       split_commas(text_or_empty(operation.inputs))});
    }
    manifest.trains = table.train != nullptr;
    manifest.extends = table.extend != nullptr;
    manifest.fine_tunes = table.fine_tunes != 0;
    manifest.scores = table.load_scorer != nullptr;
}

Manifest describe(const rostrum_plugin& plugin) {
    constexpr std::array scopes{"piece", "bar", "track", "track_pair"};
    Manifest manifest{.kind = static_cast<Kind>(plugin.kind),
                      .params = describe_params({plugin.params, plugin.param_count})};
#define ROSTRUM_COPY(Type, field) copy_field(plugin.field, manifest.field);
    ROSTRUM_ABOUT_FIELDS(ROSTRUM_COPY)
#undef ROSTRUM_COPY
    // Release 0.1.0 had other names for these two.
    std::ranges::replace(manifest.aspects, "pitch", "melody");
    std::ranges::replace(manifest.aspects, "texture", "sound");
    if (manifest.kind == Kind::metric) {
        const auto table = at_current_size<rostrum_metric>(plugin.table);
        manifest.scope = scopes.at(table.scope);
        manifest.is_fitted = table.observe != nullptr;
        manifest.counts_bars = manifest.counts_bars || manifest.scope == "bar";
    }
    if (manifest.kind == Kind::generator)
        describe_generator(at_current_size<rostrum_generator>(plugin.table), manifest);
    return manifest;
}

Manifest manifest_from(const Value& stored) {
    Manifest manifest{.kind =
                          static_cast<Kind>(std::ranges::find(kind_names, stored["kind"].text()) -
                                            kind_names.begin()),
                      .params = params_from(stored["params"]),
                      .scope = stored.contains("scope") ? stored["scope"].text() : "",
                      .is_fitted = stored["fitted"] == true,
                      .sample_params = params_from(stored["sample_params"]),
                      .trains = stored["trains"] == true,
                      .extends = stored["extends"] == true,
                      .fine_tunes = stored["fine_tunes"] == true,
                      .scores = stored["scores"] == true};
#define ROSTRUM_READ(Type, field) read_field(stored[#field], manifest.field);
    ROSTRUM_ABOUT_FIELDS(ROSTRUM_READ)
#undef ROSTRUM_READ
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

Manifest linked_manifest(const rostrum_plugin& plugin, std::shared_ptr<void> instance) {
    Manifest manifest = describe(plugin);
    manifest.library = "this program";
    // Nothing tells when its code changes, so no cached result may be taken for its own.
    std::random_device random;
    manifest.library_digest = fmt::format("{:08x}{:08x}", random(), random());
    manifest.linked = &plugin;
    manifest.linked_instance = std::move(instance);
    return manifest;
}

Value to_value(const Manifest& manifest) {
    Value value = Value::object({{"name", manifest.name}, {"kind", name_of(manifest.kind)}});
#define ROSTRUM_WRITE(Type, field) value[#field] = manifest.field;
    ROSTRUM_ABOUT_FIELDS(ROSTRUM_WRITE)
#undef ROSTRUM_WRITE
    value["params"] = to_value(manifest.params);
    if (manifest.kind == Kind::metric) {
        value["scope"] = manifest.scope;
        value["fitted"] = manifest.is_fitted;
    }
    if (manifest.kind != Kind::generator) return value;
    value["sample_params"] = to_value(manifest.sample_params);
    for (const auto& [name, help, inputs] : manifest.operations) {
        value["operations"].push_back(
            Value::object({{"name", name}, {"help", help}, {"inputs", inputs}}));
    }
    value["trains"] = manifest.trains;
    value["extends"] = manifest.extends;
    value["fine_tunes"] = manifest.fine_tunes;
    value["scores"] = manifest.scores;
    return value;
}

std::vector<Manifest> manifests_of(const fs::path& library) {
    const fs::path file = library.string() + ".json";
    if (auto fresh = read_fresh(file, library)) return std::move(*fresh);
    Value stored = Value::object({{"format", manifest_format},
                                  {"abi", ROSTRUM_ABI_VERSION},
                                  {"stamp", stamp_of(library)},
                                  {"digest", digest_of_path(library)}});
    for (const rostrum_plugin& plugin : load_library(library))
        stored["plugins"].push_back(to_value(describe(plugin)));
    // In a read-only folder the manifest lasts for this run alone.
    to_status([&] { replace_file(file, to_json(stored, 1)); });
    return unpack(stored, library);
}

} // namespace rostrum::registry
