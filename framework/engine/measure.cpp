#include "engine/session.hpp"
#include "engine/sets.hpp"
#include "evaluate/rows.hpp"
#include "graph/metric_list.hpp"

#include <fmt/format.h>

namespace rostrum {
namespace {

std::vector<MeasuredMetric> metrics_of(const evaluate::Features& features) {
    std::vector<MeasuredMetric> metrics;
    for (const evaluate::Feature& feature : features.all()) {
        metrics.push_back({feature.label, feature.metric.rows(), feature.metric.columns(),
                           feature.offset, feature.metric.size()});
    }
    return metrics;
}

} // namespace

std::vector<SkippedPiece> Engine::measure(const MeasureRequest& request, const RowSink& sink) {
    engine::Session session(*state_);
    const auto evaluation =
        graph::resolve_metrics(registry::check_params(graph::measuring_params(), request.params),
                               graph::Purpose::measuring, session.installation(), {});
    if (!evaluation.set_metrics.empty())
        throw UsageError(
            fmt::format("'{}' is a set metric; use compare", evaluation.set_metrics[0].label));
    std::vector<corpus::Corpus> corpora;
    std::ranges::transform(request.sets, std::back_inserter(corpora), engine::open_set);
    const evaluate::Features features(evaluation.metrics);
    const corpus::Selector tracks(evaluation.tracks);
    tracks.check_names(corpora);
    if (sink.begin) sink.begin(metrics_of(features));
    std::vector<SkippedPiece> skipped;
    for (std::size_t set = 0; set < corpora.size(); ++set) {
        const corpus::Tally tally = corpora[set].map([&](Score& score) -> corpus::Commit {
            evaluate::keep_measured(score, tracks);
            PieceRow row{score.name, set};
            row.values = features.measure(score.view(), request.wants_units ? &row.units : nullptr);
            if (sink.format) row.text = sink.format(row);
            if (!sink.row) return {};
            return [&sink, row = std::move(row)]() mutable { sink.row(std::move(row)); };
        });
        for (const auto& piece : tally.skipped) skipped.push_back({piece.name, piece.reason});
    }
    return skipped;
}

} // namespace rostrum
