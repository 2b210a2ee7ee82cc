#pragma once

#include "kit/training/training.hpp"
#include "music_vae/network.hpp"
#include "music_vae/recipe.hpp"
#include "music_vae/windows.hpp"

#include <span>

namespace rostrum::generators {

/// One pass of a batch through the VAE, with a latent drawn from each window's posterior.
struct VaePass {
    VaePass(const Vae& network, std::span<const Tokens> windows,
            const VaeImpl::Shared& layouts = {});

    /// The mean over windows of the summed NLL, plus beta times the KL beyond the free bits.
    [[nodiscard]] torch::Tensor loss(double beta, double free_bits) const;

    torch::Tensor latents;
    torch::Tensor kl; ///< For each window, from the standard normal
    torch::Tensor logits;
    torch::Tensor nll; ///< Summed over all
};

/// Makes one update from a batch, and returns its loss; NaN if that or its gradient is not finite.
double update_vae(const Vae& network, Optimiser& optimiser, const VaeRecipe& recipe,
                  std::span<const Tokens> windows, const Step& step);

/// Trains, and then fits the prior if the design has that. Returns the loop's figures and those of
/// the held-out windows.
Value train_vae(const TrainJob& job, const NeuralParams& params, const VaeRecipe& recipe,
                Vae& network, const WindowData& data);

/// Gives an upper bound on the negative log-likelihood of a piece's `consecutive_windows`:
/// reconstruction, as a mean over four fixed draws of each latent, plus the KL from the prior.
std::function<Likelihood(const Piece&)> vae_scorer(const Vae& network);

} // namespace rostrum::generators
