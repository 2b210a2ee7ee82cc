#include "musegan/config.hpp"

namespace rostrum::generators::musegan {

GanConfig small_config(Variant variant, int tracks) {
    // One generator that writes every track needs more room than one of several.
    const std::vector<Layer> joint{{256, 1}, {192, 4}, {96, 4}, {48, octaves}};
    const std::vector<Layer> single{{128, 1}, {96, 4}, {48, 4}, {16, octaves}};
    const std::vector<Layer> joint_rhythm{{256, 1}, {128, 4}, {64, 4}};
    const std::vector<Layer> single_rhythm{{128, 1}, {64, 4}, {32, 4}};
    return {.variant = variant,
            .tracks = tracks,
            .grid = {.steps_per_bar = 48, .patch_steps = 3},
            .temporal_channels = 64,
            .generator = variant == Variant::composer ? joint : single,
            .rhythm_generator = variant == Variant::composer ? joint_rhythm : single_rhythm,
            .encoder_channels = 48,
            .critics = {{View::rolls,
                         1,
                         {{32, 1}, {96, octaves}, {128, 4}, {128, 4}, {128, phrase_bars}}},
                        {View::rhythm, 1, {{64, 1}, {128, 4}, {128, 4}, {128, phrase_bars}}},
                        {View::chroma, 0.5, {{64, 1}, {128, 4}, {128, phrase_bars}}}},
            .batch = 32,
            .critic_updates = 2,
            .generator_rate = 2e-3,
            .critic_rate = 1e-3,
            .steps = 6000};
}

GanConfig paper_config(Variant variant, int tracks) {
    // A bar comes down to five rows, so a kernel of ten rows reads two bars.
    const std::vector<Layer> critic{{128, 1},         {128, octaves},  {128, 2},
                                    {128, 2},         {256, 4, 2, 24}, {512, 3, 2, 11},
                                    {512, 10, 5, 20}, {128, 3},        {1024, 1}};
    return {
        .variant = variant,
        .tracks = tracks,
        .grid = {.steps_per_bar = 96, .patch_steps = 1},
        .temporal_channels = 1024,
        .temporal_overlap = true,
        .generator = {{512, 2}, {512, 2}, {256, 2}, {256, 2}, {128, 2}, {128, 3}, {64, octaves}},
        .encoder_channels = 16,
        .critics = {{.layers = critic}},
        .batch = 64,
        .critic_updates = 5,
        .generator_rate = 2e-4,
        .critic_rate = 2e-4,
        .steps = 50'000};
}

} // namespace rostrum::generators::musegan
