#include "judge/diversity.hpp"

#include <Eigen/Core>

namespace rostrum::judge {

stats::Estimate twin_share(const Norms& norms, const Rows& rows) {
    constexpr std::size_t enough_rows = 200;
    // Unrelated pieces lie about 1 apart in each column, and a few columns agree by chance.
    constexpr float twin_distance = 0.15F;
    constexpr std::size_t fewest_columns = 8;
    const std::size_t count = std::min(rows.all.size(), enough_rows);
    if (norms.width() < fewest_columns) return stats::Estimate::fixed(0);
    Eigen::MatrixXf points(norms.width(), count);
    for (std::size_t i = 0; i < count; ++i)
        norms.deviations(*rows.all[i].seen,
                         {&points(0, static_cast<Eigen::Index>(i)), norms.width()});
    const float limit = twin_distance * twin_distance * static_cast<float>(norms.width());
    // The last entry counts all pairs, and the others those that touch a group.
    std::array<double, stats::group_count + 1> pairs{};
    std::array<double, stats::group_count + 1> twins{};
    for (Eigen::Index a = 0; a < points.cols(); ++a) {
        for (Eigen::Index b = 0; b < a; ++b) {
            const Row& first = rows.all[a];
            const Row& second = rows.all[b];
            if (first.piece == second.piece) continue;
            const double is_twin = (points.col(a) - points.col(b)).squaredNorm() < limit ? 1 : 0;
            const auto add = [&](std::size_t entry) {
                pairs[entry] += 1;
                twins[entry] += is_twin;
            };
            add(stats::group_count);
            add(first.group);
            if (second.group != first.group) add(second.group);
        }
    }
    auto share = stats::Estimate::fixed(twins.back() / std::max(pairs.back(), 1.0));
    for (std::size_t group = 0; group < stats::group_count; ++group) {
        if (pairs[group] < pairs.back())
            share.replicates[group] = (twins.back() - twins[group]) / (pairs.back() - pairs[group]);
    }
    return share;
}

double sameness_penalty(double excess_twins, double spread) {
    constexpr double twin_weight = 15;
    constexpr double usual_spread = 0.7;
    const double narrowing = 4 * std::max(usual_spread - spread, 0.0);
    return twin_weight * std::max(excess_twins, 0.0) + narrowing * narrowing;
}

} // namespace rostrum::judge
