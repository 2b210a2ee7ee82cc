#include "musegan/gan.hpp"

#include <cmath>

namespace rostrum::generators::musegan {

Gan::Gan(const Shape& shape)
    : shape_(shape), generator_(register_module("generator", Generator(shape))) {
    const bool jams = shape.variant == Variant::jamming;
    const int heard = jams ? 1 + shape.tracks - shape.written_tracks() : shape.tracks;
    for (int index = 0; index < (jams ? shape.written_tracks() : 1); ++index) {
        critics_.emplace_back(
            register_module("critic" + std::to_string(index), Critic(shape, heard)));
    }
}

std::vector<torch::Tensor> Gan::critic_parameters() const {
    std::vector<torch::Tensor> all;
    for (const Critic& critic : critics_)
        std::ranges::copy(critic->parameters(), std::back_inserter(all));
    return all;
}

torch::Tensor Gan::view_of(const torch::Tensor& rolls, std::size_t critic) const {
    if (shape_.variant != Variant::jamming) return rolls;
    const auto track = static_cast<std::int64_t>(critic);
    if (shape_.given_track < 0) return rolls.narrow(2, track, 1);
    return torch::cat({rolls.narrow(2, shape_.given_track, 1),
                       rolls.narrow(2, track < shape_.given_track ? track : track + 1, 1)},
                      2);
}

torch::Tensor Gan::imitate(const torch::Tensor& real) {
    const torch::Tensor uniform = torch::rand(
        {real.size(0), shape_.latent_streams(), 2, shape_.latent_width()}, real.device());
    return generator_(truncated_normal(uniform).to(real.scalar_type()),
                      shape_.given_track < 0 ? torch::Tensor()
                                             : real.narrow(2, shape_.given_track, 1));
}

torch::Tensor Gan::score(const torch::Tensor& rolls) const {
    std::vector<torch::Tensor> scores;
    scores.reserve(critics_.size());
    for (const Critic& critic : critics_)
        scores.push_back(critic->forward(view_of(rolls, scores.size())).mean());
    return torch::stack(scores).sum();
}

CriticLoss Gan::critic_loss(const torch::Tensor& real, const torch::Tensor& fake) const {
    const torch::Tensor real_share = torch::rand({real.size(0)}, real.device());
    CriticLoss total = critics_[0]->loss(view_of(real, 0), view_of(fake, 0), real_share);
    for (std::size_t critic = 1; critic < critics_.size(); ++critic) {
        const CriticLoss own =
            critics_[critic]->loss(view_of(real, critic), view_of(fake, critic), real_share);
        total = {total.distance + own.distance, total.penalty + own.penalty};
    }
    return total;
}

Contest::Contest(Gan& gan)
    : gan_(&gan), generator_(gan.generator()->parameters(),
                             {.rate = gan.shape().generator_rate, .beta1 = 0.5, .beta2 = 0.9}),
      critics_(gan.critic_parameters(),
               {.rate = gan.shape().critic_rate, .beta1 = 0.5, .beta2 = 0.9}) {}

double Contest::play_round(const std::function<torch::Tensor()>& draw, double rate_scale) {
    constexpr double penalty_weight = 10;
    torch::Tensor fake;
    double distance = 0;
    for (int left = gan_->shape().critic_updates; left > 0; --left) {
        const torch::Tensor real = draw();
        {
            // The generator learns from the last batch that it wrote for the critics.
            const torch::AutoGradMode records(left == 1);
            fake = gan_->imitate(real);
        }
        const CriticLoss loss = gan_->critic_loss(real, fake.detach());
        distance = loss.distance.item<double>();
        if (std::isnan(
                critics_.minimise(penalty_weight * loss.penalty - loss.distance, rate_scale)))
            return NAN;
    }
    return std::isnan(generator_.minimise(-gan_->score(fake), rate_scale)) ? NAN : distance;
}

} // namespace rostrum::generators::musegan
