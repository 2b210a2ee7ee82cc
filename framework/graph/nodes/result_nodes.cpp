#include "corpus/transforms.hpp"
#include "graph/catalogue.hpp"
#include "graph/metric_list.hpp"
#include "graph/services.hpp"
#include "store/output.hpp"

#include <support/json_text.hpp>
#include <support/names.hpp>

#include <fmt/format.h>

#include <mutex>

namespace rostrum::graph {
namespace {

using evaluate::LabelledSet;

const Port results_port{"results", PortType::results};

/// Names the sets of one evaluation: shortly, such as "rnn temperature=0.8", and each differently.
class SetNamer {
public:
    explicit SetNamer(const Job& job) : job_(job) {}

    LabelledSet operator()(const Link& link) {
        const Vertex& source = *link.vertex;
        const std::string port = source.type->outputs.size() > 1 ? "." + link.port : "";
        LabelledSet set{"", *job_.at(link).pieces, Value::object(), job_.at(link).provenance};
        std::string swept;
        for (const Label& label : source.labels) {
            if (std::ranges::count(job_.vertex.labels, label) > 0) continue;
            if (!set.labels.contains(label.key)) set.labels[label.key] = label.value;
            if (!label.is_from_list)
                swept += fmt::format(" {}={}", label.key, to_text(label.value));
            if (label.is_from_list && set.name.empty()) set.name = label.value.text();
        }
        set.name = (set.name.empty() ? source.node : set.name) + port + swept;
        if (results.sets.contains(set.name)) set.name = source.id + port;
        for (int copy = 2; results.sets.contains(set.name); ++copy)
            set.name = fmt::format("{}{} ({})", source.id, port, copy);
        results.sets.emplace(set.name, set.pieces);
        return set;
    }

    Results results;

private:
    const Job& job_;
};

/// The training set that all the trained candidates share, if there is one.
std::optional<corpus::Corpus> shared_training_set(const Job& job) {
    std::optional<corpus::Corpus> shared;
    for (const Link& link : job.vertex.inputs.at("candidates")) {
        const auto& own = job.at(link).trained_on;
        if (own && shared && own->digest() != shared->digest()) return std::nullopt;
        if (own) shared = own;
    }
    return shared;
}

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

void apply_thresholds(const Job& job, const Value& tree) {
    for (const Value& comparison : tree["comparisons"].items()) {
        const auto gate = [&](const char* threshold, const char* figure, const Value& value,
                              double sign) {
            const Value& limit = job.param(threshold);
            if (limit.is_null() ||
                (value.is_number() && sign * value.number() <= sign * limit.number()))
                return;
            job.outcome.breaches.push_back(
                fmt::format("{}: the {} of '{}' is {}, and {} is {}", job.vertex.id, figure,
                            comparison["candidate"].text(),
                            value.is_number() ? fmt::format("{:.4f}", value.number()) : "undefined",
                            threshold, limit.number()));
        };
        gate("min_score", "score", comparison["score"], -1);
        gate("max_copying", "copied share", comparison["copying"]["copied_share"], 1);
    }
}

Artifacts evaluate_sets(const Job& job) {
    evaluate::Evaluation evaluation = job.vertex.evaluation;
    evaluation.seed = job.seed();
    SetNamer name(job);
    const auto measured = [&](const Link& link) {
        LabelledSet set = name(link);
        set.pieces = like_for_like(set.pieces, job);
        name.results.sets.at(set.name) = corpus::select(set.pieces, evaluation.tracks);
        return set;
    };
    const bool compares = job.has("reference");
    if (compares) evaluation.reference = measured(job.vertex.input("reference"));
    for (const Link& link : job.vertex.inputs.at(compares ? "candidates" : "corpus"))
        evaluation.candidates.push_back(measured(link));
    if (job.has("train")) {
        evaluation.train = name(job.vertex.input("train"));
    } else if (const auto shared = compares ? shared_training_set(job) : std::nullopt) {
        evaluation.train = {"(training set)", *shared};
        name.results.sets.emplace(evaluation.train->name, *shared);
    }
    if (!evaluation.train) {
        std::erase_if(evaluation.set_metrics, [](const auto& metric) {
            return metric.plugin.manifest->needs_training_set;
        });
    }
    name.results.tree = evaluate::evaluate(evaluation, services_for(job.vertex.id));
    apply_thresholds(job, name.results.tree);
    return {{"results", {.results = std::make_shared<Results>(std::move(name.results))}}};
}

/// Whether pieces come from a model that this graph trains.
bool is_trained_here(const Vertex& vertex) {
    if (vertex.type->plugin) return vertex.type->plugin->trains;
    const auto from = vertex.inputs.find(vertex.inputs.contains("model") ? "model" : "corpus");
    return from != vertex.inputs.end() && is_trained_here(*from->second.front().vertex);
}

void check_compare(Vertex& vertex, const Installation& installation, const fs::path& folder) {
    const Value& params = vertex.params;
    const bool knows_training_set =
        vertex.inputs.contains("train") ||
        std::ranges::any_of(vertex.inputs.at("candidates"),
                            [](const Link& link) { return is_trained_here(*link.vertex); });
    vertex.evaluation = resolve_metrics(params, knows_training_set && params["audit"].boolean(),
                                        installation, folder);
    vertex.evaluation.by = texts_of(params["by"]);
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
    vertex.evaluation = resolve_metrics(vertex.params, false, installation, folder);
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
}

Artifacts write_report(const Job& job) {
    const registry::Manifest& plugin = *job.vertex.type->plugin;
    const Results& results = *job.input("results").results;
    store::Output output(job.settings.out / job.vertex.input("results").vertex->folder,
                         file_name_for(plugin.name));
    std::mutex writing;
    registry::Report({&plugin, job.vertex.params})
        .write({&results.tree,
                [&](const std::string& name, std::string_view bytes, WriteMode mode) {
                    const std::scoped_lock lock(writing);
                    output.write(name, bytes, mode);
                },
                [&](const std::string& set, const auto& names, const registry::Visit& visit) {
                    if (!results.sets.contains(set))
                        throw Error(fmt::format("there is no set '{}'", set));
                    results.sets.at(set).for_each_named(names, visit);
                }},
               services_for(job.vertex.id));
    return wrote(output.publish());
}

/// A metric as a node is `measure` or `compare` with that metric alone.
NodeType metric_node(const registry::Manifest& metric, NodeType type) {
    type.name = metric.name;
    type.summary = metric.summary;
    type.plugin = &metric;
    type.check = [&metric, host = type](Vertex& vertex, const Installation& installation,
                                        const fs::path& folder) {
        Value metrics = metric.kind == registry::Kind::metric ? Value::list()
                                                              : installation.defaults["metrics"];
        const bool is_set_metric = metrics.size() > 0;
        metrics.push_back(Value::object({{"use", metric.name},
                                         {"params", vertex.params},
                                         {"label", is_set_metric ? metric.name : vertex.id}}));
        vertex.params = registry::check_params(host.params, Value::object({{"metrics", metrics}}));
        host.check(vertex, installation, folder);
    };
    type.params = metric.params;
    return type;
}

} // namespace

std::vector<NodeType> result_nodes(const Installation& installation) {
    NodeType compare{"compare",
                     "Scores candidates against a reference, and ranks them.",
                     {{"reference"},
                      {"candidates", PortType::corpus, false, true},
                      {"train", PortType::corpus, true}},
                     {results_port},
                     comparing_params(),
                     evaluate_sets,
                     check_compare,
                     try_metrics};
    compare.params.push_back(declare::seed());
    const NodeType measure{"measure",
                           "The values, means and deviations of metrics on each corpus.",
                           {{"corpus", PortType::corpus, false, true}},
                           {results_port},
                           measuring_params(),
                           evaluate_sets,
                           check_measure,
                           try_metrics};
    std::vector<NodeType> types{compare, measure};
    for (const registry::Manifest& plugin : installation.plugins.all()) {
        if (plugin.kind == registry::Kind::metric) types.push_back(metric_node(plugin, measure));
        if (plugin.kind == registry::Kind::set_metric)
            types.push_back(metric_node(plugin, compare));
        if (plugin.kind == registry::Kind::report && plugin.role != "internal") {
            types.push_back({.name = plugin.name,
                             .summary = plugin.summary,
                             .inputs = {results_port},
                             .params = plugin.params,
                             .run = write_report,
                             .plugin = &plugin,
                             .runs_alongside = true});
        }
    }
    return types;
}

} // namespace rostrum::graph
