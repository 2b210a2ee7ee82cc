#pragma once

#include "music_vae/network.hpp"
#include "music_vae/recipe.hpp"

#include <span>

namespace rostrum::generators {

/// One pass of a batch through the VAE, with a latent drawn from each window's posterior.
struct VaePass {
    VaePass(Vae& network, std::span<const Tokens> windows);

    /// The mean over windows of the summed NLL, plus beta times the KL beyond the free bits.
    [[nodiscard]] torch::Tensor loss(double beta, double free_bits) const;

    TokenBatch teacher;
    torch::Tensor latents;
    torch::Tensor kl; ///< For each window
    torch::Tensor logits;
    torch::Tensor nll; ///< Summed over all
};

/// Trains on the batches that `draw` makes, and then fits the prior to a sample of `for_prior`, if
/// there are such windows. Returns the loop's figures and those of the held-out windows.
Value train_vae(const TrainJob& job, const NeuralParams& params, const VaeRecipe& recipe,
                Vae& network, const std::function<std::vector<Tokens>(const Step&)>& draw,
                std::span<const Tokens> valid, std::span<const Tokens> for_prior = {});

} // namespace rostrum::generators
