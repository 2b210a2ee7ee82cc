#include "corpus/fault_markers.hpp"
#include "engine/session.hpp"
#include "engine/sets.hpp"
#include "graph/absent.hpp"

namespace rostrum {
namespace {

graph::Node saved_model(const fs::path& folder) {
    return {"MODEL", "model", {}, Value::object({{"path", folder.string()}})};
}

/// A node that writes what the graph's first node gives.
graph::Node writer(const char* use, const char* port, const graph::Description& graph,
                   const fs::path& folder) {
    return {
        "--out", use, {{port, {graph.nodes[0].name}}}, Value::object({{"path", folder.string()}})};
}

/// The folder of such a writer is named by the caller, and is no output folder of a whole run.
RunOptions for_one_writer(RunOptions options) {
    options.out.clear();
    options.allows_overwrite = true;
    return options;
}

const graph::Vertex& first_node(const graph::Description& graph, const graph::Plan& plan) {
    return *std::ranges::find(plan.vertices(), graph.nodes[0].name, &graph::Vertex::node);
}

/// Runs a graph whose first node gives a model, saves that, and returns its figures.
Value fit_and_save(graph::Description& graph, const RunOptions& options, engine::Session& session) {
    if (options.out.empty()) throw UsageError("a model needs a folder to be saved in");
    graph.nodes.push_back(writer("write_model", "model", graph, options.out));
    const graph::Plan plan(graph, session.installation());
    const graph::Execution outcome = session.execute(plan, for_one_writer(options));
    return outcome.output<graph::Model>(first_node(graph, plan)).history.provenance.figures;
}

} // namespace

Value Engine::train(const TrainRequest& request) {
    engine::Session session(*state_);
    graph::refuse_if_absent(session.installation(), request.generator);
    const auto& generator =
        session.installation().plugins.get(request.generator, registry::Kind::generator);
    if (generator.trains && !request.corpus)
        throw UsageError(generator.name + " needs a CORPUS to train on");
    graph::Description graph{.seed = request.options.seed.value_or(0)};
    graph.nodes = {{generator.name, generator.name, {}, request.params}};
    if (generator.trains) {
        engine::connect(graph, "corpus", request.corpus);
        engine::connect(graph, "valid", request.valid);
    }
    return fit_and_save(graph, request.options, session);
}

Value Engine::extend(const ExtendRequest& request) {
    engine::Session session(*state_);
    graph::Description graph{.seed = request.options.seed.value_or(0)};
    graph.nodes = {{"extend", "extend", {{"model", {"MODEL"}}}}, saved_model(request.model)};
    engine::connect(graph, "corpus", {&request.corpus, 1});
    return fit_and_save(graph, request.options, session);
}

Outcome Engine::generate(const GenerateRequest& request) {
    engine::Session session(*state_);
    const fs::path& out = request.options.out;
    graph::Description graph{.seed = request.options.seed.value_or(0)};
    graph.nodes = {{"sample", "sample", {{"model", {"MODEL"}}}, request.params},
                   request.generator.empty() ? saved_model(request.model)
                                             : graph::Node{"MODEL", request.generator}};
    if (!out.empty()) graph.nodes.push_back(writer("write_midi", "corpus", graph, out));
    engine::connect(graph, "primers", request.primers);
    const graph::Plan plan(graph, session.installation());
    const graph::Execution outcome = session.execute(plan, for_one_writer(request.options));
    Outcome made = engine::outcome_of(outcome);
    if (!out.empty()) return made;
    corpus::for_each_marked(outcome.output<graph::PieceSet>(first_node(graph, plan)).corpus,
                            [&](Score score) { made.pieces.push_back(std::move(score)); });
    return made;
}

} // namespace rostrum
