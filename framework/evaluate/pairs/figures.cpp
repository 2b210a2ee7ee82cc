#include "evaluate/pairs/figures.hpp"

#include <algorithm>

namespace rostrum::evaluate {
namespace {

/// A mean that passes over undefined values.
struct DefinedMean {
    double sum = 0;
    double count = 0;

    DefinedMean() = default;
    explicit DefinedMean(std::span<const double> values) {
        for (const double value : values) add(value);
    }
    void add(double value) {
        if (std::isnan(value)) return;
        sum += value;
        ++count;
    }
    double value() const { return count > 0 ? sum / count : stats::undefined; }
};

constexpr std::array target_columns{&TargetValues::values, &TargetValues::chance,
                                    &TargetValues::own};

} // namespace

TargetValues by_target(std::span<const PairRow> rows, std::size_t metric, int direction,
                       std::span<const double> mismatched, std::span<const double> other_targets,
                       std::size_t targets) {
    double worst = stats::undefined;
    const auto meet = [&](double value) {
        if (direction != 0)
            worst = direction > 0 ? std::fmin(worst, value) : std::fmax(worst, value);
    };
    std::ranges::for_each(mismatched, meet);
    std::ranges::for_each(other_targets, meet);
    for (const PairRow& row : rows) meet(row.values[metric]);

    const double chance = DefinedMean(mismatched).value();
    std::vector<std::array<DefinedMean, target_columns.size()>> means(targets);
    for (const PairRow& row : rows) {
        const bool has_value = !row.has_failed && !std::isnan(row.values[metric]);
        if (!has_value && (std::isnan(row.own[metric]) || std::isnan(worst))) continue;
        auto& [value, by_chance, own] = means[row.target];
        value.add(has_value ? row.values[metric] : worst);
        if (!std::isnan(chance)) by_chance.add(has_value ? chance : worst);
        own.add(row.own[metric]);
    }
    TargetValues figure;
    for (const auto& target : means) {
        for (std::size_t i = 0; i < target.size(); ++i)
            (figure.*target_columns[i]).push_back(target[i].value());
    }
    return figure;
}

TargetValues mean_of_figures(std::span<const std::pair<const TargetValues*, int>> figures) {
    TargetValues all;
    for (const auto column : target_columns) {
        for (std::size_t target = 0; target < figures.front().first->values.size(); ++target) {
            DefinedMean mean;
            for (const auto& [figure, sign] : figures) mean.add(sign * (figure->*column)[target]);
            (all.*column).push_back(mean.value());
        }
    }
    return all;
}

TargetMeans::TargetMeans(const stats::Origins& origins, std::uint64_t seed)
    : group_of_(origins.size()) {
    const stats::Units units(origins, seed);
    const stats::GroupStarts starts = units.groups();
    for (std::size_t group = 0; group < stats::group_count; ++group) {
        for (std::size_t at = starts[group]; at < starts[group + 1]; ++at)
            group_of_[units.order[at]] = group;
    }
}

stats::SetScore TargetMeans::estimate(std::span<const double> values) const {
    std::array<DefinedMean, stats::group_count> groups;
    for (std::size_t i = 0; i < values.size(); ++i) groups[group_of_[i]].add(values[i]);
    const DefinedMean all(values);
    stats::SetScore mean{.score = stats::Estimate::fixed(all.value())};
    for (std::size_t i = 0; i < groups.size(); ++i) {
        if (groups[i].count == 0) continue;
        ++mean.units;
        if (groups[i].count < all.count)
            mean.score.replicates[i] = (all.sum - groups[i].sum) / (all.count - groups[i].count);
    }
    return mean;
}

results::PairedFigure TargetMeans::figure(const TargetValues& figure) const {
    const stats::SetScore mean = estimate(figure.values);
    results::PairedFigure described{.mean = mean.score.value,
                                    .chance = DefinedMean(figure.chance).value(),
                                    .target = DefinedMean(figure.own).value()};
    if (!mean.measured()) return described;
    const double margin = stats::JackknifeT(mean.units).margin(mean.score);
    described.interval = {described.mean - margin, described.mean + margin};
    if (std::ranges::none_of(figure.values, [](double value) { return value < 0 || value > 1; }))
        described.interval = {std::max(described.interval.low, 0.0),
                              std::min(described.interval.high, 1.0)};
    return described;
}

} // namespace rostrum::evaluate
