#include "evaluate/set_metrics.hpp"

#include "stats/pairs.hpp"

#include <results/wording.hpp>

namespace rostrum::evaluate {
namespace {

std::vector<double> side_by_side(const MeasuredSet& set) {
    std::vector<double> rows;
    for (std::size_t piece = 0; piece < set.sampled.size(); ++piece) {
        for (const stats::Column& column : set.whole().table)
            rows.insert(rows.end(), column.row(piece), column.row(piece) + column.width);
    }
    return rows;
}

void file_result(const LabelledMetric& metric, Value result, SetMetricResults& results) {
    if (std::as_const(result)["flagged"] == Value(true) && results.flag.empty()) {
        const Value& reason = std::as_const(result)["flag_reason"];
        results.flag = reason.is_text() && !reason.text().empty()
                           ? reason.text()
                           : results::wording::flagged_by(metric.label);
    }
    auto& place = metric.plugin.manifest->needs_training_set ? results.audits : results.others;
    place.emplace_back(metric.label, std::move(result));
}

std::vector<const double*> row_starts(const double* values, std::size_t rows, std::size_t columns) {
    if (!std::all_of(values, values + rows * columns, [](double x) { return std::isfinite(x); }))
        throw Error("distances need finite numbers: leave out the undefined values first");
    std::vector<const double*> starts(rows);
    for (std::size_t row = 0; row < rows; ++row) starts[row] = values + row * columns;
    return starts;
}

void visit_distances(const rostrum_distance_job& job) {
    const auto first = row_starts(job.first, job.first_rows, job.columns);
    const auto second = row_starts(job.second, job.second_rows, job.columns);
    if (first.empty() || job.columns == 0) return;
    const stats::Frame frame(job.columns, first, second);
    const stats::Points rows(frame, first);
    const stats::Points columns(frame, second);
    const auto unit = static_cast<float>(frame.unit);
    std::vector<float> scaled;
    stats::Pairs(rows, job.within_first ? rows : columns)
        .for_each_run([&](std::size_t row, std::size_t column, std::span<const float> run) {
            scaled.resize(run.size());
            std::ranges::transform(run, scaled.begin(), [unit](float x) { return x * unit; });
            throw_if_failed(job.visit(job.context, row, column, scaled.data(), scaled.size()));
        });
}

} // namespace

rostrum_status lend_distances(const rostrum_distance_job* job) {
    return to_status([&] { visit_distances(*job); });
}

std::vector<SetMetricResults> run_set_metrics(const Evaluation& evaluation,
                                              std::span<const MeasuredSet> sets,
                                              const registry::Services& services) {
    std::vector<SetMetricResults> results(sets.size() - 1);
    if (evaluation.set_metrics.empty()) return results;
    // Primers stay, marked as such, so that what a set metric says of bars fits the files.
    const auto selected = [tracks = corpus::Selector(evaluation.tracks),
                           &evaluation](const LabelledSet& set) {
        const auto select = [tracks](Score& score, const corpus::Emit& emit) {
            tracks.apply(score);
            emit(score);
        };
        return set.pieces.then(evaluation.tracks, select).stream(set.name);
    };
    registry::SetRequest request{.seed = evaluation.seed, .distances = lend_distances};
    std::vector<std::vector<double>> rows;
    for (const MeasuredSet& set : sets) {
        const registry::SetInput input{selected(*set.source), rows.emplace_back(side_by_side(set))};
        (&set == &sets.front() ? request.reference : request.candidates.emplace_back()) = input;
    }
    for (const stats::Column& column : sets.front().whole().table)
        request.feature_widths.push_back(column.width);
    // A melody may have been taken from any track of the training set.
    if (evaluation.train) request.train = evaluation.train->pieces.stream(evaluation.train->name);

    for (const LabelledMetric& metric : evaluation.set_metrics) {
        std::vector<Value> found = registry::SetMetric(metric.plugin).measure(request, services);
        for (std::size_t i = 0; i < found.size(); ++i)
            file_result(metric, std::move(found[i]), results[i]);
    }
    return results;
}

} // namespace rostrum::evaluate
