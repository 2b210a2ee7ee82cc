#pragma once

#include "graph/declare.hpp"
#include "graph/job.hpp"
#include "store/output.hpp"

#include <registry/registry.hpp>

namespace rostrum::graph {

/// The plugins, and the installed choices among them, since the host's code names none.
struct Installation {
    registry::Registry plugins;
    Value defaults;
};

enum class PortType { corpus, model, metric, results };

struct Port {
    std::string name;
    PortType type = PortType::corpus;
    bool is_optional = false;
    /// Takes all that a list or sweep gives, where other ports make a vertex for each.
    bool gathers = false;
};

inline constexpr const char* pieces_owner = "pieces";
inline constexpr const char* model_owner = "model";

/// What `"use"` can name.
struct NodeType {
    std::string name;
    std::string summary;
    std::vector<Port> inputs;
    std::vector<Port> outputs;
    registry::ParamSpecs params;
    /// Metrics have no `run`: all that feed one vertex are computed in its one pass over a set.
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
    /// It trains, extends or samples into the cache, so a cluster can do its work.
    bool can_be_job = false;

    /// A node that writes has this in place of `run`. It fills the output of `Vertex::folder`.
    std::function<void(const Job&, store::Output&)> write;
    /// The name under which a writer's files are on record in their folder.
    std::string owner;

    bool gives(PortType type) const { return !outputs.empty() && outputs.front().type == type; }
    bool is_plugin(registry::Kind kind) const { return plugin && plugin->kind == kind; }
};

} // namespace rostrum::graph
