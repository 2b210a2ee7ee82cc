#include "evaluate/examples.hpp"

#include <numeric>

namespace rostrum::evaluate {
namespace {

constexpr std::size_t example_count = 3;
/// What two unrelated pieces would give, so that an undefined value is not typical.
constexpr double undefined_remoteness = 2;

/// For each sampled piece, the sum over features of its squared distance from the centre's mean.
std::vector<double> remoteness(const MeasuredSet& set, const Measurements& centre) {
    std::vector<double> sums(set.sampled.size());
    for (std::size_t feature = 0; feature < centre.moments.size(); ++feature) {
        const std::vector<double> mean = centre.moments[feature].mean();
        const std::vector<double> deviation = centre.moments[feature].deviation();
        const double variance =
            std::inner_product(deviation.begin(), deviation.end(), deviation.begin(), 0.0);
        if (std::isnan(variance) || variance == 0) continue;
        const stats::Column& column = set.whole().table[feature];
        for (std::size_t piece = 0; piece < sums.size(); ++piece) {
            const double squares =
                std::transform_reduce(mean.begin(), mean.end(), column.row(piece), 0.0, std::plus(),
                                      [](double a, double b) { return (a - b) * (a - b); });
            sums[piece] += std::isnan(squares) ? undefined_remoteness : squares / variance;
        }
    }
    return sums;
}

std::vector<results::PieceRef> extreme_pieces(const MeasuredSet& set, const Measurements& centre,
                                              double direction) {
    const std::vector<double> sums = remoteness(set, centre);
    std::vector<std::pair<double, std::size_t>> ranked;
    for (std::size_t piece = 0; piece < sums.size(); ++piece) {
        if (!set.sampled[piece].character.is_empty())
            ranked.emplace_back(direction * sums[piece], piece);
    }
    const auto best = std::span(ranked).first(std::min(ranked.size(), example_count));
    std::ranges::partial_sort(ranked, ranked.begin() + std::ssize(best));
    std::vector<results::PieceRef> pieces;
    for (const auto& [sum, slot] : best) {
        const SampledPiece& piece = set.sampled[slot];
        pieces.push_back({piece.name, piece.index});
    }
    return pieces;
}

} // namespace

std::vector<results::PieceRef> typical_pieces(const MeasuredSet& set) {
    return extreme_pieces(set, set.whole(), 1);
}

std::vector<results::PieceRef> outlying_pieces(const MeasuredSet& set,
                                               const MeasuredSet& reference) {
    return extreme_pieces(set, reference.whole(), -1);
}

} // namespace rostrum::evaluate
