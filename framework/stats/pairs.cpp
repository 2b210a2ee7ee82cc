#include "stats/pairs.hpp"

#include <cmath>

namespace rostrum::stats {
namespace {

constexpr double negligible_share = 1e-9;

std::size_t whole_blocks(std::size_t points) {
    return (points + kernels::block_points - 1) / kernels::block_points * kernels::block_points;
}

} // namespace

Frame::Frame(std::size_t width, Rows first, Rows second) {
    std::vector<double> least(first.front(), first.front() + width);
    std::vector<double> most = least;
    for (const Rows rows : {first, second}) {
        for (const double* row : rows) {
            for (std::size_t entry = 0; entry < width; ++entry) {
                least[entry] = std::min(least[entry], row[entry]);
                most[entry] = std::max(most[entry], row[entry]);
            }
        }
    }
    double magnitude = 0;
    for (std::size_t entry = 0; entry < width; ++entry) {
        magnitude = std::max({magnitude, -least[entry], most[entry]});
        if (least[entry] < most[entry]) {
            entries.push_back(entry);
        }
    }
    if (entries.empty()) {
        entries.push_back(0);
    }
    // A power of two, so that whole numbers stay exact.
    unit = magnitude > 0 ? std::ldexp(1.0, std::ilogb(magnitude)) : 1;
    zero_below = static_cast<float>(negligible_share * magnitude / unit);
    *this = around(first);
}

Frame Frame::around(Rows rows) const {
    // The median of a few rows: a mean would follow one odd value far from all the others.
    std::array<double, 5> few{};
    Frame frame = *this;
    frame.centre.clear();
    for (const std::size_t entry : entries) {
        for (std::size_t i = 0; i < few.size(); ++i) {
            few[i] = rows[i * rows.size() / few.size()][entry];
        }
        std::ranges::sort(few);
        frame.centre.push_back(few[few.size() / 2]);
    }
    return frame;
}

Points::Points(const Frame& frame, Rows rows)
    : size_(rows.size()), dimensions_(frame.entries.size()), zero_below_(frame.zero_below),
      data_(whole_blocks(size_) * dimensions_) {
    const double scale = 1 / frame.unit;
    for (std::size_t index = 0; index < size_; ++index) {
        float* point = &data_[offset(index)];
        for (std::size_t axis = 0; axis < dimensions_; ++axis) {
            point[axis * kernels::block_points] =
                static_cast<float>((rows[index][frame.entries[axis]] - frame.centre[axis]) * scale);
        }
    }
}

std::span<const float> Points::blocks(std::size_t first, std::size_t end) const {
    return {point(first), whole_blocks(end - first) * dimensions_};
}

void Pairs::keep_if_worthwhile() {
    constexpr std::size_t fewest_dimensions = 48;
    constexpr std::size_t most_pairs = std::size_t{1} << 20U;
    if (rows_->dimensions() < fewest_dimensions || count() > most_pairs) return;
    kept_ = std::make_shared_for_overwrite<float[]>(count()); // NOLINT(*-avoid-c-arrays)
    compute_runs(0, rows(), [&](std::size_t row, std::size_t column, std::span<const float> run) {
        std::ranges::copy(run, kept_run(row).last(columns() - column).begin());
    });
}

void Pairs::fill(std::size_t top, std::size_t first, std::size_t end, Tile& tile) const {
    std::array<const float*, kernels::rows_at_once> points{};
    for (std::size_t i = 0; i < points.size(); ++i) {
        points[i] = rows_->point(std::min(top + i, rows() - 1));
    }
    kernels::distances(points, columns_->blocks(first, end), rows_->dimensions(),
                       rows_->zero_below(), tile.data(), panel_points);
}

} // namespace rostrum::stats
