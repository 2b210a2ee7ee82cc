#include "stats/histogram.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>

namespace rostrum::stats {
namespace {

using kernels::Cell;

/// Bounds memory. Only a sample of millions that is constant but for a few gets near it.
constexpr double max_cells = 1 << 16;

void subtract(std::span<const Cell> from, Cell* to) {
    std::transform(to, to + from.size(), from.begin(), to, std::minus{});
}

} // namespace

Histogram::Histogram(const Distances& distances, float cap, double step, const PairGroups* groups)
    : count_(distances.count()) {
    const float top = std::min(cap, distances.most());
    const double least = std::min(top, distances.least());
    step = std::max(step, (top - least) / max_cells);
    const kernels::Binning binning{.origin = static_cast<float>(std::floor(least / step) * step),
                                   .cap = top,
                                   .cells_per_unit = static_cast<float>(1 / step)};
    const std::size_t cells = static_cast<std::size_t>((top - binning.origin) / step) + 2;
    grid_ = {.origin = binning.origin, .step = step, .size = cells + 1};
    all_.resize(cells);
    touching_.resize(cells * (groups != nullptr ? group_count + 1 : 1));
    if (groups != nullptr) {
        bin_by_group(distances.pairs(), *groups, binning);
        return;
    }
    const std::vector<std::int32_t> starts(distances.pairs().columns());
    distances.pairs().for_each_run([&](std::size_t, std::size_t, std::span<const float> run) {
        kernels::bin(run, starts.data(), binning, all_.data());
    });
}

// Each distance is counted once, under its column's group. What a group of rows added is the
// growth of the total while it ran, and the pairs with both pieces in the group count once.
void Histogram::bin_by_group(const Pairs& pairs, const PairGroups& groups,
                             kernels::Binning binning) {
    const std::size_t cells = all_.size();
    const GroupStarts& rows = *groups.rows;
    const GroupStarts& columns = *groups.columns;
    std::vector<Cell> by_column(cells * group_count);
    const auto of_column = [&](std::size_t group) {
        return std::span<const Cell>(&by_column[group * cells], cells);
    };
    std::vector<std::int32_t> starts;
    for (std::size_t group = 0; group < group_count; ++group) {
        starts.resize(columns[group + 1], static_cast<std::int32_t>(group * cells));
    }
    for (std::size_t group = 0; group < group_count; ++group) {
        Cell* touching = &touching_[group * cells];
        subtract(all_, touching);
        kernels::add(of_column(group), touching);
        pairs.for_each_run(rows[group], rows[group + 1],
                           [&](std::size_t, std::size_t column, std::span<const float> run) {
                               kernels::bin(run, &starts[column], binning, by_column.data());
                           });
        std::ranges::fill(all_, 0);
        for (std::size_t other = 0; other < group_count; ++other) {
            kernels::add(of_column(other), all_.data());
        }
        kernels::add(all_, touching);
        subtract(of_column(group), touching);

        const auto rows_left = static_cast<double>(pairs.rows() - rows[group + 1] + rows[group]);
        const auto columns_left =
            static_cast<double>(pairs.columns() - columns[group + 1] + columns[group]);
        touching_count_[group] =
            count_ - (pairs.within() ? rows_left * (rows_left - 1) / 2 : rows_left * columns_left);
    }
    kernels::add(by_column, touching_.data());
}

double Histogram::weights(std::size_t without, float* out) const {
    if (without < group_count && touching_count_[without] < count_) {
        kernels::unpack(all_, &touching_[without * all_.size()], out);
        return count_ - touching_count_[without];
    }
    kernels::unpack(all_, &touching_[touching_.size() - all_.size()], out);
    return count_;
}

} // namespace rostrum::stats
