#include "graph/executor.hpp"

#include "graph/run_output.hpp"
#include "runtime/cancel.hpp"
#include "runtime/parallel.hpp"

#include <support/names.hpp>

#include <fmt/format.h>

namespace rostrum::graph {
namespace {

void refuse_commands(const Vertex& vertex) {
    std::vector plugins{vertex.type->plugin, vertex.generator};
    for (const auto* list : {&vertex.evaluation.metrics, &vertex.evaluation.set_metrics}) {
        for (const auto& metric : *list) plugins.push_back(metric.plugin.manifest);
    }
    for (const auto& member : vertex.evaluation.panel) plugins.push_back(member.plugin.manifest);
    for (const registry::Manifest* plugin : plugins) {
        if (plugin && plugin->runs_commands) {
            throw UsageError(
                fmt::format("'{}' runs a program; if you trust this graph, pass --allow-commands",
                            plugin->name));
        }
    }
}

/// The vertices at the front that can run at once: one, some corpora, or one result's reports.
std::span<const Vertex* const> next_together(std::span<const Vertex* const> waiting) {
    const std::vector<Input> inputs = waiting.front()->inputs();
    const auto can_join = [&](const Vertex* vertex) {
        return vertex->type->runs_alongside && vertex->inputs() == inputs;
    };
    const auto count = std::ranges::find_if_not(waiting, can_join) - waiting.begin();
    return waiting.first(std::max<std::size_t>(count, 1));
}

/// If several fail, the first one's error is thrown, whatever the threads did.
void visit_together(std::span<const Vertex* const> vertices,
                    const std::function<void(const Vertex*)>& visit) {
    // A lone vertex stays on this thread, where LibTorch has its settings.
    if (vertices.size() == 1) return visit(vertices.front());
    std::vector<std::exception_ptr> failures(vertices.size());
    runtime::parallel_for(vertices.size(), [&](std::size_t index) {
        try {
            visit(vertices[index]);
        } catch (...) {
            failures[index] = std::current_exception();
        }
    });
    for (const std::exception_ptr& failure : failures) {
        if (failure) std::rethrow_exception(failure);
    }
}

} // namespace

Execution execute(const Plan& plan, store::Cache& cache, const ExecutionOptions& options) {
    const std::vector<const Vertex*> order = plan.schedule(options.only);
    Execution outcome{.artifacts = std::vector<Artifacts>(plan.vertices().size())};
    const auto take = [&](const Vertex* vertex, const std::function<void(const Job&)>& step) {
        runtime::throw_if_cancelled();
        with_context(fmt::format("node '{}'", vertex->id),
                     [&] { step({*vertex, options, plan.seed(), cache, outcome}); });
    };
    if (!options.allows_commands) {
        for (const Vertex* vertex : order)
            take(vertex, [](const Job& job) { refuse_commands(job.vertex); });
    }
    for (const Vertex* vertex : order) {
        if (vertex->type->prepare) take(vertex, vertex->type->prepare);
    }
    std::optional<RunOutput> files;
    const auto run = [&](const Job& job) {
        const Vertex& vertex = job.vertex;
        if (!outcome.artifacts[vertex.index].empty()) return;
        if (vertex.type->run) {
            outcome.artifacts[vertex.index] = vertex.type->run(job);
        } else if (store::Output* output = files->output_of(vertex)) {
            vertex.type->write(job, *output);
        }
    };
    const auto run_all = [&](std::span<const Vertex* const> waiting) {
        while (!waiting.empty()) {
            const auto together = next_together(waiting);
            visit_together(together, [&](const Vertex* vertex) { take(vertex, run); });
            waiting = waiting.subspan(together.size());
        }
    };
    // What the run reads must be known before it can be kept from harm.
    const auto rest = std::ranges::find_if_not(order, &Vertex::is_source);
    run_all({order.begin(), rest});
    files.emplace(plan, order, options, outcome);
    for (const Vertex* vertex : order) take(vertex, [&](const Job& job) { files->prepare(job); });
    if (options.before_work) {
        std::vector<Job> jobs;
        for (const Vertex* vertex : order)
            take(vertex, [&](const Job& job) { jobs.push_back(job); });
        options.before_work(jobs);
    }
    run_all({rest, order.end()});
    outcome.written = files->publish();
    for (const Vertex* vertex : plan.results()) {
        if (outcome.artifacts[vertex->index].empty()) continue;
        outcome.results.push_back(
            {vertex->results_name, outcome.output<std::shared_ptr<const Results>>(*vertex)});
    }
    return outcome;
}

} // namespace rostrum::graph
