#include "judge/detection.hpp"

#include "judge/surprise.hpp"

#include <rostrum/random.hpp>

#include <Eigen/Cholesky>

namespace rostrum::judge {
namespace {

using Eigen::MatrixXf;
using Eigen::VectorXf;

/// One side's rows as the classifier's inputs, fold by fold.
struct Inputs {
    Inputs(const Norms& norms, const Rows& set, std::uint64_t seed) {
        constexpr std::size_t enough_rows = 500;
        const auto width = static_cast<Eigen::Index>(norms.width());
        for (const Row& row : std::span(set.all).first(std::min(set.all.size(), enough_rows)))
            rows[fold_of(row.seen->family)].push_back(&row);
        Random random(seed);
        for (std::size_t fold = 0; fold < fold_count; ++fold) {
            inputs[fold].resize(2 * width, std::ssize(rows[fold]));
            for (Eigen::Index i = 0; i < inputs[fold].cols(); ++i) {
                auto input = inputs[fold].col(i);
                norms.deviations(norms.blurred(*rows[fold][i]->seen, random),
                                 {input.data(), norms.width()});
                input.tail(width) = input.head(width).cwiseAbs();
            }
            sums[fold] = inputs[fold].rowwise().sum();
            products[fold] = MatrixXf::Zero(2 * width, 2 * width);
            if (!rows[fold].empty())
                products[fold].selfadjointView<Eigen::Lower>().rankUpdate(inputs[fold]);
        }
    }

    struct Cloud {
        float count = 0;
        VectorXf mean;
        MatrixXf covariance;
    };
    Cloud without(std::size_t held_out) const {
        Cloud rest{0, VectorXf::Zero(sums[0].size()),
                   MatrixXf::Zero(sums[0].size(), sums[0].size())};
        for (std::size_t fold = 0; fold < fold_count; ++fold) {
            if (fold == held_out) continue;
            rest.count += static_cast<float>(rows[fold].size());
            rest.mean += sums[fold];
            rest.covariance += products[fold];
        }
        if (rest.count == 0) return rest;
        rest.mean /= rest.count;
        rest.covariance = rest.covariance / rest.count - rest.mean * rest.mean.transpose();
        return rest;
    }

    std::array<std::vector<const Row*>, fold_count> rows;
    std::array<MatrixXf, fold_count> inputs;
    std::array<VectorXf, fold_count> sums;
    std::array<MatrixXf, fold_count> products;
};

struct Prediction {
    float odds;
    bool is_candidate;
    std::size_t group;
};

/// `predictions` are sorted by their odds.
double area_without(std::span<const Prediction> predictions, std::size_t group) {
    std::array<double, 2> counts{};
    double wins = 0;
    for (const Prediction& prediction : predictions) {
        if (prediction.group == group) continue;
        wins += prediction.is_candidate ? counts[0] : 0;
        ++counts[prediction.is_candidate ? 1 : 0];
    }
    return counts[0] * counts[1] > 0 ? wins / (counts[0] * counts[1]) : stats::undefined;
}

} // namespace

stats::Estimate detection_auc(const Norms& norms, const Rows& reference, const Rows& candidate,
                              std::uint64_t seed) {
    constexpr std::size_t fewest_units = 5;
    if (std::min(reference.units, candidate.units) < fewest_units) return {};
    const std::array sides{Inputs(norms, reference, mix_seed(seed, 0)),
                           Inputs(norms, candidate, mix_seed(seed, 1))};
    std::vector<Prediction> predictions;
    for (std::size_t fold = 0; fold < fold_count; ++fold) {
        const auto real = sides[0].without(fold);
        auto made = sides[1].without(fold);
        // A set of one family lies in one fold, and only its own rows can stand for it.
        if (made.count == 0) made = sides[1].without(fold_count);
        if (real.count == 0) continue;
        MatrixXf covariance = (real.covariance + made.covariance) / 2;
        covariance.diagonal().array() += 0.05F + 0.25F * static_cast<float>(covariance.rows()) /
                                                     std::min(real.count, made.count);
        const VectorXf direction =
            covariance.selfadjointView<Eigen::Lower>().llt().solve(made.mean - real.mean);
        const float middle = direction.dot(real.mean + made.mean) / 2;
        for (const Inputs& side : sides) {
            for (std::size_t i = 0; i < side.rows[fold].size(); ++i) {
                predictions.push_back(
                    {direction.dot(side.inputs[fold].col(static_cast<Eigen::Index>(i))) - middle,
                     &side == &sides[1], side.rows[fold][i]->group});
            }
        }
    }
    Random(seed).shuffle(predictions);
    std::ranges::stable_sort(predictions, {}, &Prediction::odds);
    stats::Estimate area{.value = area_without(predictions, stats::group_count)};
    for (std::size_t group = 0; group < stats::group_count; ++group) {
        // A piece also shapes the other folds' classifiers. The factor is from repeated draws.
        constexpr double widening = 1.1;
        area.replicates[group] =
            area.value + widening * (area_without(predictions, group) - area.value);
    }
    return area;
}

} // namespace rostrum::judge
