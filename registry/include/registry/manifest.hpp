#pragma once

#include <registry/params.hpp>

namespace rostrum::registry {

enum class Kind { metric, set_metric, generator, report };

std::string_view name_of(Kind kind);

struct OperationSpec {
    std::string name;
    std::string help;
    std::vector<std::string> inputs;
};

/// All that the host knows of a plugin without loading it. `rostrum::About` explains the fields.
struct Manifest {
    Kind kind = Kind::metric;
    std::string name;
    int version = 0;
    std::string summary;
    std::string details;
    std::string unit;
    std::vector<std::string> groups;
    int position = 0;
    std::vector<std::string> aspects;
    bool counts_bars = false;
    std::string role;
    bool needs_training_set = false;
    bool runs_commands = false;
    ParamSpecs params;

    /// Of a metric: piece, bar, track or track_pair.
    std::string scope;

    ParamSpecs sample_params;
    std::vector<OperationSpec> operations;
    bool trains = false;
    bool extends = false;

    std::filesystem::path library;
    std::string library_digest;
};

Value to_value(const Manifest& manifest);

/// The plugins of a library, from the manifest beside it. Only if that is missing or stale is the
/// library loaded, and the manifest written anew.
std::vector<Manifest> manifests_of(const std::filesystem::path& library);

} // namespace rostrum::registry
