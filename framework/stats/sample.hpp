#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace rostrum::stats {

/// Stands for a figure that has no value; it is written as `null`.
inline constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

/// A side with fewer defined values has no statistics.
inline constexpr std::size_t min_defined = 3;

/// Intervals come from leaving out each of this many groups of pieces in turn.
inline constexpr std::size_t group_count = 20;

/// One feature of every piece of a set: `width` numbers a piece, all NaN where it is undefined.
struct Column {
    std::size_t width = 1;
    std::vector<double> values;

    std::size_t pieces() const { return values.size() / width; }
    const double* row(std::size_t piece) const { return &values[piece * width]; }
    bool defined(std::size_t piece) const { return !std::isnan(*row(piece)); }
};

/// Every feature of a set.
using Table = std::vector<Column>;

/// Where each group starts in a list of pieces, then where the last one ends.
using GroupStarts = std::array<std::size_t, group_count + 1>;

/// Cuts a list of `pieces` into groups that differ in size by one at most.
GroupStarts even_groups(std::size_t pieces);

/// The numbers 0 to `count` - 1 in a seeded random order.
std::vector<std::size_t> shuffled_order(std::size_t count, std::uint64_t seed);

struct Units;

/// The defined values of one feature among some pieces. It points into the column.
struct Sample {
    /// `order` lists the pieces, shuffled, so that a stretch of it is a random group.
    Sample(const Column& column, std::span<const std::size_t> order);
    Sample(const Column& column, const Units& units);

    /// The share of the pieces that have a value, leaving out the group `without` if it is one.
    double defined_share(std::size_t without = group_count) const;

    std::size_t width;
    std::vector<const double*> rows;
    GroupStarts row_groups{};
    GroupStarts piece_groups;
    /// One row of each unit that has any. These are independent of each other.
    std::vector<const double*> unit_rows;

private:
    void gather_rows(const Column& column, std::span<const std::size_t> order);
};

} // namespace rostrum::stats
