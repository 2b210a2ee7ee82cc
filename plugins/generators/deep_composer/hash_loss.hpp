#pragma once

#include "kit/torch.hpp"

namespace rostrum::generators::composer {

/// Which pairs of a batch are composable: 1 at [i, j] if first i and second j are an observed pair,
/// or differ from one only by a segment whose features have a Dice coefficient of `threshold` or
/// more with the observed one. Row i of the two sets of features is an observed pair.
torch::Tensor composable_pairs(const torch::Tensor& firsts, const torch::Tensor& seconds,
                               double threshold);

/// Both losses act on the inner products of soft codes, each the expected number of matching
/// digits. The scores are [firsts, digits, values] and [seconds, digits, values]; `positive` is
/// [firsts, seconds].

/// The cross-entropy of picking a composable second for each first.
torch::Tensor softmax_hash_loss(const torch::Tensor& first_scores,
                                const torch::Tensor& second_scores, const torch::Tensor& positive);

/// Subspace ranking hashing (Joslyn, Li and Hua, 2018): the squared gap to a full match for
/// positives and to none for negatives, weighted one to three, with terms that balance and harden
/// the digits.
torch::Tensor squared_hash_loss(const torch::Tensor& first_scores,
                                const torch::Tensor& second_scores, const torch::Tensor& positive);

} // namespace rostrum::generators::composer
