#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

/// The inner loops of the statistics, vectorised for the processor found at run time.
namespace rostrum::stats::kernels {

/// Points are stored in blocks of this many, one coordinate after another.
inline constexpr std::size_t block_points = 32;
/// How many points `distances` measures at once.
inline constexpr std::size_t rows_at_once = 8;

/// Euclidean distances from each of `rows` to every point of `blocks`; those below `zero_below`
/// become 0. A row points at its first coordinate inside a block. Row r is written to
/// `out + r * out_stride`.
void distances(std::span<const float* const, rows_at_once> rows, std::span<const float> blocks,
               std::size_t dimensions, float zero_below, float* out, std::size_t out_stride);

struct Totals {
    double squares = 0;
    float least = std::numeric_limits<float>::infinity();
    float most = 0;
};

/// Adds `values` to `totals` and, one each, to `sums`. Returns their sum.
double accumulate(std::span<const float> values, Totals& totals, double* sums);

/// A histogram cell holds a count in its high bits and, below, the sum of the values' offsets
/// within the cell, so that linear binning costs one addition a value.
using Cell = std::uint64_t;
inline constexpr unsigned offset_bits = 8;
inline constexpr unsigned count_shift = 36;
inline constexpr std::uint64_t max_count = (std::uint64_t{1} << (64 - count_shift)) - 1;

struct Binning {
    float origin;
    float cap;
    float cells_per_unit;
};

/// Counts value i in the histogram that starts at `cells[starts[i]]`.
void bin(std::span<const float> values, const std::int32_t* starts, Binning binning, Cell* cells);

/// to[i] += from[i].
void add(std::span<const Cell> from, Cell* to);

/// Shares out each cell of `all` minus `without` between its two edges: `cells + 1` weights.
void unpack(std::span<const Cell> all, const Cell* without, float* weights);

/// out[i] = the sum over k of kernel[k] * values[i + k].
void convolve(const float* values, std::span<const float> kernel, std::span<float> out);

float dot(std::span<const float> left, const float* right);

} // namespace rostrum::stats::kernels
