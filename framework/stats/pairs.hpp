#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include <boost/align/aligned_allocator.hpp>

#include "stats/kernels.hpp"
#include "stats/sample.hpp"

namespace rostrum::stats {

using Rows = std::span<const double* const>;

/// How a feature's values become single-precision points without losing their differences.
struct Frame {
    Frame(std::size_t width, Rows first, Rows second);

    /// The same frame, centred on `rows`.
    Frame around(Rows rows) const;

    /// The entries that vary; the others add nothing to a distance.
    std::vector<std::size_t> entries;
    std::vector<double> centre;
    /// A distance between points, times this, is a distance between values.
    double unit = 1;
    /// Distances between points below this are rounding noise.
    float zero_below = 0;
};

/// Values laid out for the distance kernel.
class Points {
public:
    Points(const Frame& frame, Rows rows);

    std::size_t size() const { return size_; }
    std::size_t dimensions() const { return dimensions_; }
    float zero_below() const { return zero_below_; }
    const float* point(std::size_t index) const { return &data_[offset(index)]; }
    /// The blocks that hold the points from `first`, which starts a block, to `end`.
    std::span<const float> blocks(std::size_t first, std::size_t end) const;

private:
    std::size_t offset(std::size_t index) const {
        const std::size_t lane = index % kernels::block_points;
        return ((index - lane) * dimensions_) + lane;
    }

    std::size_t size_;
    std::size_t dimensions_;
    float zero_below_;
    /// Aligned, since a vector that straddles two cache lines costs two loads.
    std::vector<float, boost::alignment::aligned_allocator<float, 64>> data_;
};

/// The distances within one set (each unordered pair once) or between two. Unless they are kept,
/// they are computed afresh on each visit, a cache-sized tile at a time.
class Pairs {
public:
    explicit Pairs(const Points& set) : rows_(&set), columns_(&set) {}
    Pairs(const Points& rows, const Points& columns) : rows_(&rows), columns_(&columns) {}

    bool within() const { return rows_ == columns_; }
    std::size_t rows() const { return rows_->size(); }
    std::size_t columns() const { return columns_->size(); }
    std::size_t count() const { return within() ? rows() * (rows() - 1) / 2 : rows() * columns(); }

    /// For several visits: keeps the distances if they are dear and few enough to stay in the
    /// cache.
    void keep_if_worthwhile();

    /// Calls `visit(row, first_column, distances)` until the rows from `first_row` to `end_row`
    /// have met all their columns.
    template <class Visit>
    void for_each_run(std::size_t first_row, std::size_t end_row, Visit visit) const {
        if (!kept_) return compute_runs(first_row, end_row, visit);
        for (std::size_t row = first_row; row < end_row; ++row) {
            if (const auto run = kept_run(row); !run.empty())
                visit(row, columns() - run.size(), run);
        }
    }

    template <class Visit> void for_each_run(Visit visit) const { for_each_run(0, rows(), visit); }

private:
    static constexpr std::size_t panel_points = 512;
    using Tile = std::array<float, kernels::rows_at_once * panel_points>;

    template <class Visit>
    void compute_runs(std::size_t first_row, std::size_t end_row, Visit visit) const {
        alignas(64) Tile tile; // NOLINT(*-member-init): filled before it is read
        const std::size_t start = within() ? block_start(first_row + 1) : 0;
        for (std::size_t panel = start; panel < columns(); panel += panel_points) {
            const std::size_t end = std::min(columns(), panel + panel_points);
            const std::size_t row_limit = within() ? std::min(end_row, end - 1) : end_row;
            for (std::size_t top = first_row; top < row_limit; top += kernels::rows_at_once) {
                const std::size_t first = within() ? std::max(panel, block_start(top + 1)) : panel;
                fill(top, first, end, tile);
                const std::size_t bottom = std::min(row_limit, top + kernels::rows_at_once);
                for (std::size_t row = top; row < bottom; ++row) {
                    const std::size_t from = within() ? std::max(first, row + 1) : first;
                    const float* run = &tile[((row - top) * panel_points) + from - first];
                    visit(row, from, std::span<const float>(run, end - from));
                }
            }
        }
    }

    std::span<float> kept_run(std::size_t row) const {
        if (!within()) return {kept_.get() + (row * columns()), columns()};
        return {kept_.get() + (row * (2 * rows() - row - 1) / 2), rows() - row - 1};
    }
    static std::size_t block_start(std::size_t point) {
        return point - (point % kernels::block_points);
    }
    void fill(std::size_t top, std::size_t first, std::size_t end, Tile& tile) const;

    const Points* rows_;
    const Points* columns_;
    std::shared_ptr<float[]> kept_; // NOLINT(*-avoid-c-arrays): the form that is not zeroed
};

} // namespace rostrum::stats
