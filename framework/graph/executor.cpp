#include "graph/executor.hpp"

#include "runtime/cancel.hpp"

#include <registry/names.hpp>

#include <fmt/format.h>

namespace rostrum::graph {
namespace {

void refuse_commands(const Vertex& vertex) {
    std::vector plugins{vertex.type->plugin, vertex.generator};
    for (const auto* list : {&vertex.evaluation.metrics, &vertex.evaluation.set_metrics}) {
        for (const auto& metric : *list) plugins.push_back(metric.plugin.manifest);
    }
    for (const registry::Manifest* plugin : plugins) {
        if (plugin && plugin->runs_commands) {
            throw UsageError(
                fmt::format("'{}' runs a program; if you trust this graph, pass --allow-commands",
                            plugin->name));
        }
    }
}

} // namespace

Outcome execute(const Plan& plan, store::Cache& cache, const RunOptions& options) {
    const std::vector<const Vertex*> order = plan.schedule(options.only);
    const RunSettings settings{plan.seed(), options.out, options.uses_cache};
    Outcome outcome{.artifacts = std::vector<Artifacts>(plan.vertices().size())};
    const auto for_each_job = [&](auto step) {
        for (const Vertex* vertex : order) {
            runtime::throw_if_cancelled();
            with_context(fmt::format("node '{}'", vertex->id),
                         [&] { step(Job{*vertex, settings, cache, outcome}); });
        }
    };
    if (!options.allows_commands) for_each_job([](const Job& job) { refuse_commands(job.vertex); });
    for_each_job([](const Job& job) {
        if (job.vertex.type->prepare) job.vertex.type->prepare(job);
    });
    for_each_job([](const Job& job) {
        job.outcome.artifacts[job.vertex.index] = job.vertex.type->run(job);
    });
    return outcome;
}

} // namespace rostrum::graph
