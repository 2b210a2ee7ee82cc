#include "deep_composer/hash_loss.hpp"

#include "deep_composer/codes.hpp"
#include "deep_composer/features.hpp"
#include "kit/layers/layers.hpp"

namespace rostrum::generators::composer {
namespace {

/// ATen's softmax is slow over so short a last dimension, so the values go before the digits.
torch::Tensor soft_codes(const torch::Tensor& scores) {
    return scores.transpose(1, 2).softmax(1).flatten(1);
}

torch::Tensor similar_rows(const torch::Tensor& features, double threshold) {
    const torch::Tensor flags = features.narrow(2, 0, feature::counts).flatten(1);
    const torch::Tensor sizes = flags.sum(1);
    return 2 * dense(flags, flags, {}) >= threshold * (sizes.unsqueeze(1) + sizes);
}

} // namespace

torch::Tensor composable_pairs(const torch::Tensor& firsts, const torch::Tensor& seconds,
                               double threshold) {
    return similar_rows(firsts, threshold)
        .logical_or(similar_rows(seconds, threshold))
        .to(torch::kFloat);
}

torch::Tensor softmax_hash_loss(const torch::Tensor& first_scores,
                                const torch::Tensor& second_scores, const torch::Tensor& positive) {
    const torch::Tensor matches = dense(soft_codes(first_scores), soft_codes(second_scores), {});
    const torch::Tensor logits =
        matches * (logit_of_full_match / static_cast<double>(first_scores.size(1)));
    return -(logits.log_softmax(1) * positive).sum() / positive.sum();
}

torch::Tensor squared_hash_loss(const torch::Tensor& first_scores,
                                const torch::Tensor& second_scores, const torch::Tensor& positive) {
    constexpr double positive_share = 0.25;
    constexpr double balance_weight = 0.015;
    constexpr double quantisation_weight = 0.25;
    const torch::Tensor firsts = soft_codes(first_scores);
    const torch::Tensor seconds = soft_codes(second_scores);
    const torch::Tensor errors =
        (dense(firsts, seconds, {}) - positive * first_scores.size(1)).square();
    const auto mean_over = [&](const torch::Tensor& chosen) {
        return (errors * chosen).sum() / chosen.sum().clamp_min(1);
    };
    torch::Tensor loss =
        positive_share * mean_over(positive) + (1 - positive_share) * mean_over(1 - positive);
    for (const torch::Tensor& codes : {firsts, seconds}) {
        const torch::Tensor imbalance =
            codes.mean(0) - 1 / static_cast<double>(first_scores.size(2));
        loss = loss + balance_weight * imbalance.square().sum() * codes.size(0) +
               quantisation_weight * (0.5 - (codes - 0.5).abs()).sum(1).mean();
    }
    return loss;
}

} // namespace rostrum::generators::composer
