#include "slurm/job_graph.hpp"

#include <support/digest.hpp>
#include <support/json_text.hpp>

#include <fmt/format.h>
#include <unistd.h>

namespace rostrum::slurm {
namespace {

using graph::Vertex;

constexpr const char* graph_file = "graph.json";

/// The vertex's parameters that are paths, each replaced.
Value paths_of(const Vertex& vertex, const auto& replace) {
    return registry::map_paths(vertex.param_specs(), vertex.params, replace);
}

/// A default that the user left out stays out, since a base model may replace it.
Value settled_params(const Vertex& vertex) {
    Value params = Value::object();
    for (const registry::ParamSpec& spec : vertex.param_specs()) {
        if (vertex.was_given(spec.name) || vertex.params[spec.name] != spec.fallback)
            params[spec.name] = vertex.params[spec.name];
    }
    return params;
}

void check_portable(const Vertex& vertex) {
    std::vector plugins{vertex.type->plugin, vertex.generator};
    for (const auto& metric : vertex.evaluation.metrics) plugins.push_back(metric.plugin.manifest);
    for (const registry::Manifest* plugin : plugins) {
        if (plugin && plugin->linked) {
            throw UsageError(fmt::format(
                "its job would need '{}', which is part of this program and in no plugin library",
                plugin->name));
        }
    }
    paths_of(vertex, [](const auto&, const std::string& path) {
        if (parse_json(to_json(path)) != path)
            throw UsageError(fmt::format("a job cannot be given {}, which is not UTF-8", path));
        return path;
    });
}

} // namespace

void write_job_graph(const graph::Job& job, const fs::path& folder) {
    Value nodes = Value::object();
    for (const Vertex* vertex : job.vertex.dag->order_for({&job.vertex})) {
        check_portable(*vertex);
        Value node =
            Value::object({{"use", vertex->type->name}, {"params", settled_params(*vertex)}});
        for (const auto& [port, source] : vertex->inputs())
            node["in"][port] = source.vertex->id + "." + source.port;
        nodes[vertex->id] = std::move(node);
    }
    const Value graph = Value::object(
        {{"format", graph::graph_format}, {"seed", job.graph_seed}, {"nodes", nodes}});
    fs::create_directories(folder);
    replace_file(folder / graph_file, to_json(graph, 2));
}

const std::string& Identities::of(const graph::Job& job) {
    const Vertex& vertex = job.vertex;
    std::string& identity = by_vertex_[vertex.index];
    if (!identity.empty()) return identity;
    // Jobs of another user, or for another cache, are other jobs.
    std::string recipe = fmt::format("{} {} {} {} ", getuid(), job.cache.jobs_folder().string(),
                                     job.graph_seed, vertex.type->name);
    if (vertex.is_source()) {
        recipe += vertex.generator ? job.outcome.output<graph::Model>(vertex).digest
                                   : job.outcome.output<graph::PieceSet>(vertex).corpus.digest();
    } else {
        recipe += to_json(paths_of(vertex, [](const auto& spec, const std::string& path) {
            return spec.is_input ? digest_of_path(path) : path;
        }));
    }
    for (const registry::Manifest* plugin : {vertex.type->plugin, vertex.generator})
        recipe += plugin ? plugin->library_digest : "";
    for (const auto& [port, source] : vertex.inputs())
        recipe += port + of(job.for_vertex(*source.vertex)) + source.port;
    return identity = digest(recipe);
}

void run_job(const fs::path& folder, const graph::Installation& installation,
             bool allows_commands) {
    const graph::Plan plan(graph::read_description(folder / graph_file), installation);
    const Vertex& target = plan.vertices().back();
    store::Cache cache(folder.parent_path().parent_path());
    graph::ExecutionOptions options{.allows_commands = allows_commands};
    options.may_make = [&](const Vertex& vertex) { return &vertex == &target; };
    options.before_work = [&](const std::vector<graph::Job>& jobs) {
        if (Identities().of(jobs.back()) != folder.filename())
            throw Error("the job's input files or plugins have changed since it was submitted");
    };
    graph::execute(plan, cache, options);
}

} // namespace rostrum::slurm
