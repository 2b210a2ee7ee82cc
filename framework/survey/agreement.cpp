#include "survey/agreement.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace rostrum::survey {
namespace {

/// An array counts as its distance from the mean of all songs that have one.
std::vector<double> metric_column(const Key& key, const std::string& metric) {
    std::vector<double> sum;
    double count = 0;
    for (const Song& song : key.songs) {
        if (!song.features[metric].is_list()) continue;
        const auto entries = song.features[metric].numbers();
        if (count > 0 && entries.size() != sum.size())
            throw Error("the key's values of " + metric + " differ in size");
        sum.resize(entries.size());
        std::ranges::transform(sum, entries, sum.begin(), std::plus{});
        ++count;
    }
    std::vector<double> column;
    for (const Song& song : key.songs) {
        const Value& value = song.features[metric];
        if (!value.is_list()) {
            column.push_back(value.is_number() ? value.number() : results::undefined);
            continue;
        }
        const auto gap = [&](double total, double entry) {
            return std::pow(entry - (total / count), 2);
        };
        column.push_back(std::sqrt(std::transform_reduce(
            sum.begin(), sum.end(), value.numbers().begin(), 0.0, std::plus{}, gap)));
    }
    return column;
}

/// Correlates a number for each song with what listeners made of the songs.
results::MetricCorrelation correlate(const Responses& responses, const std::string& name,
                                     std::vector<double> column) {
    double free_share = 1;
    if (responses.task() == Task::choice) {
        // A choice says only how a song stands in its round, where the others' wins fix its own.
        for (const auto& round : rounds_of(responses.key)) {
            double sum = 0;
            for (const std::size_t song : round) sum += column[song];
            for (const std::size_t song : round)
                column[song] -= sum / static_cast<double>(round.size());
        }
        free_share -= 1 / static_cast<double>(responses.systems.size());
    }
    const std::vector<double> means = column_means(responses.ratings);
    std::size_t songs = 0;
    for (std::size_t song = 0; song < means.size(); ++song)
        songs += std::isfinite(column[song] + means[song]) ? 1 : 0;
    const Estimate rho = rank_correlation(column, means, free_share);
    return {
        {.interval = interval_of(rho, {-1, 1}), .p_value = rho.p_value}, name, songs, rho.value};
}

/// Of the times that a listener put one song of a round above another, the share in which the judge
/// did so too. Equal scores count half.
Estimate share_of_orders_kept(const Responses& responses, std::span<const double> scores) {
    const auto rounds = std::ssize(rounds_of(responses.key));
    Ratings kept = Ratings::Zero(responses.ratings.rows(), rounds);
    Ratings orders = kept;
    for (const auto& [a, of_a] : responses.systems) {
        for (const auto& [b, of_b] : responses.systems) {
            if (a == b) continue;
            const Ratings is_above = (responses.head_to_head(a, b).array() == 1).cast<double>();
            for (Eigen::Index round = 0; round < is_above.cols(); ++round) {
                const double lead = scores[of_a[round]] - scores[of_b[round]];
                if (std::isnan(lead)) continue;
                orders.col(round) += is_above.col(round);
                if (lead >= 0) kept.col(round) += (lead > 0 ? 1 : 0.5) * is_above.col(round);
            }
        }
    }
    return crossed_share(kept.cwiseQuotient(orders));
}

} // namespace

std::vector<results::MetricCorrelation> metric_correlations(const Responses& responses) {
    std::vector<results::MetricCorrelation> correlations;
    for (const std::string& metric : responses.key.songs[0].features.keys())
        correlations.push_back(correlate(responses, metric, metric_column(responses.key, metric)));
    return correlations;
}

std::optional<results::JudgeAgreement>
judge_agreement(const Responses& responses,
                std::span<const results::SystemDifference> differences) {
    std::vector<double> scores;
    std::ranges::transform(responses.key.songs, std::back_inserter(scores), &Song::judge);
    if (std::ranges::all_of(scores, [](double score) { return std::isnan(score); })) return {};
    const results::MetricCorrelation correlation = correlate(responses, "judge", scores);
    results::JudgeAgreement agreement{.songs = correlation.songs,
                                      .rho = correlation.rho,
                                      .interval = correlation.interval,
                                      .p_value = correlation.p_value,
                                      .same_order =
                                          as_share(share_of_orders_kept(responses, scores))};
    std::map<std::string, double> means;
    for (const auto& [system, songs] : responses.systems) {
        std::vector<double> own;
        for (const Eigen::Index song : songs) own.push_back(scores[song]);
        agreement.scores.emplace_back(system, means[system] = mean_of(own).value);
    }
    for (const results::SystemDifference& pair : differences) {
        if (pair.p_adjusted < 0.05) {
            ++agreement.pairs_told_apart;
            if (pair.difference * (means[pair.a] - means[pair.b]) > 0) ++agreement.pairs_agreed;
        }
    }
    return agreement;
}

} // namespace rostrum::survey
