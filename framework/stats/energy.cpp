// Pool both sets and centre their distance matrix so that every row sums to 0 (U-centring;
// Szekely and Rizzo, 2014). The energy distance of any labelling is then a negative constant
// times T, the sum of the centred entries within one of the two sets.
#include "stats/energy.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include <rostrum/random.hpp>

#include "stats/inference.hpp"

namespace rostrum::stats {
namespace {

constexpr std::size_t largest_permuted_set = 50;
constexpr std::size_t permutation_pool = 2048;
constexpr int max_permutations = 9999;
/// Stopping at so many exceedances keeps the p-value exact (Besag and Clifford, 1991).
constexpr int enough_exceedances = 400;
constexpr std::size_t skewness_pool = 192;
/// Centred entries below this share of the distances are rounding noise.
constexpr double centring_noise = 1e-6;
constexpr double least_p_value = 1e-12;

class CentredMatrix {
public:
    CentredMatrix(const Frame& frame, Rows rows) : size_(rows.size()), entries_(size_ * size_) {
        const Points points(frame, rows);
        std::vector<double> sums(size_);
        kernels::Totals totals;
        Pairs(points).for_each_run([&](std::size_t i, std::size_t j, std::span<const float> run) {
            sums[i] += kernels::accumulate(run, totals, &sums[j]);
            std::ranges::copy(run, &entries_[(i * size_) + j]);
        });
        const auto n = static_cast<double>(size_);
        const double total = std::reduce(sums.begin(), sums.end());
        noise_ = centring_noise * total / (n * n);
        for (double& sum : sums) {
            sum = (sum - (total / (2 * (n - 1)))) / (n - 2);
        }
        for (std::size_t i = 0; i < size_; ++i) {
            for (std::size_t j = i + 1; j < size_; ++j) {
                float& entry = entries_[(i * size_) + j];
                entries_[(j * size_) + i] = entry = static_cast<float>(entry - sums[i] - sums[j]);
            }
        }
    }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] double noise() const { return noise_; }
    [[nodiscard]] std::span<const float> row(std::size_t i) const {
        return {&entries_[i * size_], size_};
    }

    /// The sum over the unordered pairs of `members`.
    [[nodiscard]] double sum_within(std::span<const std::uint32_t> members) const {
        double sum = 0;
        for (std::size_t i = 1; i < members.size(); ++i) {
            const float* entries = row(members[i]).data();
            sum += std::transform_reduce(members.data(), &members[i], 0.0F, std::plus{},
                                         [entries](std::uint32_t j) { return entries[j]; });
        }
        return sum;
    }

private:
    std::size_t size_;
    std::vector<float> entries_;
    double noise_;
};

/// Sums over a centred matrix A: of squares, of cubes, and the trace of A cubed.
struct PowerSums {
    double squares = 0;
    double cubes = 0;
    double triangles = 0;
};

PowerSums power_sums(const CentredMatrix& matrix) {
    PowerSums sums;
    for (std::size_t i = 0; i < matrix.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) {
            const double entry = matrix.row(i)[j];
            sums.squares += 2 * entry * entry;
            sums.cubes += 2 * entry * entry * entry;
            sums.triangles +=
                6 * entry * kernels::dot(matrix.row(j).first(j), matrix.row(i).data());
        }
    }
    return sums;
}

/// The sum of squares of the whole centred matrix, from the row sums alone.
double centred_squares(const EnergyInput& input) {
    double total = 0;
    double row_squares = 0;
    const auto add_rows = [&](const Distances& within, const std::vector<double>& across) {
        for (std::size_t i = 0; i < across.size(); ++i) {
            const double sum = within.row_sums()[i] + within.column_sums()[i] + across[i];
            total += sum;
            row_squares += sum * sum;
        }
    };
    add_rows(*input.within_reference, input.between->row_sums());
    add_rows(*input.within_candidate, input.between->column_sums());
    const auto n = static_cast<double>(input.reference.size() + input.candidate.size());
    const double squares = 2 * (input.within_reference->squares() +
                                input.within_candidate->squares() + input.between->squares());
    const double centred =
        squares - (2 * row_squares / (n - 2)) + (total * total / ((n - 1) * (n - 2)));
    return centred > centring_noise * centring_noise * squares ? centred : 0;
}

/// The sums of cubes and triangles cost cubic time, so they are scaled up from a random part.
PowerSums estimate_power_sums(const EnergyInput& input, double squares, std::uint64_t seed) {
    std::vector<const double*> pool(input.reference.begin(), input.reference.end());
    pool.insert(pool.end(), input.candidate.begin(), input.candidate.end());
    const auto n = static_cast<double>(pool.size());
    Random(seed).shuffle(pool);
    pool.resize(std::min(pool.size(), skewness_pool));
    const CentredMatrix matrix(*input.frame, pool);
    const PowerSums part = power_sums(matrix);
    const auto m = static_cast<double>(pool.size());
    if (part.squares <= std::pow(matrix.noise() * m, 2)) {
        // The part missed the few pieces that vary: assume the most skewed shape there is.
        return {.squares = squares, .triangles = -std::pow(squares, 1.5)};
    }
    const double pairs = n * (n - 1) / (m * (m - 1));
    const double size = std::pow(squares / (part.squares * pairs), 1.5);
    return {.squares = squares,
            .cubes = part.cubes * pairs * size,
            .triangles = part.triangles * pairs * (n - 2) / (m - 2) * size};
}

} // namespace

double energy_p_by_permutation(const EnergyInput& input, std::uint64_t seed) {
    const auto [small, large] = std::minmax(input.reference, input.candidate,
                                            [](Rows a, Rows b) { return a.size() < b.size(); });
    // Rows come shuffled, so the first of the larger set are a random part of it.
    std::vector<const double*> pool(small.begin(), small.end());
    const Rows others = large.first(std::min(large.size(), permutation_pool));
    pool.insert(pool.end(), others.begin(), others.end());
    const CentredMatrix matrix(*input.frame, pool);

    std::vector<std::uint32_t> labels(pool.size());
    std::iota(labels.begin(), labels.end(), 0U);
    const std::span<const std::uint32_t> members(labels.data(), small.size());
    const double ties = matrix.noise() * static_cast<double>(small.size() * small.size());
    const double observed = matrix.sum_within(members) + ties;
    Random random(seed);
    int exceedances = 0;
    for (int drawn = 1; drawn <= max_permutations; ++drawn) {
        for (std::size_t i = 0; i < members.size(); ++i) {
            std::swap(labels[i], labels[i + random.below(labels.size() - i)]);
        }
        if (matrix.sum_within(members) <= observed && ++exceedances == enough_exceedances) {
            return static_cast<double>(exceedances) / drawn;
        }
    }
    return (exceedances + 1.0) / (max_permutations + 1);
}

double energy_p_by_moments(const EnergyInput& input, std::uint64_t seed) {
    const double squares = centred_squares(input);
    if (squares == 0) {
        return 1;
    }
    const PowerSums sums = estimate_power_sums(input, squares, seed);
    const auto n = static_cast<double>(input.reference.size());
    const auto m = static_cast<double>(input.candidate.size());
    // p[r]: the chance that r given pieces all fall in the smaller set.
    std::array<double, 7> p{1};
    for (std::size_t r = 1; r < p.size(); ++r) {
        const auto before = static_cast<double>(r - 1);
        p[r] = p[r - 1] * (std::min(n, m) - before) / (n + m - before);
    }
    const double variance = 2 * sums.squares * (p[2] - (2 * p[3]) + p[4]);
    const double third_moment =
        (4 * sums.cubes * (p[2] - (6 * p[3]) + (13 * p[4]) - (12 * p[5]) + (4 * p[6]))) +
        (8 * sums.triangles * (p[3] - (3 * p[4]) + (3 * p[5]) - p[6]));
    const double energy_per_sum = (2 / (n * m)) + (1 / (n * (n - 1))) + (1 / (m * (m - 1)));
    const double z = input.energy() / energy_per_sum / std::sqrt(variance);
    return std::max(least_p_value, pearson_tail(z, -third_moment / std::pow(variance, 1.5)));
}

double energy_p_value(const EnergyInput& input, std::uint64_t seed) {
    return std::min(input.reference.size(), input.candidate.size()) <= largest_permuted_set
               ? energy_p_by_permutation(input, seed)
               : energy_p_by_moments(input, seed);
}

} // namespace rostrum::stats
