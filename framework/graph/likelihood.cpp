#include "graph/likelihood.hpp"

#include "graph/services.hpp"

namespace rostrum::graph {
namespace {

rostrum_status measure_likelihood(const void* scorer, const rostrum_piece* piece,
                                  rostrum_value_sink sink) {
    return to_status([&] {
        if (!scorer) throw UsageError("it needs a node of its own, with the input 'model'");
        const auto [nats, tokens] = (*static_cast<const registry::Scorer*>(scorer))(Piece(*piece));
        if (tokens == 0) return;
        const double nll = nats / static_cast<double>(tokens);
        sink.add(sink.context, &nll, 1);
    });
}

constexpr rostrum_metric likelihood_table{
    .size = sizeof(rostrum_metric), .scope = ROSTRUM_PER_PIECE, .measure = measure_likelihood};

constexpr rostrum_plugin likelihood_plugin{
    .size = sizeof(rostrum_plugin),
    .kind = ROSTRUM_METRIC,
    .table = &likelihood_table,
    .name = "likelihood",
    .summary = "How unlikely a model finds each piece: its negative log-likelihood.",
    .details = "Only a graph can use it, as a node whose input `model` is a trained or saved "
               "model. It is undefined for a piece that the model's encoding cannot read.",
    .unit = "nats a token",
    .worse = 1};

} // namespace

void expect_likelihood(const registry::Manifest& generator) {
    if (!generator.scores)
        throw UsageError("a model of " + generator.name + " gives no likelihood");
}

registry::Scorer load_scorer(const registry::Manifest& generator, const Model& model,
                             const std::string& task) {
    expect_likelihood(generator);
    return restore(generator, model.stored)
        .scorer({model.listed_files, model.stored.state}, services_for(task));
}

const registry::Manifest& likelihood_metric() {
    static const registry::Manifest manifest = registry::linked_manifest(likelihood_plugin, {});
    return manifest;
}

std::deque<registry::Manifest> bind_likelihoods(const Job& job, evaluate::Evaluation& evaluation) {
    std::deque<registry::Manifest> bound;
    for (const Link& link : job.vertex.links("metrics")) {
        const Vertex& node = *link.vertex;
        if (node.type->plugin != &likelihood_metric()) continue;
        bound.push_back(likelihood_metric());
        bound.back().linked_instance = std::make_shared<registry::Scorer>(
            load_scorer(*node.generator, job.for_vertex(node).input<Model>("model"), node.id));
        const auto bind = [&](auto& metrics) {
            for (auto& metric : metrics) {
                if (metric.label == node.id) metric.plugin.manifest = &bound.back();
            }
        };
        bind(evaluation.metrics);
        bind(evaluation.panel);
    }
    return bound;
}

} // namespace rostrum::graph
