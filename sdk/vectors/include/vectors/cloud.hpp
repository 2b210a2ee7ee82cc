#pragma once

#include <rostrum/set_metric.hpp>

namespace rostrum::vectors {

/// Finite vectors, a row for each piece.
struct Cloud {
    std::size_t columns = 0;
    std::vector<double> values;
    /// Where each jackknife group starts, then where the last one ends. Empty without groups.
    std::vector<std::size_t> starts;

    std::size_t size() const { return columns > 0 ? values.size() / columns : 0; }
    FeatureRows rows() const { return {values, columns}; }
    std::size_t groups() const { return starts.empty() ? 0 : starts.size() - 1; }
    /// Without groups, 0.
    std::size_t group_of(std::size_t row) const;
    /// The first row of a group, and its end. Past the last group it has no rows.
    std::pair<std::size_t, std::size_t> bounds(std::size_t group) const;
    std::size_t size_without(std::size_t group) const;
    /// Those rows in that order, with no groups.
    Cloud subset(std::span<const std::size_t> chosen) const;
};

} // namespace rostrum::vectors
