#include "musegan/config.hpp"

#include <algorithm>

namespace rostrum::generators::musegan {
namespace {

void lay_out_own(GanConfig& config, bool has_compass) {
    // One generator that writes every track needs more room than one of several.
    const bool is_joint = config.variant == Variant::composer;
    config.grid = {.steps_per_bar = 48, .patch_steps = 3};
    config.temporal_channels = 64;
    config.encoder_channels = 48;
    config.generator = is_joint ? std::vector<Layer>{{256, 1}, {192, 4}, {96, 4}, {48, octaves}}
                                : std::vector<Layer>{{128, 1}, {96, 4}, {48, 4}, {16, octaves}};
    config.rhythm_generator = is_joint ? std::vector<Layer>{{256, 1}, {128, 4}, {64, 4}}
                                       : std::vector<Layer>{{128, 1}, {64, 4}, {32, 4}};
    config.critics = {
        {View::rolls, 1, {{32, 1}, {96, octaves}, {128, 4}, {128, 4}, {128, phrase_bars}}},
        {View::rhythm, 1, {{64, 1}, {128, 4}, {128, 4}, {128, phrase_bars}}},
        {View::chroma, 0.5, {{64, 1}, {128, 4}, {128, phrase_bars}}}};
    if (!has_compass) return;
    config.compass_generator = {{is_joint ? 256 : 64, 1}};
    config.critics.push_back({View::compass, 1, {{64, 1}, {128, octaves}}});
}

void lay_out_published(GanConfig& config) {
    config.grid = {.steps_per_bar = 96, .patch_steps = 1};
    config.temporal_channels = 1024;
    config.temporal_overlap = true;
    config.encoder_channels = 16;
    config.generator = {{512, 2}, {512, 2}, {256, 2}, {256, 2}, {128, 2}, {128, 3}, {64, octaves}};
    // A bar comes down to five rows, so a kernel of ten rows reads two bars.
    config.critics = {{.layers = {{128, 1},
                                  {128, octaves},
                                  {128, 2},
                                  {128, 2},
                                  {256, 4, 2, 24},
                                  {512, 3, 2, 11},
                                  {512, 10, 5, 20},
                                  {128, 3},
                                  {1024, 1}}}};
}

} // namespace

void Shape::check() const {
    if (given_track >= tracks || (given_track >= 0 && tracks < 2))
        throw Error("given_track must be one of two or more tracks");
    if (published && has_compass) throw Error("the published design has no compass");
}

GanConfig::GanConfig(const Shape& shape)
    : variant(shape.model == "jamming"    ? Variant::jamming
              : shape.model == "composer" ? Variant::composer
                                          : Variant::hybrid),
      tracks(shape.tracks), given_track(shape.given_track) {
    if (shape.published) {
        lay_out_published(*this);
    } else {
        lay_out_own(*this, shape.has_compass);
    }
    const auto scaled = [&](std::int64_t channels) {
        constexpr std::int64_t fewest = 16;
        return std::max(fewest, channels * shape.width / (shape.published ? 512 : 128));
    };
    const auto scale = [&](std::vector<Layer>& layers) {
        for (Layer& layer : layers) layer.channels = scaled(layer.channels);
    };
    temporal_channels = scaled(temporal_channels);
    encoder_channels = scaled(encoder_channels);
    for (auto* layers : {&generator, &rhythm_generator, &compass_generator}) scale(*layers);
    for (CriticConfig& critic : critics) scale(critic.layers);
}

} // namespace rostrum::generators::musegan
