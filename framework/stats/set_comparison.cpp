#include "stats/set_comparison.hpp"

#include "runtime/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <functional>
#include <map>
#include <stdexcept>

#include <rostrum/random.hpp>

namespace rostrum::stats {
namespace {

static_assert(max_pieces * max_pieces <= kernels::max_count);

enum Stream : std::uint8_t { groups_stream, test_stream, first_split_stream };

struct Job {
    double cost;
    std::function<void()> run;
};

/// The dearest jobs start first, so that no thread is left with one at the end.
void run_jobs(std::vector<Job>& jobs) {
    std::ranges::sort(jobs, std::greater{}, &Job::cost);
    std::atomic<std::size_t> next = 0;
    runtime::parallel_for(runtime::thread_count(), [&](std::size_t) {
        for (std::size_t job = next++; job < jobs.size(); job = next++) {
            jobs[job].run();
        }
    });
}

double cost_of(const Column& column, std::size_t pieces) {
    constexpr std::size_t binning_cost = 64; // in coordinates
    return static_cast<double>((column.width + binning_cost) * pieces * pieces);
}

/// Small sets give noisy scores and cost little, so they are split more often.
std::size_t split_count(std::size_t pieces) {
    return std::clamp<std::size_t>(1000 / pieces, 3, 10);
}

double mean_of_defined(std::span<const double> values) {
    double sum = 0;
    int count = 0;
    for (const double value : values) {
        if (!std::isnan(value)) {
            sum += value;
            ++count;
        }
    }
    return count > 0 ? sum / count : undefined;
}

/// For each split of the reference, each feature's term in the score.
using SplitScores = std::vector<std::vector<double>>;

void plan_ceiling(const Table& reference, std::size_t part, const Options& options,
                  SplitScores& scores, std::vector<Job>& jobs) {
    const std::size_t pieces = reference.front().pieces();
    scores.assign(split_count(pieces), std::vector<double>(reference.size()));
    for (std::size_t split = 0; split < scores.size(); ++split) {
        for (std::size_t feature = 0; feature < reference.size(); ++feature) {
            const auto run = [=, &options, &column = reference[feature],
                              &score = scores[split][feature]] {
                const auto order =
                    shuffled_order(pieces, mix_seed(options.seed, first_split_stream + split));
                score = score_feature(Sample(column, std::span(order).subspan(part)),
                                      Sample(column, std::span(order).first(part)), options.method);
            };
            jobs.push_back({cost_of(reference[feature], pieces), run});
        }
    }
}

double ceiling_of(const SplitScores& scores) {
    std::vector<double> by_split;
    for (const auto& split : scores) {
        by_split.push_back(mean_of_defined(split));
    }
    return mean_of_defined(by_split);
}

void plan_comparison(const Table& reference, const Table& candidate, const Options& options,
                     SetComparison& result, std::vector<Job>& jobs) {
    result.features.resize(reference.size());
    for (std::size_t feature = 0; feature < reference.size(); ++feature) {
        const auto run = [&options, &real = reference[feature], &made = candidate[feature],
                          &compared = result.features[feature]] {
            // Every candidate meets the same groups of the reference, which pairs their replicates.
            const auto sample = [&](const Column& column) {
                return Sample(
                    column, shuffled_order(column.pieces(), mix_seed(options.seed, groups_stream)));
            };
            compared = compare_feature(sample(real), sample(made), options.method,
                                       mix_seed(options.seed, test_stream));
        };
        const std::size_t pooled = reference[feature].pieces() + candidate[feature].pieces();
        jobs.push_back({cost_of(reference[feature], pooled), run});
    }
}

void summarise(SetComparison& result) {
    std::vector<double> p_values;
    Estimate total = Estimate::fixed(0);
    double terms = 0;
    for (const FeatureComparison& feature : result.features) {
        p_values.push_back(feature.p_value);
        if (!std::isnan(feature.score.value)) {
            total = total.with(feature.score, std::plus{});
            ++terms;
        }
    }
    result.score = total.with(Estimate::fixed(terms > 0 ? terms : undefined), std::divides{});
    if (std::ranges::none_of(result.features, &FeatureComparison::measured)) result.units = 0;
    const std::vector<double> adjusted = holm(p_values);
    for (std::size_t feature = 0; feature < adjusted.size(); ++feature) {
        result.features[feature].p_adjusted = adjusted[feature];
    }
}

} // namespace

std::vector<SetComparison> compare_sets(const Table& reference,
                                        std::span<const Table* const> candidates,
                                        const Options& options) {
    const std::size_t reference_pieces = reference.front().pieces();
    std::vector<SetComparison> results(candidates.size());
    std::map<std::size_t, SplitScores> splits_by_part;
    std::vector<Job> jobs;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
        const std::size_t pieces = candidates[i]->front().pieces();
        if (std::max(pieces, reference_pieces) > max_pieces) {
            throw std::length_error("too many pieces to compare pair by pair");
        }
        results[i].units = std::min(pieces, reference_pieces);
        plan_comparison(reference, *candidates[i], options, results[i], jobs);
        const std::size_t part = std::min(pieces, reference_pieces / 2);
        results[i].ceiling = {.part = part, .rest = reference_pieces - part};
        if (options.ceiling && part >= min_defined && !splits_by_part.contains(part)) {
            plan_ceiling(reference, part, options, splits_by_part[part], jobs);
        }
    }
    run_jobs(jobs);
    for (SetComparison& result : results) {
        summarise(result);
        result.ceiling.score = ceiling_of(splits_by_part[result.ceiling.part]);
    }
    return results;
}

Lead lead_of(const SetScore& first, const SetScore& second) {
    const Estimate difference = first.score.with(second.score, std::minus{});
    Lead lead{.difference = difference.value};
    if (!first.measured() || !second.measured()) {
        return lead;
    }
    // A smaller set scores lower even if it is real music, by as much as its ceiling is lower.
    const double ceiling_gap = first.ceiling.score - second.ceiling.score;
    if (ceiling_gap * difference.value > 0) {
        lead.size_allowance = std::min(std::abs(ceiling_gap), std::abs(difference.value));
    }
    const JackknifeT t(std::min(first.units, second.units));
    lead.margin = t.margin(difference);
    lead.p_value =
        t.p_value(std::abs(difference.value) - lead.size_allowance, difference.standard_error());
    return lead;
}

} // namespace rostrum::stats
