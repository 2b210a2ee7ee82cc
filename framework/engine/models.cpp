#include "corpus/fault_markers.hpp"
#include "engine/session.hpp"
#include "engine/sets.hpp"
#include "graph/absent.hpp"
#include "graph/likelihood.hpp"
#include "runtime/log.hpp"

#include <fmt/format.h>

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
    if (!request.from.empty()) {
        if (!generator.fine_tunes) throw UsageError(generator.name + " cannot fine-tune a model");
        graph.nodes[0].inputs["from"] = {"MODEL"};
        graph.nodes.push_back(saved_model(request.from));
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

Likelihoods Engine::score(const ScoreRequest& request) {
    engine::Session session(*state_);
    graph::Description graph;
    graph.nodes = {saved_model(request.model)};
    const graph::Plan plan(graph, session.installation());
    const graph::Execution outcome = session.execute(plan, for_one_writer({}));
    const graph::Vertex& model = first_node(graph, plan);
    const registry::Scorer scorer =
        graph::load_scorer(*model.generator, outcome.output<graph::Model>(model), "score");

    Likelihoods all;
    double nats = 0;
    const corpus::Tally tally = engine::open_set(request.corpus).map([&](Score& score) {
        return corpus::Commit([&, name = score.name, found = scorer(score.view())] {
            if (found.tokens == 0)
                return all.skipped.push_back({name, "the model's encoding cannot read it"});
            all.pieces.push_back(
                {name, found.nats / static_cast<double>(found.tokens), found.tokens});
            nats += found.nats;
            all.tokens += found.tokens;
        });
    });
    if (all.pieces.empty()) throw Error("the model's encoding can read none of the pieces");
    if (!all.skipped.empty()) {
        log::warn(fmt::format("the model's encoding cannot read {} of the pieces, such as {}",
                              all.skipped.size(), all.skipped.front().name));
    }
    for (const auto& piece : tally.skipped) all.skipped.push_back({piece.name, piece.reason});
    all.nll = nats / static_cast<double>(all.tokens);
    return all;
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
