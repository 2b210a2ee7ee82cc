#include "stats/sample.hpp"

#include "stats/units.hpp"

#include <numeric>

#include <rostrum/random.hpp>

namespace rostrum::stats {

GroupStarts even_groups(std::size_t pieces) {
    GroupStarts starts{};
    for (std::size_t group = 0; group <= group_count; ++group) {
        starts[group] = group * pieces / group_count;
    }
    return starts;
}

std::vector<std::size_t> shuffled_order(std::size_t count, std::uint64_t seed) {
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), std::size_t{0});
    Random(seed).shuffle(order);
    return order;
}

Sample::Sample(const Column& column, std::span<const std::size_t> order)
    : width(column.width), piece_groups(even_groups(order.size())) {
    gather_rows(column, order);
    unit_rows = rows;
}

Sample::Sample(const Column& column, const Units& units)
    : width(column.width), piece_groups(units.groups()) {
    gather_rows(column, units.order);
    unit_rows.reserve(units.count());
    for (std::size_t unit = 0; unit < units.count(); ++unit) {
        for (std::size_t at = units.starts[unit]; at < units.starts[unit + 1]; ++at) {
            if (column.defined(units.order[at])) {
                unit_rows.push_back(column.row(units.order[at]));
                break;
            }
        }
    }
}

void Sample::gather_rows(const Column& column, std::span<const std::size_t> order) {
    rows.reserve(order.size());
    for (std::size_t group = 0; group < group_count; ++group) {
        for (std::size_t at = piece_groups[group]; at < piece_groups[group + 1]; ++at) {
            if (column.defined(order[at])) {
                rows.push_back(column.row(order[at]));
            }
        }
        row_groups[group + 1] = rows.size();
    }
}

double Sample::defined_share(std::size_t without) const {
    const auto kept = [without](const GroupStarts& starts) {
        const std::size_t dropped =
            without < group_count ? starts[without + 1] - starts[without] : 0;
        return static_cast<double>(starts.back() - dropped);
    };
    return kept(row_groups) > 0 ? kept(row_groups) / kept(piece_groups) : 0;
}

} // namespace rostrum::stats
