#pragma once

#include "kit/networks/token_lstm.hpp"
#include "music_vae/shape.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace rostrum::generators {

/// A normal distribution for each window: both are [windows, latent].
struct Posterior {
    torch::Tensor mean;
    torch::Tensor deviation;

    /// Each window's divergence from the standard normal, in nats.
    [[nodiscard]] torch::Tensor kl() const;
};

/// The normal distribution that a model draws its latents from.
class Prior {
public:
    /// `root` is the Cholesky factor of the covariance.
    Prior(torch::Tensor mean, const torch::Tensor& root);

    /// Each window's divergence from it, in nats.
    [[nodiscard]] torch::Tensor kl(const Posterior& posterior) const;

private:
    torch::Tensor mean_;
    torch::Tensor whitening_;
    torch::Tensor precisions_;
    torch::Tensor log_volume_;
};

/// MusicVAE over windows of `bars * steps_per_bar` melody tokens. Calls may share `layouts` while
/// the weights stay as they are.
class VaeImpl : public torch::nn::Module {
public:
    using Shared = std::shared_ptr<Layouts>;

    explicit VaeImpl(const VaeShape& shape, double dropout = 0);

    [[nodiscard]] const VaeShape& shape() const { return shape_; }
    [[nodiscard]] torch::Device device() const { return prior_mean_.device(); }
    /// The weights that suit Muon.
    [[nodiscard]] std::vector<torch::Tensor> matrices() const;
    void start_from(std::span<const Tokens> windows);

    [[nodiscard]] Posterior encode(std::span<const Tokens> windows,
                                   const Shared& layouts = {}) const;

    struct Decoded {
        torch::Tensor logits; ///< Of each token, given the true ones before it
        torch::Tensor nll;    ///< Summed over all
    };
    [[nodiscard]] Decoded decode(const torch::Tensor& latents, std::span<const Tokens> windows,
                                 const Shared& layouts = {}) const;

    /// Samples a window from each latent, with the seed of the same index.
    [[nodiscard]] std::vector<Tokens> write(const torch::Tensor& latents,
                                            std::span<const std::uint64_t> seeds,
                                            const Sampling& sampling, Batching batching) const;

    /// Replaces the standard normal prior by the normal distribution nearest to these posteriors
    /// taken together. Free bits leave the two apart, and only the fitted one knows that the bars
    /// of a tune resemble one another.
    void fit_prior(const Posterior& posteriors);
    [[nodiscard]] Prior prior() const { return {prior_mean_, prior_root_}; }
    /// Turns standard normal rows into latents drawn from the prior.
    [[nodiscard]] torch::Tensor from_prior(const torch::Tensor& noise) const;

private:
    class Writer;

    /// The decoder's context and first state for each stretch that it writes in one go: a bar, or
    /// the whole window if it is flat.
    [[nodiscard]] std::pair<torch::Tensor, torch::Tensor> conduct(const torch::Tensor& latents,
                                                                  const Shared& layouts) const;
    [[nodiscard]] std::int64_t stretch() const;
    [[nodiscard]] Token place_in_bar(std::size_t step) const;

    VaeShape shape_;
    Lstm encoder_{nullptr};
    torch::nn::Linear bar_summary_{nullptr};
    torch::nn::Linear to_mean_{nullptr};
    torch::nn::Linear to_deviation_{nullptr};
    torch::nn::Linear to_bar_inputs_{nullptr};
    torch::nn::Linear to_conductor_state_{nullptr};
    Lstm conductor_{nullptr};
    torch::nn::Linear to_decoder_state_{nullptr};
    std::shared_ptr<TokenLstm> decoder_;
    torch::Tensor prior_mean_;
    torch::Tensor prior_root_;
};
TORCH_MODULE(Vae);

/// Spherical interpolation from `from` (t = 0) to `to` (t = 1); linear if they lie on one line.
torch::Tensor slerp(const torch::Tensor& from, const torch::Tensor& to, double t);

} // namespace rostrum::generators
