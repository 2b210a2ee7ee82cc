#include "corpus/transforms.hpp"
#include "evaluate/pairs/paired.hpp"
#include "evaluate/set_metrics.hpp"
#include "evaluate/track_matching.hpp"
#include "graph/catalogue.hpp"
#include "graph/likelihood.hpp"
#include "graph/metric_list.hpp"
#include "graph/services.hpp"
#include "graph/set_names.hpp"
#include "graph/training_sets.hpp"

#include <results/paired_wording.hpp>
#include <support/json_text.hpp>
#include <support/names.hpp>

#include <fmt/format.h>

#include <set>

namespace rostrum::graph {
namespace {

using evaluate::LabelledSet;

const Port results_port{"results", PortType::results};
const Port metrics_port{"metrics", PortType::metric, true, true};

corpus::Corpus like_for_like(corpus::Corpus pieces, const Job& job) {
    if (job.param("key").is_text())
        pieces = corpus::transpose_to(pieces, corpus::parse_key(job.param("key").text()));
    if (job.param("bars").is_number())
        pieces = corpus::excerpt(pieces, {.length = job.param("bars").number()});
    if (job.param("seconds").is_number())
        pieces =
            corpus::excerpt(pieces, {.in_bars = false, .length = job.param("seconds").number()});
    return pieces;
}

/// The transforms between a set's files, or its model, and `link`, in the order applied.
Value transforms_before(const Link& link) {
    const Vertex& vertex = *link.vertex;
    if (vertex.has("model") || !vertex.has("corpus")) return Value::list();
    Value steps = transforms_before(vertex.input("corpus"));
    Value step = Value::object({{"use", vertex.type->name},
                                {"params", published_params(vertex.type->params, vertex.params)}});
    if (vertex.type->outputs.size() > 1) step["output"] = link.port;
    steps.push_back(std::move(step));
    return steps;
}

results::Preparation preparation_of(const Job& job) {
    results::Preparation done;
    if (job.param("bars").is_number()) done.bars = job.param("bars").integer();
    if (job.param("seconds").is_number()) done.seconds = job.param("seconds").number();
    if (job.param("key").is_text()) done.key = job.param("key").text();
    for (const auto& [port, source] : job.vertex.inputs()) {
        const Value steps =
            source.vertex->type->gives(PortType::corpus) ? transforms_before(source) : Value();
        if (steps.size() == 0) continue;
        Value& chains = (done.transforms ? *done.transforms : done.transforms.emplace())[port];
        if (std::ranges::count(chains.items(), steps) == 0) chains.push_back(steps);
    }
    return done;
}

void apply_thresholds(const Job& job, const results::Results& figures) {
    for (const results::Comparison& comparison : figures.comparisons) {
        const auto gate = [&](const char* threshold, const char* figure, const Value& value,
                              double sign) {
            const Value& limit = job.param(threshold);
            if (limit.is_null() ||
                (value.is_number() && sign * value.number() <= sign * limit.number()))
                return;
            job.outcome.breaches.push_back(
                fmt::format("{}: the {} of '{}' is {}, and {} is {}", job.vertex.id, figure,
                            comparison.candidate,
                            value.is_number() ? fmt::format("{:.4f}", value.number()) : "undefined",
                            threshold, limit.number()));
        };
        gate("min_score", comparison.pairing ? "paired score" : "score",
             results::wording::deciding_score(comparison), -1);
        const bool measured_notes = figures.sets.front().empty < figures.sets.front().pieces;
        const auto audit = results::copy_audit(comparison);
        gate("max_copying", "copied share", audit && measured_notes ? audit->copied_share : Value(),
             1);
    }
}

/// Reports ask for a system's examples by its name.
void add_pieces_of_systems(Results& results) {
    if (!results.figures.study) return;
    for (const results::StudyRow& row : results.figures.study->systems) {
        const std::string& typical = row.sets[evaluate::typical_seed(row.sets.size())];
        if (typical != row.system)
            results.sets.emplace(row.system, results.sets.find(typical)->second);
    }
}

Artifacts evaluate_sets(const Job& job) {
    evaluate::Evaluation evaluation = job.vertex.evaluation;
    const auto likelihoods = bind_likelihoods(job, evaluation);
    evaluation.seed = job.seed();
    evaluation.preparation = preparation_of(job);
    SetNamer name(job);
    const auto results = std::make_shared<Results>();
    const bool compares = job.has("reference");
    if (compares) evaluation.reference_cache = job.options.reference_cache;
    if (compares) evaluation.reference = name(job.vertex.input("reference"));
    std::vector<History> histories;
    for (const Link& link : job.vertex.links(compares ? "candidates" : "corpus")) {
        evaluation.candidates.push_back(name(link));
        histories.push_back(job.at<PieceSet>(link).history);
    }
    if (job.has("primers")) {
        evaluation.paired.primers = job.pieces("primers");
        for (LabelledSet& set : evaluation.candidates) set.unmarked = set.pieces;
    }
    const evaluate::TrackMatching matching =
        evaluate::match_tracks(evaluation, evaluation.paired.primers);
    const auto cut = [&](LabelledSet& set) {
        if (!set.whole && (job.param("bars").is_number() || job.param("seconds").is_number()))
            set.whole = set.pieces;
        set.uncut = set.pieces;
        set.pieces = like_for_like(set.pieces, job);
        results->sets.emplace(set.name, corpus::select(set.pieces, evaluation.tracks));
        if (set.whole)
            results->sets.emplace(audited_name(set), corpus::select(*set.whole, evaluation.tracks));
    };
    if (evaluation.reference) cut(*evaluation.reference);
    std::ranges::for_each(evaluation.candidates, cut);
    if (compares) {
        assign_training_sets(evaluation, histories,
                             job.has("train") ? std::optional(name(job.vertex.input("train")))
                                              : std::nullopt);
    }
    for (const evaluate::TrainingSet& set : evaluation.training_sets) {
        for (const corpus::Corpus& part : set.parts) results->sets.emplace(set.name, part);
    }
    results->figures = evaluate::evaluate(evaluation, services_for(job.vertex.id));
    matching.add_to(results->figures);
    add_pieces_of_systems(*results);
    apply_thresholds(job, results->figures);
    return {{"results", std::shared_ptr<const Results>(results)}};
}

/// Whether pieces come from a model that this graph trains.
bool is_trained_here(const Vertex& vertex) {
    if (vertex.type->is_plugin(registry::Kind::generator)) return vertex.type->plugin->trains;
    if (vertex.type->name == "extend") return true;
    const auto from = vertex.links(vertex.has("model") ? "model" : "corpus");
    return !from.empty() && is_trained_here(*from.front().vertex);
}

/// The parameters of a vertex, with the metric nodes that feed it added to its list `metrics`.
Value with_metric_nodes(const Vertex& vertex, Purpose purpose, const Installation& installation) {
    Value params = vertex.params;
    const std::vector<Link> links = vertex.links("metrics");
    const auto needs_reference = [](const Link& link) {
        return !link.vertex->type->is_plugin(registry::Kind::metric);
    };
    if (params["metrics"].is_null() && std::ranges::all_of(links, needs_reference))
        params["metrics"] = default_metrics(params, purpose, installation);
    std::set<const NodeType*> seen;
    for (const Link& link : links) {
        const Vertex& metric = *link.vertex;
        Value given = Value::object();
        for (const std::string& name : metric.given_params) given[name] = metric.params[name];
        // Thresholds and reports find a set or pair metric by its plugin's name.
        const bool keeps_name = needs_reference(link) && seen.insert(metric.type).second;
        params["metrics"].push_back(
            Value::object({{"use", metric.has("model") ? likelihood_of_a_node : metric.type->name},
                           {"params", given},
                           {"label", keeps_name ? metric.type->name : metric.id}}));
    }
    return params;
}

void check_compare(Vertex& vertex, const Installation& installation, const fs::path& folder) {
    const Value params = with_metric_nodes(vertex, Purpose::comparing, installation);
    const bool knows_training_set =
        vertex.has("train") ||
        std::ranges::any_of(vertex.links("candidates"),
                            [](const Link& link) { return is_trained_here(*link.vertex); });
    vertex.evaluation = resolve_metrics(
        params,
        knows_training_set && params["audit"].boolean() ? Purpose::auditing : Purpose::comparing,
        installation, folder);
    vertex.evaluation.choose = labels_to_choose(vertex);
    vertex.evaluation.by = texts_of(params["by"]);
    vertex.evaluation.match = texts_of(params["match"]);
    evaluate::check_stated_matches(vertex.evaluation.match);
    vertex.evaluation.pair_limit = static_cast<std::size_t>(params["pair_limit"].integer());
    if (params["key"].is_text()) corpus::parse_key(params["key"].text());
    if (params["bars"].is_number() && params["seconds"].is_number())
        declare::one_of(vertex, {"bars", "seconds"});
    if (knows_training_set) return;
    if (params["max_copying"].is_number())
        throw UsageError("'max_copying' needs the training set: give 'train'");
    for (const auto& metric : vertex.evaluation.set_metrics) {
        if (metric.plugin.manifest->needs_training_set)
            throw UsageError(
                fmt::format("'{}' needs the training set: give 'train'", metric.label));
    }
}

void check_measure(Vertex& vertex, const Installation& installation, const fs::path& folder) {
    vertex.evaluation = resolve_metrics(with_metric_nodes(vertex, Purpose::measuring, installation),
                                        Purpose::measuring, installation, folder);
    for (const auto& metric : vertex.evaluation.set_metrics) {
        throw UsageError(
            fmt::format("'{}' is a set metric, which only 'compare' can run", metric.label));
    }
}

/// A metric refuses a combination of parameters when it is made.
void try_metrics(const Job& job) {
    for (const auto* list : {&job.vertex.evaluation.metrics, &job.vertex.evaluation.set_metrics}) {
        for (const auto& metric : *list) std::ignore = registry::Handle(metric.plugin);
    }
    std::ignore = judge::Panel(job.vertex.evaluation.panel);
    if (const auto& task = job.vertex.evaluation.paired; !task.metrics.empty())
        std::ignore = evaluate::PairPanel(task);
}

/// A metric node has the corpus ports of the node that would report it alone.
NodeType metric_node(const registry::Manifest& metric, const NodeType& reporter) {
    NodeType type{.name = metric.name,
                  .summary = metric.summary,
                  .outputs = {{"results", PortType::metric}},
                  .params = metric.params,
                  .plugin = &metric};
    for (const Port& port : reporter.inputs) {
        if (port.type == PortType::corpus)
            type.inputs.push_back({port.name, port.type, true, port.gathers});
    }
    return type;
}

} // namespace

std::vector<NodeType> result_nodes(const Installation& installation) {
    NodeType compare{"compare",
                     "Scores candidates against a reference, and ranks them.",
                     {{"reference"},
                      {"candidates", PortType::corpus, false, true},
                      {"train", PortType::corpus, true},
                      {"primers", PortType::corpus, true},
                      metrics_port},
                     {results_port},
                     comparing_params(),
                     evaluate_sets,
                     check_compare,
                     try_metrics};
    compare.params.push_back(declare::seed());
    const NodeType measure{"measure",
                           "The values, means and deviations of metrics on each corpus.",
                           {{"corpus", PortType::corpus, false, true}, metrics_port},
                           {results_port},
                           measuring_params(),
                           evaluate_sets,
                           check_measure,
                           try_metrics};
    std::vector<NodeType> types{compare, measure};
    for (const registry::Manifest& plugin : installation.plugins.all()) {
        if (plugin.kind == registry::Kind::metric) types.push_back(metric_node(plugin, measure));
        if (plugin.kind == registry::Kind::set_metric || plugin.kind == registry::Kind::pair_metric)
            types.push_back(metric_node(plugin, compare));
    }
    if (installation.plugins.find(likelihood_metric().name)) return types;
    NodeType& likelihood = types.emplace_back(metric_node(likelihood_metric(), measure));
    likelihood.inputs.push_back({"model", PortType::model});
    likelihood.check = [](const Vertex& vertex, const auto&...) {
        expect_likelihood(*vertex.generator);
    };
    return types;
}

} // namespace rostrum::graph
