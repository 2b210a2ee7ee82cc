#include "music_vae/objective.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace rostrum::generators {
namespace {

/// The most tokens in one pass on the CPU. A larger batch is summed from several, so that the
/// paper's 512 windows fit in memory.
constexpr std::size_t tokens_in_a_pass = 8192;
constexpr std::size_t tokens_in_a_check = 8 * tokens_in_a_pass;
constexpr std::size_t tokens_in_the_figures = 32 * tokens_in_a_pass;
constexpr std::size_t tokens_for_the_prior = 64 * tokens_in_a_pass;

/// Cuts the windows into runs of about `tokens` tokens.
std::vector<std::span<const Tokens>> in_batches(std::span<const Tokens> windows,
                                                std::size_t tokens) {
    std::vector<std::span<const Tokens>> batches;
    for (; !windows.empty(); windows = windows.subspan(batches.back().size())) {
        batches.push_back(windows.first(
            std::clamp<std::size_t>(tokens / windows.front().size(), 1, windows.size())));
    }
    return batches;
}

std::vector<std::span<const Tokens>> in_passes(const Vae& network,
                                               std::span<const Tokens> windows) {
    return in_batches(windows, network->device().is_cpu() ? tokens_in_a_pass : rows_on_a_gpu);
}

/// The share of steps at which each window agrees with the one `offset` further on in the other
/// list.
double agreement(std::span<const Tokens> windows, std::span<const Tokens> others,
                 std::size_t offset) {
    double same = 0;
    for (std::size_t i = 0; i < windows.size(); ++i) {
        same = std::transform_reduce(windows[i].begin(), windows[i].end(),
                                     others[(i + offset) % others.size()].begin(), same,
                                     std::plus{}, std::equal_to{});
    }
    return same / static_cast<double>(windows.size() * windows.front().size());
}

/// The windows come shuffled, so that a window's neighbour is nearly always of another piece.
Value held_out_figures(const TrainJob& job, const Vae& network, std::span<const Tokens> held_out,
                       const ForEachBatch& batches) {
    double nll = 0;
    double kl = 0;
    double right = 0;
    std::vector<Tokens> windows;
    std::vector<Tokens> sampled;
    Random random(job.seed());
    const Batching batching{.threads = job.host().threads(),
                            .poll = [](double) { check_interrupt(); }};
    // Sampling needs several passes' windows at once to keep the threads busy.
    const auto groups = in_batches(held_out, 4 * tokens_in_a_pass);
    batches(groups.size(), [&](std::size_t group) {
        std::vector<torch::Tensor> latents;
        for (const std::span<const Tokens> some : in_passes(network, groups[group])) {
            const VaePass pass(network, some);
            nll += pass.nll.item<double>();
            kl += pass.kl.sum().item<double>();
            Tokens targets;
            for (const Tokens& window : some)
                targets.insert(targets.end(), window.begin(), window.end());
            right += pass.logits.argmax(1).cpu().eq(torch::tensor(targets)).sum().item<double>();
            latents.push_back(pass.latents);
        }
        std::vector<std::uint64_t> seeds(groups[group].size());
        std::ranges::generate(seeds, [&] { return random.next(); });
        std::ranges::move(network->write(torch::cat(latents), seeds, {}, batching),
                          std::back_inserter(sampled));
        std::ranges::copy(groups[group], std::back_inserter(windows));
    });

    const auto count = static_cast<double>(windows.size());
    const double tokens = count * static_cast<double>(windows.front().size());
    return Value::object({{"valid_nll", (nll + kl) / tokens},
                          {"reconstruction_nll", nll / tokens},
                          {"kl_bits", kl / count / std::numbers::ln2},
                          {"teacher_forced_accuracy", right / tokens},
                          {"sampled_accuracy", agreement(windows, sampled, 0)},
                          {"other_latent_accuracy",
                           windows.size() > 1 ? Value(agreement(windows, sampled, 1)) : Value()}});
}

void fit_prior(Vae& network, std::span<const Tokens> windows, const ForEachBatch& batches) {
    std::vector<torch::Tensor> means;
    std::vector<torch::Tensor> deviations;
    const auto passes = in_passes(network, windows);
    batches(passes.size(), [&](std::size_t pass) {
        const Posterior posterior = network->encode(passes[pass]);
        means.push_back(posterior.mean);
        deviations.push_back(posterior.deviation);
    });
    network->fit_prior({torch::cat(means), torch::cat(deviations)});
}

} // namespace

VaePass::VaePass(const Vae& network, std::span<const Tokens> windows,
                 const VaeImpl::Shared& layouts) {
    const Posterior posterior = network->encode(windows, layouts);
    latents = posterior.mean + (posterior.deviation * torch::randn_like(posterior.mean));
    kl = posterior.kl();
    const VaeImpl::Decoded decoded = network->decode(latents, windows, layouts);
    logits = decoded.logits;
    nll = decoded.nll;
}

torch::Tensor VaePass::loss(double beta, double free_bits) const {
    return (nll / kl.size(0)) + (beta * (kl - (free_bits * std::numbers::ln2)).relu().mean());
}

double update_vae(const Vae& network, Optimiser& optimiser, const VaeRecipe& recipe,
                  std::span<const Tokens> windows, const Step& step) {
    const auto index = static_cast<double>(step.index);
    const double beta =
        recipe.beta * (recipe.published_schedule ? 1 - std::pow(recipe.beta_rate, index + 1)
                                                 : std::min(5 * step.progress, 1.0));
    const double rate_scale = recipe.published_schedule
                                  ? std::lerp(0.01, 1.0, std::pow(0.9999, index))
                                  : warm_cosine(step.progress);

    const VaeImpl::Shared layouts = make_layouts();
    std::vector<torch::Tensor> losses;
    std::vector<torch::Tensor> gradients;
    for (const std::span<const Tokens> some : in_passes(network, windows)) {
        std::optional<Autocast> mixed(network->device());
        const torch::Tensor part = VaePass(network, some, layouts).loss(beta, recipe.free_bits) *
                                   std::ssize(some) / std::ssize(windows);
        mixed.reset();
        const auto more = torch::autograd::grad({part}, network->parameters());
        gradients = gradients.empty() ? more : at::_foreach_add(gradients, more);
        losses.push_back(part.detach());
    }
    const auto loss = torch::stack(losses).sum().item<double>();
    return std::isfinite(loss) && optimiser.apply(gradients, rate_scale)
               ? loss
               : std::numeric_limits<double>::quiet_NaN();
}

Value train_vae(const TrainJob& job, const NeuralParams& params, const VaeRecipe& recipe,
                Vae& network, const WindowData& data) {
    const auto draw = [&](const Step& step) {
        const std::size_t windows = data.train.size();
        return data.train.at(step.batch(std::min(recipe.batch, windows), windows));
    };
    network->start_from(draw({}));
    Optimiser optimiser(network->parameters(), recipe.adam,
                        recipe.published_schedule ? std::vector<torch::Tensor>{}
                                                  : network->matrices());
    Phase phase{.steps = recipe.steps,
                .optimisers = {&optimiser},
                .averaging = recipe.published_schedule ? 0 : 0.99};
    phase.update = [&](const Step& step) {
        return update_vae(network, optimiser, recipe, draw(step), step);
    };
    const std::vector<Tokens> checked = data.valid.sample(tokens_in_a_check);
    const std::vector<Tokens> scored = data.valid.sample(tokens_in_the_figures);
    const std::vector<Tokens> encoded =
        data.train.sample(network->shape().shortcuts ? tokens_for_the_prior : 0);
    std::vector<FinalPass> final_passes;
    if (!encoded.empty()) {
        const auto fit = [&](const ForEachBatch& batches) {
            fit_prior(network, encoded, batches);
            return Value::object();
        };
        final_passes.push_back({"the prior", in_passes(network, encoded).size(), fit});
    }
    if (!scored.empty()) {
        phase.validate = [&, passes = in_passes(network, checked)](const ForEachBatch& batches) {
            double total = 0;
            double windows = 0;
            batches(passes.size(), [&](std::size_t pass) {
                const auto size = static_cast<double>(passes[pass].size());
                total += size * VaePass(network, passes[pass])
                                    .loss(recipe.beta, recipe.free_bits)
                                    .item<double>();
                windows += size;
            });
            return total / windows;
        };
        // Each window is decoded twice: once given the true tokens, and once by sampling.
        final_passes.push_back({.batches = 2 * in_passes(network, scored).size(),
                                .run = [&](const ForEachBatch& batches) {
                                    return held_out_figures(job, network, scored, batches);
                                }});
    }
    return train_network(job, params, *network, {phase}, final_passes);
}

std::function<Likelihood(const Piece&)> vae_scorer(const Vae& network) {
    // Each draw comes with its opposite, which cancels most of the chance in their mean.
    const torch::Tensor half =
        torch::randn({2, network->shape().latent}, at::detail::createCPUGenerator(0));
    const torch::Tensor noise = torch::cat({half, -half}).to(network->device());
    return [=, prior = network->prior(), layouts = make_layouts()](const Piece& piece) {
        const torch::NoGradGuard no_gradients;
        const OneThread alone;
        const std::vector<Tokens> windows = consecutive_windows(piece, network->shape());
        double nats = 0;
        for (const std::span<const Tokens> some : in_passes(network, windows)) {
            const Posterior posterior = network->encode(some, layouts);
            nats += prior.kl(posterior).sum().item<double>();
            for (const torch::Tensor& draw : noise.unbind()) {
                const torch::Tensor latents = posterior.mean + (posterior.deviation * draw);
                nats += network->decode(latents, some, layouts).nll.item<double>() /
                        static_cast<double>(noise.size(0));
            }
        }
        return Likelihood{nats, windows.size() * network->shape().steps()};
    };
}

} // namespace rostrum::generators
