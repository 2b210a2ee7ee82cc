#include "music_vae/network.hpp"

#include "kit/layers/layers.hpp"
#include "kit/training/runtime.hpp"

#include <algorithm>
#include <cmath>

namespace rostrum::generators {
namespace {

torch::nn::Linear faint_linear(std::int64_t inputs, std::int64_t outputs) {
    torch::nn::Linear layer(inputs, outputs);
    torch::nn::init::normal_(layer->weight, 0, 0.001);
    torch::nn::init::zeros_(layer->bias);
    return layer;
}

/// Starts as the identity, so that each bar has a share of the latent to itself until training
/// finds a better use.
torch::nn::Linear passing_linear(std::int64_t width) {
    torch::nn::Linear layer = faint_linear(width, width);
    torch::nn::init::eye_(layer->weight);
    return layer;
}

} // namespace

torch::Tensor Posterior::kl() const {
    return (((mean.square() + deviation.square() - 1) / 2) - deviation.log()).sum(1);
}

Prior::Prior(torch::Tensor mean, const torch::Tensor& root)
    : mean_(std::move(mean)),
      whitening_(torch::linalg_solve_triangular(root, torch::eye(root.size(0), root.options()),
                                                /*upper=*/false)),
      precisions_(whitening_.square().sum(0)), log_volume_(root.diagonal().log().sum()) {}

torch::Tensor Prior::kl(const Posterior& posterior) const {
    const torch::Tensor squares = (posterior.mean - mean_).mm(whitening_.t()).square() +
                                  (precisions_ * posterior.deviation.square());
    return (((squares - 1) / 2) - posterior.deviation.log()).sum(1) + log_volume_;
}

VaeImpl::VaeImpl(const VaeShape& shape, double dropout)
    : shape_(shape), prior_mean_(register_buffer("prior_mean", torch::zeros(shape.latent))),
      prior_root_(register_buffer("prior_root", torch::eye(shape.latent))) {
    const std::int64_t vocabulary = shape.encoding().vocabulary();
    const std::int64_t symbols = vocabulary + (shape.shortcuts ? shape.steps_per_bar : 0);
    const std::int64_t summary = 2 * shape.encoder_hidden;
    const std::int64_t share = shape.latent / shape.bars;
    encoder_ = register_module("encoder", Lstm(LstmShape{.symbols = symbols,
                                                         .hidden = shape.encoder_hidden,
                                                         .layers = shape.encoder_layers,
                                                         .bidirectional = true}));
    if (shape.shortcuts) {
        bar_summary_ = register_module("bar_summary", torch::nn::Linear(summary, share));
    }
    to_mean_ = register_module("to_mean", shape.shortcuts ? passing_linear(shape.latent)
                                                          : faint_linear(summary, shape.latent));
    to_deviation_ = register_module(
        "to_deviation", faint_linear(shape.shortcuts ? shape.latent : summary, shape.latent));

    std::int64_t context = shape.latent;
    if (shape.conductor_layers > 0) {
        if (shape.shortcuts) {
            to_bar_inputs_ = register_module("to_bar_inputs", passing_linear(shape.latent));
        }
        to_conductor_state_ = register_module(
            "to_conductor_state",
            faint_linear(shape.latent, 2 * shape.conductor_layers * shape.conductor_hidden));
        conductor_ =
            register_module("conductor", Lstm(LstmShape{.features = shape.shortcuts ? share : 0,
                                                        .hidden = shape.conductor_hidden,
                                                        .layers = shape.conductor_layers}));
        context = shape.conductor_hidden + (shape.shortcuts ? share : 0);
    }
    to_decoder_state_ = register_module(
        "to_decoder_state", faint_linear(context, 2 * shape.decoder_layers * shape.decoder_hidden));
    decoder_ = register_module("decoder",
                               std::make_shared<TokenLstm>(LstmShape{.symbols = symbols,
                                                                     .context = context,
                                                                     .hidden = shape.decoder_hidden,
                                                                     .layers = shape.decoder_layers,
                                                                     .dropout = dropout},
                                                           vocabulary));
    if (shape.shortcuts) {
        // Little noise at first, or the decoder learns to ignore the latent before the encoder has
        // put anything in it.
        torch::nn::init::constant_(to_deviation_->bias, -2);
    }
}

std::vector<torch::Tensor> VaeImpl::matrices() const {
    std::vector<torch::Tensor> all = encoder_->matrices();
    std::ranges::copy(decoder_->hidden_matrices(), std::back_inserter(all));
    return all;
}

std::int64_t VaeImpl::stretch() const {
    return shape_.steps_per_bar * (conductor_ ? 1 : shape_.bars);
}

Token VaeImpl::place_in_bar(std::size_t step) const {
    return shape_.shortcuts
               ? static_cast<Token>(shape_.encoding().vocabulary() +
                                    (static_cast<std::int64_t>(step) % shape_.steps_per_bar))
               : no_token;
}

void VaeImpl::start_from(std::span<const Tokens> windows) {
    std::vector<Example> examples;
    for (const Tokens& window : windows) examples.push_back({.targets = window});
    decoder_->start_from(examples);
}

Posterior VaeImpl::encode(std::span<const Tokens> windows, const Shared& layouts) const {
    TokenBatch batch;
    for (const Tokens& window : windows) {
        batch.lengths.push_back(std::ssize(window));
        for (std::size_t step = 0; step < window.size(); ++step)
            batch.inputs.symbols.insert(batch.inputs.symbols.end(),
                                        {window[step], place_in_bar(step)});
    }
    Pass pass(std::move(batch), layouts);
    torch::Tensor summary =
        pass.summarise(*encoder_, shape_.steps_per_bar * (shape_.shortcuts ? 1 : shape_.bars));
    if (shape_.shortcuts) summary = pass.dense(summary, bar_summary_).view({-1, shape_.latent});
    return {pass.dense(summary, to_mean_).to(torch::kFloat),
            torch::softplus(pass.dense(summary, to_deviation_).to(torch::kFloat)) + 1e-6};
}

std::pair<torch::Tensor, torch::Tensor> VaeImpl::conduct(const torch::Tensor& latents,
                                                         const Shared& layouts) const {
    Pass pass({.lengths = std::vector(static_cast<std::size_t>(latents.size(0)), shape_.bars)},
              layouts);
    torch::Tensor context = latents;
    if (conductor_) {
        const torch::Tensor state = pass.tanh(pass.dense(latents, to_conductor_state_));
        torch::Tensor bars;
        if (shape_.shortcuts)
            bars = pass.dense(latents, to_bar_inputs_).view({latents.size(0) * shape_.bars, -1});
        context = pass.lstm(*conductor_, bars, {}, state);
        if (shape_.shortcuts) context = torch::cat({context, bars.to(context.dtype())}, 1);
    }
    return {context, pass.tanh(pass.dense(context, to_decoder_state_))};
}

VaeImpl::Decoded VaeImpl::decode(const torch::Tensor& latents, std::span<const Tokens> windows,
                                 const Shared& layouts) const {
    TokenBatch batch;
    for (const Tokens& window : windows) {
        for (std::size_t step = 0; step < window.size(); ++step) {
            batch.inputs.symbols.push_back(step == 0 ? no_token : window[step - 1]);
            batch.inputs.symbols.push_back(place_in_bar(step));
            batch.targets.push_back(window[step]);
        }
    }
    // Cut only now, so that a bar's first input is the last token of the bar before.
    batch.lengths.assign(batch.targets.size() / static_cast<std::size_t>(stretch()), stretch());
    Pass pass(std::move(batch), layouts, is_training() ? std::optional(draw_seed()) : std::nullopt);
    const auto [context, state] = conduct(latents, layouts);
    const torch::Tensor logits = decoder_->predict(pass, context, state);
    return {logits, pass.nll(logits)};
}

/// Steps the decoder through some windows, and starts it afresh with each stretch.
class VaeImpl::Writer final : public Decoder {
public:
    Writer(const VaeImpl& vae, const torch::Tensor& latents, const Shared& layouts)
        : vae_(&vae), pass_(Pass::stepping(static_cast<std::size_t>(vae.stretch()), layouts)) {
        const auto [context, state] = vae.conduct(latents, layouts);
        contexts_ = context.unflatten(0, {latents.size(0), -1});
        states_ = state.unflatten(0, {latents.size(0), -1});
    }

    std::span<float> step(std::span<const Token> latest) override {
        torch::Tensor context;
        torch::Tensor state;
        if (position_ % vae_->stretch() == 0) {
            pass_.restart();
            context = contexts_.select(1, position_ / vae_->stretch());
            state = states_.select(1, position_ / vae_->stretch());
        }
        const Token place = vae_->place_in_bar(static_cast<std::size_t>(position_++));
        inputs_.symbols.clear();
        for (const Token token : latest)
            inputs_.symbols.insert(inputs_.symbols.end(), {token, place});
        inputs_.echoes.resize(latest.size(), no_token);
        return pass_.step(inputs_, [&] { return vae_->decoder_->predict(pass_, context, state); });
    }

    void keep(std::span<const std::size_t> rows) override {
        pass_.keep(rows);
        contexts_ = rows_of(contexts_, rows);
        states_ = rows_of(states_, rows);
    }

private:
    const VaeImpl* vae_;
    Pass pass_;
    torch::Tensor contexts_; ///< [row, stretch, width]
    torch::Tensor states_;
    Inputs inputs_;
    std::int64_t position_ = 0;
};

std::vector<Tokens> VaeImpl::write(const torch::Tensor& latents,
                                   std::span<const std::uint64_t> seeds, const Sampling& sampling,
                                   Batching batching) const {
    const auto guide = melody_guide(static_cast<int>(shape_.steps_per_bar));
    std::vector<Request> requests;
    for (const std::uint64_t seed : seeds)
        requests.push_back({.seed = seed, .length = shape_.steps(), .guide = guide});
    const Shared layouts = make_layouts();
    const torch::Tensor all = latents.to(device());
    const auto make_writer = [&](std::span<const std::size_t> some) {
        const torch::NoGradGuard no_gradients;
        const OneThread alone;
        return std::make_unique<Writer>(*this, rows_of(all, some), layouts);
    };
    decoder_->freeze()->suit(batching);
    return sample_sequences(make_writer, requests, sampling, batching);
}

void VaeImpl::fit_prior(const Posterior& posteriors) {
    const torch::Tensor means = posteriors.mean.to(torch::kCPU, torch::kDouble);
    const torch::Tensor variances = posteriors.deviation.to(torch::kCPU, torch::kDouble).square();
    const torch::Tensor spread = means - means.mean(0);
    prior_mean_.copy_(means.mean(0));
    prior_root_.copy_(torch::linalg_cholesky(spread.t().mm(spread) / means.size(0) +
                                             (variances.mean(0) + 1e-6).diag()));
}

torch::Tensor VaeImpl::from_prior(const torch::Tensor& noise) const {
    return dense(noise.to(prior_mean_.device()), prior_root_, prior_mean_);
}

torch::Tensor slerp(const torch::Tensor& from, const torch::Tensor& to, double t) {
    const auto cosine =
        torch::cosine_similarity(from.to(torch::kDouble), to.to(torch::kDouble), 0).item<double>();
    const double angle = std::acos(std::clamp(cosine, -1.0, 1.0));
    if (std::sin(angle) < 1e-4) {
        return torch::lerp(from, to, t);
    }
    return ((std::sin((1 - t) * angle) * from) + (std::sin(t * angle) * to)) / std::sin(angle);
}

} // namespace rostrum::generators
