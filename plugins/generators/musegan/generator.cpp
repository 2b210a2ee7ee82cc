#include "musegan/generator.hpp"

#include "kit/training/runtime.hpp"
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
    : layer_(layer), way_(way),
      norm_(register_module("norm", torch::nn::BatchNorm1d(layer.channels))) {
    const std::int64_t rows = way == up ? inputs : inputs * layer.kernel;
    const std::int64_t columns = way == up ? layer.channels * layer.kernel : layer.channels;
    matrix_ = register_parameter("matrix", torch::randn({rows, columns}) / std::sqrt(rows));
}

void StageImpl::freeze(torch::ScalarType type) {
    if (way_ == down || layer_.stride > 0) return;
    const torch::NoGradGuard no_gradients;
    const torch::Tensor scale = norm_->weight * (norm_->running_var + norm_->options.eps()).rsqrt();
    frozen_matrix_ = (matrix_ * scale.repeat(layer_.kernel)).to(type);
    frozen_bias_ = (norm_->bias - norm_->running_mean * scale).repeat(layer_.kernel).to(type);
}

torch::Tensor StageImpl::forward(const torch::Tensor& rows) {
    check_interrupt();
    if (frozen_matrix_.defined())
        return scatter_windows(torch::addmm(frozen_bias_, rows, frozen_matrix_).relu_(), layer_);
    const torch::Tensor matrix = matrix_.to(rows.scalar_type());
    if (way_ == down)
        return torch::leaky_relu(norm_(gather_windows(rows, layer_).mm(matrix)), leak);
    return norm_(scatter_windows(rows.mm(matrix), layer_)).relu_();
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
    return torch::addmm(bias_.to(rows.scalar_type()), joined(stages_.size()),
                        matrix_.to(rows.scalar_type()));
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

void GeneratorImpl::freeze(torch::ScalarType type) {
    eval();
    for (const auto& module : modules(/*include_self=*/false)) {
        if (auto* stage = module->as<StageImpl>()) stage->freeze(type);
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
    std::vector<torch::Tensor> pitches;
    std::vector<torch::Tensor> rhythms;
    for (std::size_t index = 0; index < bars_.size(); ++index) {
        std::vector<torch::Tensor> parts = shared;
        if (config_.has_private_latents())
            parts.push_back(unroll(latents, static_cast<int>(shared.size() + index)));
        const torch::Tensor rows = torch::cat(parts, 1);
        pitches.push_back(
            bars_[index](rows, maps).view({latents.size(0), grid.patches_per_phrase(), -1, 12}));
        if (!config_.has_rhythm()) continue;
        rhythms.push_back(
            rhythms_[index](rows, maps)
                .view({latents.size(0), grid.times_per_phrase(), -1, grid.rhythm_size()}));
    }
    if (!config_.has_rhythm()) return {torch::cat(pitches, 2), {}};
    const torch::Tensor rhythm = torch::cat(rhythms, 2);
    return {hold_pitches(torch::cat(pitches, 2), rhythm), rhythm};
}

Music GeneratorImpl::forward(const torch::Tensor& latents, const torch::Tensor& given,
                             bool rounds_pitches) {
    const Logits written = logits(latents, given);
    torch::Tensor pitches = written.pitches.sigmoid();
    if (rounds_pitches) pitches = round_through(pitches);
    Music music = config_.has_rhythm()
                      ? articulate(pitches, rhythm_from_logits(written.rhythm), config_.grid)
                      : Music{.rolls = pitches};
    if (config_.given_track < 0) return music;
    const Music kept = music_of(given, config_);
    for (const auto view : {&Music::rolls, &Music::rhythm, &Music::chroma}) {
        torch::Tensor& tracks = music.*view;
        if (!tracks.defined()) continue;
        const auto sides =
            tracks.split_with_sizes({config_.given_track, tracks.size(2) - config_.given_track}, 2);
        tracks = torch::cat({sides[0], kept.*view, sides[1]}, 2);
    }
    return music;
}

torch::Tensor truncated_normal(const torch::Tensor& uniform) {
    return std::numbers::sqrt2 * ((2 * uniform - 1) * std::erf(std::numbers::sqrt2)).erfinv();
}

} // namespace rostrum::generators::musegan
