#include "music_vae/network.hpp"

#include "kit/layers/layers.hpp"
#include "kit/tokens/melody.hpp"

#include <algorithm>
#include <cmath>

namespace rostrum::generators {
namespace {

/// Windows whose conditions are held at once while sampling.
constexpr std::int64_t windows_at_once = 512;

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

VaeImpl::VaeImpl(const VaeShape& shape)
    : shape_(shape), prior_mean_(register_buffer("prior_mean", torch::zeros(shape.latent))),
      prior_root_(register_buffer("prior_root", torch::eye(shape.latent))) {
    const std::int64_t symbols = shape.vocabulary + (shape.shortcuts ? shape.steps_per_bar : 0);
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
    decoder_ = register_module("decoder", TokenLstm(LstmShape{.symbols = symbols,
                                                              .context = context,
                                                              .hidden = shape.decoder_hidden,
                                                              .layers = shape.decoder_layers,
                                                              .dropout = shape.dropout},
                                                    shape.vocabulary));
    if (shape.shortcuts) {
        // Little noise at first, or the decoder learns to ignore the latent before the encoder has
        // put anything in it.
        torch::nn::init::constant_(to_deviation_->bias, -2);
    }
}

std::vector<torch::Tensor> VaeImpl::matrices() const {
    std::vector<torch::Tensor> all = encoder_->matrices();
    std::ranges::copy(decoder_->lstm->matrices(), std::back_inserter(all));
    return all;
}

std::int64_t VaeImpl::stretch() const {
    return shape_.steps_per_bar * (conductor_ ? 1 : shape_.bars);
}

Token VaeImpl::place_in_bar(std::size_t step) const {
    return shape_.shortcuts
               ? static_cast<Token>(shape_.vocabulary +
                                    (static_cast<std::int64_t>(step) % shape_.steps_per_bar))
               : no_token;
}

Posterior VaeImpl::encode(std::span<const Tokens> windows) {
    Tokens symbols;
    for (const Tokens& window : windows) {
        for (std::size_t step = 0; step < window.size(); ++step) {
            symbols.insert(symbols.end(), {window[step], place_in_bar(step)});
        }
    }
    const std::vector<std::int64_t> lengths(windows.size(), shape_.bars * shape_.steps_per_bar);
    const torch::Tensor output = encoder_(LstmInput{
        .lengths = lengths, .symbols = torch::tensor(symbols, torch::kInt).view({-1, 2})});
    torch::Tensor summary;
    if (shape_.shortcuts) {
        const std::vector<std::int64_t> bars(windows.size() * static_cast<std::size_t>(shape_.bars),
                                             shape_.steps_per_bar);
        summary = dense(encoder_->summary(output, bars), bar_summary_).view({-1, shape_.latent});
    } else {
        summary = encoder_->summary(output, lengths);
    }
    return {dense(summary, to_mean_), torch::softplus(dense(summary, to_deviation_)) + 1e-6};
}

std::pair<torch::Tensor, torch::Tensor> VaeImpl::conduct(const torch::Tensor& latents) {
    torch::Tensor context = latents;
    if (conductor_) {
        LstmInput input{.lengths =
                            std::vector(static_cast<std::size_t>(latents.size(0)), shape_.bars),
                        .state = dense(latents, to_conductor_state_).tanh()};
        if (shape_.shortcuts) {
            input.features =
                dense(latents, to_bar_inputs_).view({latents.size(0) * shape_.bars, -1});
        }
        context = shape_.shortcuts ? torch::cat({conductor_(input), input.features}, 1)
                                   : conductor_(input);
    }
    return {context, dense(context, to_decoder_state_).tanh()};
}

TokenBatch VaeImpl::teacher(std::span<const Tokens> windows) const {
    TokenBatch batch;
    for (const Tokens& window : windows) {
        batch.add(window, [this](std::size_t step) { return place_in_bar(step); });
    }
    // Cut only now, so that a bar's first input is the last token of the bar before.
    batch.lengths.assign(batch.targets.size() / static_cast<std::size_t>(stretch()), stretch());
    return batch;
}

torch::Tensor VaeImpl::decode(const torch::Tensor& latents, const TokenBatch& teacher) {
    const auto [context, state] = conduct(latents);
    return decoder_(teacher, context, state);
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

std::vector<Tokens> VaeImpl::write(const torch::Tensor& latents,
                                   std::span<const std::uint64_t> seeds, const Sampling& sampling,
                                   const Batching& batching) {
    const torch::NoGradGuard no_gradients;
    const auto guide = melody_guide(static_cast<int>(shape_.steps_per_bar));
    std::vector<Tokens> windows;
    for (const torch::Tensor& some : latents.to(to_mean_->weight.device()).split(windows_at_once)) {
        std::vector<Request> requests;
        for (const std::uint64_t seed :
             seeds.subspan(windows.size(), static_cast<std::size_t>(some.size(0)))) {
            requests.push_back(
                {.seed = seed,
                 .length = static_cast<std::size_t>(shape_.bars * shape_.steps_per_bar),
                 .guide = guide});
        }
        const auto [context, state] = conduct(some);
        const LstmConditions conditions{
            .symbol = [this](std::size_t /*request*/,
                             std::size_t step) { return place_in_bar(step); },
            .period = static_cast<std::size_t>(stretch()),
            .contexts = context.contiguous().view({some.size(0), -1, context.size(1)}),
            .states = state.view({some.size(0), -1, state.size(1)})};
        std::ranges::move(
            sample_lstm(decoder_->lstm, decoder_->head, conditions, requests, sampling, batching),
            std::back_inserter(windows));
    }
    return windows;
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
