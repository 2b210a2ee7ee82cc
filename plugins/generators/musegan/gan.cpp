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
            const Critic critic(each.layers, heard * patch_size_in(each.view, config.grid));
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

Music Gan::imitate(const torch::Tensor& real, bool rounds_pitches) {
    const torch::Tensor uniform = torch::rand(
        {real.size(0), config_.latent_streams(), 2, config_.latent_width()}, real.device());
    return generator_(truncated_normal(uniform).to(real.scalar_type()),
                      config_.given_track < 0 ? torch::Tensor()
                                              : real.narrow(2, config_.given_track, 1),
                      rounds_pitches);
}

torch::Tensor Gan::score(const Music& phrases) const {
    std::vector<torch::Tensor> scores;
    scores.reserve(view_critics_.size());
    for (const ViewCritic& entry : view_critics_)
        scores.push_back(entry.weight * entry.critic->forward(seen_by(entry, phrases)).mean());
    return torch::stack(scores).sum();
}

CriticLoss Gan::critic_loss(const Music& real, const Music& fake) const {
    const torch::Tensor real_share = torch::rand({real.rolls.size(0)}, real.rolls.device());
    CriticLoss total;
    for (const ViewCritic& entry : view_critics_) {
        const CriticLoss own =
            entry.critic->loss(seen_by(entry, real), seen_by(entry, fake).detach(), real_share);
        total = total.distance.defined()
                    ? CriticLoss{total.distance + own.distance, total.penalty + own.penalty}
                    : own;
    }
    return total;
}

GanTrainer::GanTrainer(Gan& gan)
    : gan_(&gan), generator_(gan.generator()->parameters(),
                             {.rate = gan.config().generator_rate, .beta1 = 0.5, .beta2 = 0.9}),
      critics_(gan.critic_parameters(),
               {.rate = gan.config().critic_rate, .beta1 = 0.5, .beta2 = 0.9}) {}

double GanTrainer::train_step(const std::function<torch::Tensor()>& draw, double progress) {
    constexpr double penalty_weight = 10;
    // The rate falls to nothing over the second half, which lets the game settle.
    const double rate_scale = std::min(1.0, 2 * (1 - progress));
    // Soft pitches learn faster at first, but their faint ones pass for notes that are never
    // played.
    const bool rounds_pitches = gan_->config().has_rhythm() && progress > 0.3;
    Music fake;
    double distance = 0;
    for (int left = gan_->config().critic_updates; left > 0; --left) {
        const torch::Tensor real = draw();
        {
            // The generator learns from the last batch that it wrote for the critics.
            const torch::AutoGradMode records(left == 1);
            fake = gan_->imitate(real, rounds_pitches);
        }
        const CriticLoss loss = gan_->critic_loss(music_of(real, gan_->config()), fake);
        distance = loss.distance.item<double>();
        if (std::isnan(
                critics_.minimise(penalty_weight * loss.penalty - loss.distance, rate_scale)))
            return NAN;
    }
    return std::isnan(generator_.minimise(-gan_->score(fake), rate_scale)) ? NAN : distance;
}

} // namespace rostrum::generators::musegan
