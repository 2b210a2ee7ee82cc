#pragma once

#include <registry/params.hpp>

#include <memory>

namespace rostrum::registry {

enum class Kind { metric, set_metric, generator, report, transform, pair_metric };

std::string_view name_of(Kind kind);

struct OperationSpec {
    std::string name;
    std::string help;
    std::vector<std::string> inputs;
};

/// The descriptive fields of `rostrum_plugin`, which explains them, with their types in the host.
#define ROSTRUM_ABOUT_FIELDS(FIELD)          \
    FIELD(std::string, name)                 \
    FIELD(int, version)                      \
    FIELD(std::string, summary)              \
    FIELD(std::string, details)              \
    FIELD(std::string, unit)                 \
    FIELD(std::vector<std::string>, groups)  \
    FIELD(int, position)                     \
    FIELD(std::vector<std::string>, aspects) \
    FIELD(bool, counts_bars)                 \
    FIELD(std::string, role)                 \
    FIELD(bool, needs_training_set)          \
    FIELD(bool, runs_commands)               \
    FIELD(double, tolerance)                 \
    FIELD(int, worse)                        \
    FIELD(std::string, too_high)             \
    FIELD(std::string, too_low)

/// All that the host knows of a plugin without loading it.
struct Manifest {
    Kind kind = Kind::metric;
#define ROSTRUM_DECLARE(Type, field) Type field{};
    ROSTRUM_ABOUT_FIELDS(ROSTRUM_DECLARE)
#undef ROSTRUM_DECLARE
    ParamSpecs params;

    /// A metric's scope is piece, bar, track or track_pair.
    std::string scope;
    /// Whether a metric reports events for the host to weigh against a reference.
    bool is_fitted = false;

    ParamSpecs sample_params;
    std::vector<OperationSpec> operations;
    bool trains = false;
    bool extends = false;
    bool fine_tunes = false;
    bool scores = false;

    std::filesystem::path library;
    std::string library_digest;
    /// A plugin that is part of the calling program has these in place of a library.
    const rostrum_plugin* linked = nullptr;
    std::shared_ptr<void> linked_instance;
};

/// `plugin` must outlive the manifest. Its functions get `instance`, unless it has `create`.
Manifest linked_manifest(const rostrum_plugin& plugin, std::shared_ptr<void> instance);

Value to_value(const Manifest& manifest);

/// The plugins of a library, from the manifest beside it. Only if that is missing or stale is the
/// library loaded, and the manifest written anew.
std::vector<Manifest> manifests_of(const std::filesystem::path& library);

} // namespace rostrum::registry
