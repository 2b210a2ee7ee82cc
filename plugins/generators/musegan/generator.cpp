#include "musegan/generator.hpp"

#include "kit/layers/layers.hpp"
#include "musegan/fused.hpp"
#include "musegan/windows.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace rostrum::generators::musegan {
namespace {

/// The encoder's channels at the input of a stage of the bar generator, or of the output layer
/// after the last.
std::int64_t map_channels(const GanConfig& config, std::size_t stage) {
    if (config.given_track < 0) return 0;
    return stage == 0 ? config.encoder_channels
                      : std::min(config.encoder_channels, config.generator[stage - 1].channels);
}

} // namespace

StageImpl::StageImpl(std::int64_t inputs, const Layer& layer, Way way)
    : layer_(layer), way_(way), slope_(way == down ? leak : 0),
      norm_(register_module("norm", torch::nn::BatchNorm1d(layer.channels))) {
    const std::int64_t rows = way == up ? inputs : inputs * layer.kernel;
    const std::int64_t columns = way == up ? layer.channels * layer.kernel : layer.channels;
    matrix_ = register_parameter("matrix", torch::randn({rows, columns}) / std::sqrt(rows));
}

torch::Tensor StageImpl::forward(const torch::Tensor& rows) {
    const torch::Tensor sums = way_ == down ? dense(gather_windows(rows, layer_), matrix_.t(), {})
                                            : scatter_windows(dense(rows, matrix_.t(), {}), layer_);
    return normalise_and_rectify(sums, norm_, slope_);
}

Folded StageImpl::folded() const {
    torch::Tensor matrix = matrix_;
    if (layer_.stride > 0) {
        // Each of the rows that go in reaches its own stretch of the span that comes out.
        std::vector<torch::Tensor> windows;
        const std::int64_t room = layer_.span - layer_.kernel;
        for (std::int64_t first = 0; first <= room; first += layer_.stride) {
            windows.push_back(torch::constant_pad_nd(
                matrix_, {first * layer_.channels, (room - first) * layer_.channels}));
        }
        matrix = torch::cat(windows);
    }
    const std::int64_t positions = matrix.size(1) / layer_.channels;
    const torch::Tensor scale = norm_->weight * (norm_->running_var + norm_->options.eps()).rsqrt();
    return {matrix * scale.repeat(positions),
            (norm_->bias - norm_->running_mean * scale).repeat(positions), slope_};
}

BarGeneratorImpl::BarGeneratorImpl(const GanConfig& config, const std::vector<Layer>& layers,
                                   std::int64_t outputs, double first_logit) {
    std::int64_t channels = GanConfig::bar_latents + map_channels(config, 0);
    for (const Layer& layer : layers) {
        stages_.push_back(register_module("stage" + std::to_string(stages_.size()),
                                          Stage(channels, layer, StageImpl::up)));
        channels = layer.channels + map_channels(config, stages_.size());
    }
    matrix_ = register_parameter("matrix",
                                 torch::randn({channels, outputs}) * (0.3 / std::sqrt(channels)));
    bias_ = register_parameter("bias", torch::full({outputs}, first_logit));
}

torch::Tensor BarGeneratorImpl::forward(torch::Tensor rows,
                                        const std::vector<torch::Tensor>& maps) {
    const auto joined = [&](std::size_t stage) {
        return maps.empty() ? rows : torch::cat({rows, maps[stage]}, 1);
    };
    for (std::size_t stage = 0; stage < stages_.size(); ++stage)
        rows = stages_[stage](joined(stage));
    return dense(joined(stages_.size()), matrix_.t(), bias_);
}

std::vector<Folded> BarGeneratorImpl::folded() const {
    std::vector<Folded> layers;
    layers.reserve(stages_.size() + 1);
    for (const Stage& stage : stages_) layers.push_back(stage->folded());
    layers.push_back({matrix_, bias_});
    return layers;
}

GeneratorImpl::GeneratorImpl(const GanConfig& config) : config_(config) {
    const std::int64_t width = config.latent_width();
    const Layer to_bars =
        config.temporal_overlap ? Layer{width, 3, 1, phrase_bars} : Layer{width, 2};
    for (int stream = 0; stream < config.latent_streams(); ++stream) {
        const Stage first(width, Layer{config.temporal_channels, 2}, StageImpl::up);
        const Stage second(config.temporal_channels, to_bars, StageImpl::up);
        temporal_.emplace_back(register_module("temporal" + std::to_string(stream),
                                               torch::nn::Sequential(first, second)));
    }
    const int written = config.written_tracks();
    const int generators = config.variant == Variant::composer ? 1 : written;
    const std::int64_t tracks = written / generators;
    for (int index = 0; index < generators; ++index) {
        // Nearly all of a roll is silence, and the pitches start there. The gates start open.
        bars_.emplace_back(
            register_module("bar" + std::to_string(index),
                            BarGenerator(config, config.generator, tracks * 12, -3.0)));
        if (!config.has_rhythm()) continue;
        rhythms_.emplace_back(
            register_module("rhythm" + std::to_string(index),
                            BarGenerator(config, config.rhythm_generator,
                                         tracks * config.grid.rhythm_size(), 0.5)));
        if (!config.has_compass()) continue;
        compasses_.emplace_back(register_module(
            "compass" + std::to_string(index),
            BarGenerator(config, config.compass_generator, tracks * pitch_count, 0.5)));
    }
    if (config.given_track < 0) return;
    std::int64_t channels = config.grid.patch_size();
    for (std::size_t stage = config.generator.size() + 1; stage-- > 0;) {
        const Layer mirrored{map_channels(config, stage),
                             stage < config.generator.size() ? config.generator[stage].kernel : 1};
        encoder_.emplace_back(register_module("encoder" + std::to_string(stage),
                                              Stage(channels, mirrored, StageImpl::down)));
        channels = mirrored.channels;
    }
}

torch::Tensor GeneratorImpl::unroll(const torch::Tensor& latents, int stream) {
    const torch::Tensor parts = latents.select(1, stream);
    const torch::Tensor constant =
        parts.narrow(1, 0, 1).expand({-1, phrase_bars, -1}).flatten(0, 1);
    return torch::cat({constant, temporal_[stream]->forward(parts.select(1, 1).contiguous())}, 1);
}

std::vector<torch::Tensor> GeneratorImpl::encode(const torch::Tensor& given) {
    std::vector<torch::Tensor> maps;
    maps.reserve(encoder_.size());
    for (Stage& stage : encoder_)
        maps.push_back(
            stage(maps.empty() ? given.reshape({-1, config_.grid.patch_size()}) : maps.back()));
    std::ranges::reverse(maps);
    return maps;
}

Logits GeneratorImpl::logits(const torch::Tensor& latents, const torch::Tensor& given) {
    const Grid& grid = config_.grid;
    const std::vector<torch::Tensor> maps = encode(given);
    std::vector<torch::Tensor> shared;
    if (config_.has_shared_latents()) shared.push_back(unroll(latents, 0));
    std::vector<torch::Tensor> rows;
    for (std::size_t index = 0; index < bars_.size(); ++index) {
        std::vector<torch::Tensor> parts = shared;
        if (config_.has_private_latents())
            parts.push_back(unroll(latents, static_cast<int>(shared.size() + index)));
        rows.push_back(torch::cat(parts, 1));
    }
    // [phrases, places, tracks, size]
    const auto write = [&](std::vector<BarGenerator>& generators, int places, int size) {
        std::vector<torch::Tensor> tracks;
        tracks.reserve(generators.size());
        for (std::size_t index = 0; index < generators.size(); ++index)
            tracks.push_back(
                generators[index](rows[index], maps).view({latents.size(0), places, -1, size}));
        return torch::cat(tracks, 2);
    };
    Logits written{.pitches = write(bars_, grid.patches_per_phrase(), 12)};
    if (config_.has_rhythm()) {
        written.rhythm = write(rhythms_, grid.times_per_phrase(), grid.rhythm_size());
        written.pitches = hold_pitches(written.pitches, hold_shares(written.rhythm));
    }
    if (config_.has_compass()) {
        written.compass = write(compasses_, phrase_bars * octaves, 12)
                              .unflatten(1, {phrase_bars, octaves})
                              .mean(1);
    }
    return written;
}

Music GeneratorImpl::forward(const torch::Tensor& latents, const Music& given,
                             bool rounds_pitches) {
    const Logits written = logits(latents, given.rolls);
    Music music = config_.has_rhythm() ? perform(written.pitches.sigmoid(), written.rhythm,
                                                 written.compass, rounds_pitches)
                                       : Music{.rolls = written.pitches.sigmoid()};
    if (config_.given_track < 0) return music;
    for (const auto view : Music::views) {
        torch::Tensor& tracks = music.*view;
        if (!tracks.defined()) continue;
        const auto sides =
            tracks.split_with_sizes({config_.given_track, tracks.size(2) - config_.given_track}, 2);
        tracks = torch::cat({sides[0], given.*view, sides[1]}, 2);
    }
    return music;
}

torch::Tensor truncated_normal(const torch::Tensor& uniform) {
    return std::numbers::sqrt2 * ((2 * uniform - 1) * std::erf(std::numbers::sqrt2)).erfinv();
}

} // namespace rostrum::generators::musegan
