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

/// Holds each feature's term in the score, for each split of the reference.
using SplitScores = std::vector<std::vector<double>>;

/// The pieces of the reference in a seeded order, and where the first `part` or so of them end.
/// A unit is never split, or each side would hold near copies of the other's pieces.
std::pair<std::vector<std::size_t>, std::size_t>
split_reference(const Origins& origins, std::size_t part, std::uint64_t seed) {
    Units units(origins, seed);
    if (units.count() == origins.size()) return {shuffled_order(origins.size(), seed), part};
    const auto past = std::ranges::lower_bound(units.starts, part);
    return {std::move(units.order), *past < origins.size() ? *past : *(past - 1)};
}

void plan_ceiling(const Table& reference, const Origins& origins, std::size_t part,
                  const Options& options, SplitScores& scores, std::vector<Job>& jobs) {
    const std::size_t pieces = origins.size();
    scores.assign(split_count(pieces), std::vector<double>(reference.size()));
    for (std::size_t split = 0; split < scores.size(); ++split) {
        for (std::size_t feature = 0; feature < reference.size(); ++feature) {
            const auto run = [=, &options, &origins, &column = reference[feature],
                              &score = scores[split][feature]] {
                const auto [order, cut] = split_reference(
                    origins, part, mix_seed(options.seed, first_split_stream + split));
                score = cut < min_defined
                            ? undefined
                            : score_feature(Sample(column, std::span(order).subspan(cut)),
                                            Sample(column, std::span(order).first(cut)),
                                            options.method);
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

/// A set's features, with its pieces dealt into groups.
struct DealtSet {
    const Table* table;
    Origins origins;
    Units units;
};

DealtSet deal(const Table& table, std::size_t set, const Options& options) {
    const std::size_t pieces = table.front().pieces();
    if (pieces > max_pieces) throw std::length_error("too many pieces to compare pair by pair");
    const Origins origins = options.origins.empty() ? Origins(pieces) : options.origins[set];
    return {&table, origins, Units(origins, mix_seed(options.seed, groups_stream))};
}

/// Every candidate meets the same groups of the reference, which pairs their replicates.
void plan_comparison(const DealtSet& real, const DealtSet& made, const Options& options,
                     SetComparison& result, std::vector<Job>& jobs) {
    const Table& reference = *real.table;
    const Table& candidate = *made.table;
    result.features.resize(reference.size());
    for (std::size_t feature = 0; feature < reference.size(); ++feature) {
        const auto run = [&, feature] {
            result.features[feature] = compare_feature(
                Sample(reference[feature], real.units), Sample(candidate[feature], made.units),
                options.method, mix_seed(options.seed, test_stream));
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
    std::vector<DealtSet> sets{deal(reference, 0, options)};
    for (const Table* candidate : candidates)
        sets.push_back(deal(*candidate, sets.size(), options));
    for (std::size_t i = 0; i < candidates.size(); ++i) {
        const std::size_t pieces = candidates[i]->front().pieces();
        results[i].units = std::min(sets[0].units.count(), sets[i + 1].units.count());
        plan_comparison(sets[0], sets[i + 1], options, results[i], jobs);
        const std::size_t part = std::min(pieces, reference_pieces / 2);
        results[i].ceiling = {.part = part, .rest = reference_pieces - part};
        if (options.ceiling && part >= min_defined && !splits_by_part.contains(part)) {
            plan_ceiling(reference, sets[0].origins, part, options, splits_by_part[part], jobs);
        }
    }
    run_jobs(jobs);
    for (SetComparison& result : results) {
        summarise(result);
        result.ceiling.score = ceiling_of(splits_by_part[result.ceiling.part]);
    }
    return results;
}

Estimate share_of(std::size_t valid, std::size_t total, std::uint64_t seed) {
    const auto share = [](std::size_t part, std::size_t whole) {
        return static_cast<double>(part) / static_cast<double>(whole);
    };
    Estimate estimate = Estimate::fixed(total > 0 ? share(valid, total) : 0);
    if (valid == 0 || valid == total) return estimate;
    const std::vector<std::size_t> order = shuffled_order(total, seed);
    const GroupStarts starts = even_groups(total);
    for (std::size_t group = 0; group < group_count; ++group) {
        const auto members =
            std::span(order).subspan(starts[group], starts[group + 1] - starts[group]);
        const auto lost = std::ranges::count_if(members, [&](std::size_t i) { return i < valid; });
        estimate.replicates[group] =
            share(valid - static_cast<std::size_t>(lost), total - members.size());
    }
    return estimate;
}

Estimate lowered_by_faults(const Estimate& score, const Estimate& candidate_share,
                           const Estimate& reference_share) {
    const auto kept = [](double made, double real) { return made < real ? made / real : 1; };
    return score.with(candidate_share.with(reference_share, kept), std::multiplies{});
}

namespace {

/// The difference of two scores, with the noise that their log odds have. A fault in a few pieces
/// adds as much noise as it takes off the score, and on the score's own scale would hide in it.
Estimate difference_by_odds(const Estimate& first, const Estimate& second) {
    const auto log_odds = [](double score) {
        constexpr double margin = 0.01;
        return std::log((score + margin) / (1 - score + margin));
    };
    const Estimate odds =
        first.with(second, [&](double a, double b) { return log_odds(a) - log_odds(b); });
    const double gap = first.value - second.value;
    if (!(std::abs(odds.value) > 1e-9)) return first.with(second, std::minus{});
    return odds.with(odds, [&](double each, double) { return each / odds.value * gap; });
}

} // namespace

Lead lead_of(const SetScore& first, const SetScore& second) {
    const Estimate difference = first.is_skewed && second.is_skewed
                                    ? difference_by_odds(first.score, second.score)
                                    : first.score.with(second.score, std::minus{});
    Lead lead{.difference = difference.value};
    if (!first.measured() || !second.measured()) {
        return lead;
    }
    // A smaller set scores lower even if it is real music, by as much as its ceiling is lower.
    const double ceiling_gap = first.ceiling.score - second.ceiling.score;
    if (ceiling_gap * difference.value > 0) {
        lead.size_allowance = std::min(std::abs(ceiling_gap), std::abs(difference.value));
    }
    const Noise noise(difference, std::min(first.units, second.units), first.spread, second.spread);
    lead.margin = noise.margin();
    lead.p_value = noise.p_value(std::abs(difference.value) - lead.size_allowance);
    return lead;
}

} // namespace rostrum::stats
