#pragma once

#include "kit/layers/lstm_decoder.hpp"
#include "kit/layers/token_lstm.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace rostrum::generators {

struct VaeShape {
    std::int64_t vocabulary = 0;
    std::int64_t bars = 16;
    std::int64_t steps_per_bar = 16;
    std::int64_t latent = 0;
    std::int64_t encoder_hidden = 0;
    std::int64_t encoder_layers = 0;
    std::int64_t conductor_hidden = 0;
    std::int64_t conductor_layers = 0; ///< 0 for the flat decoder
    std::int64_t decoder_hidden = 0;
    std::int64_t decoder_layers = 0;
    /// Gives each bar a short path to the latent and back, and tells both ends the place in the
    /// bar. The published network has to carry every bar through its LSTMs' last and first states,
    /// which takes it days to learn.
    bool shortcuts = false;
    double dropout = 0;
};

/// A normal distribution for each window: both are [windows, latent].
struct Posterior {
    torch::Tensor mean;
    torch::Tensor deviation;

    /// Each window's divergence from the standard normal, in nats.
    [[nodiscard]] torch::Tensor kl() const;
};

/// MusicVAE over windows of `bars * steps_per_bar` melody tokens.
class VaeImpl : public torch::nn::Module {
public:
    explicit VaeImpl(const VaeShape& shape);

    [[nodiscard]] const VaeShape& shape() const { return shape_; }

    /// The weights that suit Muon.
    [[nodiscard]] std::vector<torch::Tensor> matrices() const;

    void start_from_frequencies(std::span<const Tokens> windows) {
        decoder_->start_from_frequencies(teacher(windows));
    }

    Posterior encode(std::span<const Tokens> windows);

    /// The windows' tokens, cut into what the decoder writes in one go: bars, or whole windows if
    /// it is flat.
    [[nodiscard]] TokenBatch teacher(std::span<const Tokens> windows) const;
    /// The logits of each token of `teacher`, given the true ones before it.
    torch::Tensor decode(const torch::Tensor& latents, const TokenBatch& teacher);

    /// Replaces the standard normal prior by the normal distribution nearest to these posteriors
    /// taken together. Free
    /// bits leave the two apart, and only the fitted one knows that the bars of a tune resemble one
    /// another.
    void fit_prior(const Posterior& posteriors);
    /// Turns standard normal rows into latents drawn from the prior.
    [[nodiscard]] torch::Tensor from_prior(const torch::Tensor& noise) const;

    /// Samples a window from each latent, with the seed of the same index.
    std::vector<Tokens> write(const torch::Tensor& latents, std::span<const std::uint64_t> seeds,
                              const Sampling& sampling, const Batching& batching);

private:
    /// The decoder's context and first state for each stretch that it writes in one go.
    std::pair<torch::Tensor, torch::Tensor> conduct(const torch::Tensor& latents);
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
    TokenLstm decoder_{nullptr};
    torch::Tensor prior_mean_;
    torch::Tensor prior_root_; ///< The Cholesky factor of the covariance
};
TORCH_MODULE(Vae);

/// Spherical interpolation from `from` (t = 0) to `to` (t = 1); linear if they lie on one line.
torch::Tensor slerp(const torch::Tensor& from, const torch::Tensor& to, double t);

} // namespace rostrum::generators
