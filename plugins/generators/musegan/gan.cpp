#include "musegan/gan.hpp"

#include <cmath>

namespace rostrum::generators::musegan {
namespace {

std::int64_t patch_size_in(View view, const Grid& grid) {
    return view == View::rolls ? grid.patch_size() : view == View::rhythm ? grid.rhythm_size() : 12;
}

} // namespace

Gan::Gan(const GanConfig& config)
    : config_(config), generator_(register_module("generator", Generator(config))) {
    const bool jams = config.variant == Variant::jamming;
    const int heard = jams ? 1 + config.tracks - config.written_tracks() : config.tracks;
    for (const CriticConfig& each : config.critics) {
        for (int track = 0; track < (jams ? config.written_tracks() : 1); ++track) {
            const Critic critic(each.layers, heard * patch_size_in(each.view, config.grid),
                                each.view == View::rolls && config.has_rhythm());
            view_critics_.push_back(
                {register_module("critic" + std::to_string(view_critics_.size()), critic),
                 each.view, each.weight, track});
        }
    }
}

std::vector<torch::Tensor> Gan::critic_parameters() const {
    std::vector<torch::Tensor> all;
    for (const ViewCritic& entry : view_critics_)
        std::ranges::copy(entry.critic->parameters(), std::back_inserter(all));
    return all;
}

torch::Tensor Gan::seen_by(const ViewCritic& entry, const Music& phrases) const {
    const torch::Tensor& all = phrases.in(entry.view);
    if (config_.variant != Variant::jamming) return all;
    const int track = entry.written_track;
    if (config_.given_track < 0) return all.narrow(2, track, 1);
    return torch::cat({all.narrow(2, config_.given_track, 1),
                       all.narrow(2, track < config_.given_track ? track : track + 1, 1)},
                      2);
}

Music Gan::imitate(const Music& real, bool rounds_pitches) {
    const torch::Tensor uniform =
        torch::rand({real.rolls.size(0), config_.latent_streams(), 2, config_.latent_width()},
                    real.rolls.options());
    const auto given = [&](const torch::Tensor& view) {
        return view.narrow(2, config_.given_track, 1);
    };
    return generator_(truncated_normal(uniform),
                      config_.given_track < 0 ? Music() : real.with(given), rounds_pitches);
}

std::vector<torch::Tensor> Gan::generator_gradients(const Music& fake) const {
    std::vector<torch::Tensor> views;
    std::vector<torch::Tensor> slopes;
    for (const ViewCritic& entry : view_critics_) {
        views.push_back(seen_by(entry, fake));
        slopes.push_back(entry.critic->view_gradient(views.back().detach(), -entry.weight));
    }
    return torch::autograd::grad(views, generator_->parameters(), slopes);
}

CriticLoss Gan::critic_loss(const Music& real, const Music& fake) const {
    const torch::Tensor real_share = torch::rand({real.rolls.size(0)}, real.rolls.options());
    CriticLoss total{real_share.new_zeros({}), real_share.new_zeros({}), {}};
    for (const ViewCritic& entry : view_critics_) {
        const CriticLoss own =
            entry.critic->loss(seen_by(entry, real), seen_by(entry, fake).detach(), real_share);
        total.distance += own.distance;
        total.penalty += own.penalty;
        std::ranges::copy(own.gradients, std::back_inserter(total.gradients));
    }
    return total;
}

GanTrainer::GanTrainer(Gan& gan, const Recipe& recipe)
    : gan_(&gan), critic_updates_(recipe.critic_updates),
      generator_(gan.generator()->parameters(),
                 {.rate = recipe.generator_rate, .beta1 = 0.5, .beta2 = 0.9}),
      critics_(gan.critic_parameters(), {.rate = recipe.critic_rate, .beta1 = 0.5, .beta2 = 0.9}) {}

double GanTrainer::train_step(const std::function<Music()>& draw, double progress) {
    // The rate falls to nothing over the second half, which lets the game settle.
    const double rate_scale = std::min(1.0, 2 * (1 - progress));
    // Soft pitches learn faster at first, but their faint ones pass for notes that are never
    // played.
    const bool rounds_pitches = progress > 0.3;
    Music fake;
    double distance = 0;
    for (int left = critic_updates_; left > 0; --left) {
        const Music real = draw();
        {
            // The generator learns from the last batch that it wrote for the critics.
            const torch::AutoGradMode records(left == 1);
            fake = gan_->imitate(real, rounds_pitches);
        }
        const CriticLoss loss = gan_->critic_loss(real, fake);
        distance = loss.distance.item<double>();
        if (!critics_.apply(loss.gradients, rate_scale)) return NAN;
    }
    return generator_.apply(gan_->generator_gradients(fake), rate_scale) ? distance : NAN;
}

} // namespace rostrum::generators::musegan
