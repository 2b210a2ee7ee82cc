#include "engine/session.hpp"
#include "engine/sets.hpp"
#include "graph/destinations.hpp"
#include "slurm/job_graph.hpp"

#include <support/names.hpp>

namespace rostrum {
namespace {

graph::Description description_of(const GraphRequest& request) {
    graph::Description graph = graph::read_description(request.file);
    graph.seed = request.options.seed.value_or(graph.seed);
    for (const std::string& assignment : request.set) graph.set(assignment);
    return graph;
}

graph::Description comparison_graph(const CompareRequest& request) {
    graph::Description graph{.seed = request.options.seed.value_or(0),
                             .adds_default_reports = !request.options.out.empty()};
    graph.nodes.push_back({.name = "compare", .use = "compare", .params = request.params});
    engine::connect(graph, "reference", {&request.reference, 1});
    engine::connect(graph, "candidates", request.candidates);
    engine::connect(graph, "train", request.train);
    engine::connect(graph, "primers", request.primers);
    return graph;
}

/// Adds the reports that were asked for or have a setting, and leaves the metrics the other
/// settings.
void add_reports(graph::Description& graph, const CompareRequest& request,
                 const registry::Registry& plugins) {
    const auto node_of = [&](const std::string& report) -> graph::Node& {
        const std::string name = "--reports " + report;
        const auto found = std::ranges::find(graph.nodes, name, &graph::Node::name);
        if (found != graph.nodes.end()) return *found;
        const auto& plugin = plugins.get(report, registry::Kind::report);
        return graph.nodes.emplace_back(graph::Node{name, plugin.name, {{"results", {"compare"}}}});
    };
    for (const std::string& report : request.reports) node_of(report);
    if (!request.params["set"].is_list() || request.options.out.empty()) return;
    Value others = Value::list();
    for (const Value& setting : request.params["set"].items()) {
        const std::string text = setting.is_text() ? setting.text() : "";
        const std::size_t dot = text.find('.');
        const auto* plugin = dot == std::string::npos ? nullptr : plugins.find(text.substr(0, dot));
        if (plugin && plugin->kind == registry::Kind::report) {
            node_of(plugin->name).set(text.substr(dot + 1));
        } else {
            others.push_back(setting);
        }
    }
    std::ranges::find(graph.nodes, "compare", &graph::Node::name)->params["set"] = others;
}

} // namespace

Outcome Engine::run(const GraphRequest& request) {
    engine::Session session(*state_);
    if (request.options.out.empty()) throw UsageError("a graph needs a folder to write to");
    if (request.on != "local" && request.on != "slurm")
        throw unknown_name("place to run", request.on, {"local", "slurm"});
    const graph::Plan plan(description_of(request), session.installation());
    return engine::outcome_of(
        session.execute(plan, request.options, request.only, request.on == "slurm"));
}

void Engine::run_job(const fs::path& folder, bool allows_commands) {
    engine::Session session(*state_);
    slurm::run_job(fs::weakly_canonical(fs::absolute(folder)), session.installation(),
                   allows_commands);
}

CheckedGraph Engine::check(const GraphRequest& request) {
    engine::Session session(*state_);
    const graph::Plan plan(description_of(request), session.installation());
    CheckedGraph checked{.dot = plan.dag().to_dot()};
    const auto destinations = graph::destinations(plan, request.options.out);
    for (const graph::Vertex* vertex : plan.schedule(request.only)) {
        checked.vertices.push_back(
            {.id = vertex->id, .use = vertex->type->name, .resources = vertex->resources});
        const auto found = destinations.find(vertex->index);
        if (found == destinations.end()) continue;
        const auto& [folder, real_folder, is_outside] = found->second;
        checked.vertices.back().folder = is_outside ? real_folder : folder;
        checked.vertices.back().writes_outside = is_outside;
    }
    return checked;
}

Pieces Engine::fit(const CompareRequest& request) {
    engine::Session session(*state_);
    // A wrong path should not wait for the first comparison, which may be hours away.
    if (request.train) engine::open_set(*request.train);
    if (request.primers) engine::open_set(*request.primers);
    const auto kept = std::make_shared<engine::KeptReference>();
    kept->pieces = engine::open_set(request.reference).preloaded();
    CompareRequest trial = request;
    trial.reference = {kept, engine::names_of({&request.reference, 1}).front()};
    trial.candidates = {trial.reference};
    // It names labels of the real candidates.
    trial.params["choose"] = Value();
    const graph::Plan plan(comparison_graph(trial), session.installation());
    evaluate::Evaluation evaluation = plan.results().front()->evaluation;
    evaluation.seed = plan.seed();
    evaluation.reference = {trial.reference.name, kept->pieces};
    evaluation.reference_cache = &kept->cache;
    // Set metrics work on candidates, and would ask for the training set.
    evaluation.set_metrics.clear();
    evaluate::fit_reference(evaluation);
    return trial.reference;
}

Outcome Engine::compare(const CompareRequest& request) {
    engine::Session session(*state_);
    if (request.options.out.empty() && !request.reports.empty())
        throw UsageError("reports need a folder to write to");
    session.hold(request.reference);
    graph::Description graph = comparison_graph(request);
    add_reports(graph, request, session.installation().plugins);
    const graph::Plan plan(graph, session.installation());
    return engine::outcome_of(session.execute(plan, request.options));
}

} // namespace rostrum
