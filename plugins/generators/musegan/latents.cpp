#include "musegan/latents.hpp"

#include "musegan/generator.hpp"

namespace rostrum::generators::musegan {
namespace {

/// `truncated_normal` within 1e-5, from a table: the inverse error function would take a third of
/// a phrase's time.
float quantile(double uniform) {
    constexpr int intervals = 4096;
    static const std::vector<float> table = [] {
        const torch::Tensor all = truncated_normal(torch::linspace(0, 1, intervals + 1));
        return std::vector(all.data_ptr<float>(), all.data_ptr<float>() + all.numel());
    }();
    const auto below = static_cast<int>(uniform * intervals);
    return table[below] +
           static_cast<float>(uniform * intervals - below) * (table[below + 1] - table[below]);
}

} // namespace

void add_latents(const GanConfig& config, const MuseGan::Sampling& sampling, std::uint64_t seed,
                 std::size_t index, std::int64_t phrases, std::vector<float>& latents) {
    const std::size_t width = config.latent_width();
    const std::size_t phrase_size = 2 * width * config.latent_streams();
    latents.resize(latents.size() + phrases * phrase_size);
    const std::span own = std::span(latents).last(phrases * phrase_size);
    const auto add_draw = [&](std::size_t draw, float weight) {
        Random random(mix_seed(seed, draw));
        for (float& number : own) number += weight * quantile(random.uniform());
    };
    if (sampling.interpolates()) {
        const std::size_t side = sampling.side();
        const float across = static_cast<float>(index % side) / static_cast<float>(side - 1);
        const std::size_t row = index / side % side;
        const float down = static_cast<float>(row) / static_cast<float>(side - 1);
        for (std::size_t corner = index / (side * side) * 3;
             const float weight : {1 - across - down, across, down})
            add_draw(corner++, weight);
    } else {
        add_draw(index, 1);
    }
    for (std::size_t first = phrase_size; first < own.size(); first += 2 * width)
        std::copy_n(&own[first % phrase_size], width, &own[first]);
}

} // namespace rostrum::generators::musegan
