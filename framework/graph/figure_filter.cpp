#include "graph/figure_filter.hpp"

#include "graph/metric_list.hpp"

#include <support/digest.hpp>
#include <support/json_text.hpp>

#include <fmt/format.h>

#include <unordered_set>

namespace rostrum::graph {
namespace {

corpus::Corpus filter_by_metric(const corpus::Corpus& pieces, const Job& job) {
    const registry::Configured& plugin = job.vertex.evaluation.metrics.front().plugin;
    const auto metric = std::make_shared<const registry::Metric>(plugin);
    if (metric->size() > 1)
        throw UsageError(fmt::format("the value of '{}' is not one number", plugin.manifest->name));
    const double least = job.param("min").is_null() ? -HUGE_VAL : job.param("min").number();
    const double most = job.param("max").is_null() ? HUGE_VAL : job.param("max").number();
    return pieces.then("filter by " + plugin.manifest->library_digest,
                       [=](Score& score, const corpus::Emit& emit) {
                           double value = 0;
                           if (metric->measure(score.view(), {&value, 1}) && value >= least &&
                               value <= most)
                               emit(score);
                       });
}

corpus::Corpus filter_by_score(const corpus::Corpus& pieces, const Job& job) {
    evaluate::Evaluation evaluation = job.vertex.evaluation;
    evaluation.seed = job.seed();
    evaluation.reference = {job.vertex.input("reference").vertex->id, job.pieces("reference")};
    evaluation.candidates = {{job.vertex.input("corpus").vertex->id, pieces}};
    auto judged = std::move(evaluate::judge_pieces(evaluation).sets.front());
    const double least = job.param("min_score").is_null() ? 0 : job.param("min_score").number();
    std::erase_if(judged, [&](const auto& piece) { return piece.scores.back() < least; });
    std::ranges::stable_sort(judged, evaluate::is_better);
    if (!job.param("best").is_null())
        judged.resize(std::min<std::size_t>(judged.size(), job.param("best").integer()));
    const auto kept = std::make_shared<std::unordered_set<std::string>>();
    RunningDigest names;
    for (const auto& piece : judged) names.add(to_json(*kept->insert(piece.name).first));
    const auto is_kept = [kept](const std::string& name) { return kept->contains(name); };
    return pieces.then(
        "filter to " + names.so_far(),
        [is_kept](Score& score, const corpus::Emit& emit) {
            if (is_kept(score.name)) emit(score);
        },
        is_kept);
}

} // namespace

void check_figure_filter(Vertex& vertex, const Installation& installation, const fs::path& folder) {
    const auto is_given = [&](const char* name) {
        return !std::as_const(vertex.params)[name].is_null();
    };
    if (is_given("metric") != (is_given("min") || is_given("max")))
        throw UsageError("'metric' goes together with 'min' or 'max'");
    if (vertex.has("reference") != (is_given("min_score") || is_given("best")))
        throw UsageError("the input 'reference' goes together with 'min_score' or 'best'");
    if (vertex.has("reference"))
        vertex.evaluation.panel =
            resolve_metrics({}, Purpose::comparing, installation, folder).panel;
    if (!is_given("metric")) return;
    const auto& metric =
        installation.plugins.get(vertex.params["metric"].text(), registry::Kind::metric);
    vertex.evaluation.metrics =
        resolve_metrics(Value::object({{"metrics", Value::list({metric.name})}}),
                        Purpose::measuring, installation, folder)
            .metrics;
}

corpus::Corpus filter_by_figures(corpus::Corpus pieces, const Job& job) {
    if (!job.param("metric").is_null()) pieces = filter_by_metric(pieces, job);
    return job.has("reference") ? filter_by_score(pieces, job) : pieces;
}

} // namespace rostrum::graph
