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

/// Primers stay, marked as such, so that what a set metric says of bars fits the files.
registry::PieceStream selected(const LabelledSet& set, const std::string& tracks, bool whole) {
    const auto select = [selector = corpus::Selector(tracks)](Score& score,
                                                              const corpus::Emit& emit) {
        selector.apply(score);
        emit(score);
    };
    return (whole ? set.whole.value_or(set.pieces) : set.pieces)
        .then(tracks, select)
        .stream(set.name);
}

/// No tracks are selected here, as a melody may have been taken from any of them.
registry::PieceStream stream_of(const TrainingSet& set) {
    return {set.name, [&set](const registry::Visit& visit) {
                for (const corpus::Corpus& part : set.parts) part.for_each(visit);
            }};
}

/// One call of a set metric.
struct SetMetricRun {
    const TrainingSet* train = nullptr;
    /// The candidates, as indices of the measured sets.
    std::vector<std::size_t> members;
};

/// An audit runs once for each training set. Any other metric sees all candidates at once.
std::vector<SetMetricRun> runs_of(const Evaluation& evaluation, std::span<const MeasuredSet> sets,
                                  bool is_audit) {
    const auto& training_sets = evaluation.training_sets;
    std::vector<SetMetricRun> runs(is_audit ? training_sets.size() : 1);
    if (runs.size() == training_sets.size()) {
        for (std::size_t i = 0; i < runs.size(); ++i) runs[i].train = &training_sets[i];
    }
    for (std::size_t set = 1; set < sets.size(); ++set)
        runs.at(is_audit ? sets[set].source->training_set : 0).members.push_back(set);
    std::erase_if(runs, [](const SetMetricRun& run) { return run.members.empty(); });
    return runs;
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
    std::vector<std::vector<double>> rows;
    for (const MeasuredSet& set : sets) rows.push_back(side_by_side(set));

    for (const LabelledMetric& metric : evaluation.set_metrics) {
        const bool is_audit = metric.plugin.manifest->needs_training_set;
        const auto input = [&](std::size_t set) -> registry::SetInput {
            return {selected(*sets[set].source, evaluation.tracks, is_audit), rows[set]};
        };
        for (const auto& [train, members] : runs_of(evaluation, sets, is_audit)) {
            registry::SetRequest request{.seed = evaluation.seed, .distances = lend_distances};
            request.reference = input(0);
            for (const std::size_t set : members) request.candidates.push_back(input(set));
            for (const stats::Column& column : sets.front().whole().table)
                request.feature_widths.push_back(column.width);
            if (train != nullptr) request.train = stream_of(*train);
            std::vector<Value> found =
                registry::SetMetric(metric.plugin).measure(request, services);
            for (std::size_t i = 0; i < found.size(); ++i) {
                SetMetricResults& own = results[members[i] - 1];
                file_result(metric, std::move(found[i]), own);
                if (is_audit) own.audited = {audited_name(*sets[members[i]].source), train->name};
            }
        }
    }
    return results;
}

std::vector<results::SetIdentity> identify_training_sets(const Evaluation& evaluation) {
    std::vector<results::SetIdentity> identities;
    for (const TrainingSet& set : evaluation.training_sets) {
        std::string digest;
        for (const corpus::Corpus& part : set.parts)
            digest += (digest.empty() ? "" : "+") + part.content_digest();
        identities.push_back({.name = set.name,
                              .role = results::Role::train,
                              .digest = digest,
                              .labels = set.labels,
                              .provenance = set.provenance});
    }
    return identities;
}

std::string audited_name(const LabelledSet& set) {
    return set.whole ? set.name + " (whole pieces)" : set.name;
}

} // namespace rostrum::evaluate
