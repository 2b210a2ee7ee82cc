#pragma once

#include "graph/vertex.hpp"
#include "store/cache.hpp"
#include "store/model.hpp"

#include <registry/registry.hpp>

namespace rostrum::graph {

/// The plugins, and the installed choices among them, since the host's code names none.
struct Installation {
    registry::Registry plugins;
    Value defaults;
};

struct Results {
    Value tree;
    std::map<std::string, corpus::Corpus> sets;
};

/// What travels along an edge: pieces, a model or results.
struct Artifact {
    std::optional<corpus::Corpus> pieces;
    std::shared_ptr<const store::Model> model;
    std::shared_ptr<const Results> results;
    /// Of a model.
    std::string digest;
    /// Of a model and its samples: how they were made, and what the model saw.
    Value provenance = Value::object();
    std::optional<corpus::Corpus> trained_on;
    /// Of a vertex that writes: reports, or a folder of pieces or of a model.
    std::vector<fs::path> written;
};

/// By output port.
using Artifacts = std::map<std::string, Artifact>;

inline Artifacts wrote(std::vector<fs::path> paths) {
    return {{"written", {.written = std::move(paths)}}};
}

struct RunSettings {
    std::uint64_t seed = 0;
    fs::path out;
    bool uses_cache = true;
};

/// What a run leaves behind.
struct Outcome {
    /// By vertex index; empty for those that did not run.
    std::vector<Artifacts> artifacts;
    /// By all vertices, in the order of the run.
    std::vector<fs::path> written;
    /// The thresholds that were not met.
    std::vector<std::string> breaches;
};

/// What a vertex has to work with.
struct Job {
    const Vertex& vertex;
    const RunSettings& settings;
    store::Cache& cache;
    Outcome& outcome;

    const Value& param(std::string_view name) const { return vertex.params[name]; }
    bool has(const std::string& port) const { return vertex.inputs.contains(port); }
    const Artifact& at(const Link& link) const {
        return outcome.artifacts[link.vertex->index].at(link.port);
    }
    const Artifact& input(const std::string& port) const { return at(vertex.input(port)); }
    /// Where a node with a `declare::target_path` writes.
    fs::path target_folder() const;
    /// The node's own `seed`, or the graph's.
    std::uint64_t seed() const {
        return param("seed").is_null() ? settings.seed
                                       : static_cast<std::uint64_t>(param("seed").integer());
    }
};

enum class PortType { corpus, model, results };

struct Port {
    std::string name;
    PortType type = PortType::corpus;
    bool is_optional = false;
    /// Takes all that a list or sweep gives, where other ports make a vertex for each.
    bool gathers = false;
};

/// What `"use"` can name.
struct NodeType {
    std::string name;
    std::string summary;
    std::vector<Port> inputs;
    std::vector<Port> outputs;
    registry::ParamSpecs params;
    std::function<Artifacts(const Job&)> run;
    /// Checks what the declarations cannot, and completes the vertex. `folder` is the graph's.
    std::function<void(Vertex&, const Installation&, const fs::path& folder)> check;
    /// Fails, if the run would, before any slow work starts.
    std::function<void(const Job&)> prepare;
    /// It also takes the sampling parameters of its model's generator.
    bool takes_sample_params = false;
    const registry::Manifest* plugin = nullptr;
    /// It works mostly on one thread, so it runs beside others of its like that have its inputs.
    bool runs_alongside = false;
};

/// Short ways to declare the parameters of the host's own nodes.
namespace declare {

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

} // namespace declare
} // namespace rostrum::graph
