#include "music_transformer/learner.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace rostrum::generators::transformer {
namespace {

std::size_t count_tokens(std::span<const Example> examples) {
    return std::transform_reduce(examples.begin(), examples.end(), std::size_t{0}, std::plus{},
                                 [](const Example& example) { return example.targets.size(); });
}

Optimiser make_optimiser(const Network& network, const Recipe& recipe) {
    if (recipe.published_optimiser)
        return {network.parameters(), {.rate = recipe.rate, .beta2 = 0.997}};
    std::vector<torch::Tensor> hidden;
    for (const LayerParameters<torch::Tensor>& layer : network.tensors().layers) {
        hidden.insert(hidden.end(), {layer.project.weight, layer.merge.weight, layer.expand.weight,
                                     layer.contract.weight});
    }
    return {network.parameters(),
            {.rate = recipe.rate, .beta2 = 0.98, .weight_decay = recipe.weight_decay, .clip = 1},
            hidden};
}

double published_rate_scale(std::int64_t index) {
    constexpr double warm_up = 8000;
    const auto step = static_cast<double>(index + 1);
    return std::min(1.0, step / warm_up) / std::sqrt(std::max(step, warm_up));
}

/// An even spread of the examples, so that validating stays a small part of training.
std::vector<Example> thinned(std::span<const Example> examples) {
    constexpr std::size_t enough_tokens = 80'000;
    const std::size_t stride = (count_tokens(examples) / enough_tokens) + 1;
    std::vector<Example> some;
    for (std::size_t i = 0; i < examples.size(); i += stride) some.push_back(examples[i]);
    return some;
}

/// Cuts the examples into batches that give each thread a few.
std::vector<std::span<const Example>> in_batches(std::span<const Example> examples) {
    const std::size_t size = 8 * static_cast<std::size_t>(at::get_num_threads());
    std::vector<std::span<const Example>> batches;
    for (; !examples.empty(); examples = examples.subspan(batches.back().size()))
        batches.push_back(examples.first(std::min(size, examples.size())));
    return batches;
}

NllSum sum_nll(Scorer& scorer, std::span<const std::span<const Example>> held_out,
               const ForEachBatch& batches) {
    NllSum sum;
    batches(held_out.size(), [&](std::size_t index) {
        const std::size_t tokens = count_tokens(held_out[index]);
        sum.nats += scorer.nll(held_out[index]) * static_cast<double>(tokens);
        sum.tokens += tokens;
    });
    return sum;
}

} // namespace

Scorer::Scorer(const Network& network) : network_(&network), parameters_(network.parameters()) {}

std::span<Scorer::Worker>
Scorer::on_workers(std::span<const Example> examples,
                   const std::function<void(Worker&, std::size_t)>& work) {
    const std::size_t count = std::min<std::size_t>(at::get_num_threads(), examples.size());
    while (workers_.size() < count) workers_.push_back({.pass = Pass(network_->shape())});
    std::vector<std::vector<std::size_t>> shares(count);
    std::vector<std::size_t> loads(count);
    for (std::size_t index = 0; index < examples.size(); ++index) {
        const auto idlest = std::ranges::min_element(loads);
        *idlest += examples[index].targets.size();
        shares[idlest - loads.begin()].push_back(index);
    }
    in_parallel(count, [&](std::size_t number) {
        Worker& worker = workers_[number];
        worker.loss = 0;
        for (const torch::Tensor& gradient : worker.gradients) gradient.zero_();
        for (const std::size_t index : shares[number]) {
            check_interrupt();
            work(worker, index);
        }
    });
    return std::span(workers_).first(count);
}

double Scorer::nll(std::span<const Example> examples) {
    double loss = 0;
    if (use_kernels(parameters_.front())) {
        const Weights weights(network_->shape(), pointers_to(network_->shape(), parameters_),
                              false);
        const auto score = [&](Worker& worker, std::size_t index) {
            worker.loss += worker.pass.forward(weights, examples[index]);
        };
        for (const Worker& worker : on_workers(examples, score)) loss += worker.loss;
    } else {
        const torch::NoGradGuard no_gradients;
        for (const Example& example : examples)
            loss += network_->loss({&example, 1}).item<double>();
    }
    return loss / static_cast<double>(count_tokens(examples));
}

Scorer::LossGradients Scorer::gradients(std::span<const Example> examples, const Dropout& dropout,
                                        std::uint64_t seed) {
    const double share = 1 / static_cast<double>(count_tokens(examples));
    if (!use_kernels(parameters_.front())) {
        const torch::Tensor loss = network_->loss(examples, dropout) * share;
        return {loss.item<double>(), torch::autograd::grad({loss}, parameters_)};
    }
    const TransformerShape& shape = network_->shape();
    const Weights weights(shape, pointers_to(shape, parameters_), true);
    const auto workers = on_workers(examples, [&](Worker& worker, std::size_t index) {
        while (worker.gradients.size() < parameters_.size()) {
            worker.gradients.push_back(torch::zeros(parameters_[worker.gradients.size()].sizes()));
        }
        worker.loss +=
            worker.pass.forward(weights, examples[index], dropout, mix_seed(seed, index));
        worker.pass.backward(static_cast<float>(share), pointers_to(shape, worker.gradients));
    });
    LossGradients total{workers.front().loss * share, workers.front().gradients};
    for (const Worker& worker : workers.subspan(1)) {
        total.nll += worker.loss * share;
        at::_foreach_add_(total.gradients, worker.gradients);
    }
    return total;
}

Learner::Learner(const Network& network, const Recipe& recipe)
    : recipe_(&recipe), scorer_(network), optimiser_(make_optimiser(network, recipe)) {}

double Learner::update(std::span<const Example> batch, const Step& step) {
    const auto [nll, gradients] = scorer_.gradients(batch, recipe_->dropout, step.seed);
    const double scale = recipe_->published_optimiser ? published_rate_scale(step.index)
                                                      : warm_cosine(step.progress);
    return std::isfinite(nll) && optimiser_.apply(gradients, scale)
               ? nll
               : std::numeric_limits<double>::quiet_NaN();
}

std::vector<Example> draw_batch(const Dataset& dataset, const Recipe& recipe, std::uint64_t seed) {
    Random random(seed);
    std::vector<Example> batch;
    // Stopping a little short spares one thread a whole excerpt more than the others.
    for (std::size_t tokens = 0;
         tokens + (recipe.excerpt_tokens / 2) < recipe.batch_tokens || batch.empty();
         tokens += batch.back().targets.size()) {
        const Excerpt excerpt = dataset.draw(random, recipe.excerpt_tokens);
        const std::span all = excerpt.sequence.tokens;
        Cursor cursor = recipe.cursor(excerpt.sequence.setting);
        for (const Token token : all.first(excerpt.lead)) cursor.accept(token);
        batch.push_back(
            cursor.read(all.subspan(excerpt.lead), excerpt.first_position % recipe.window_tokens));
    }
    return batch;
}

std::vector<Example> held_out_examples(std::span<const Sequence> sequences, const Recipe& recipe) {
    std::vector<Example> examples;
    for (const Sequence& sequence : sequences) {
        check_interrupt();
        Cursor cursor = recipe.cursor(sequence.setting);
        for (std::span rest = sequence.tokens; !rest.empty();
             rest = rest.subspan(examples.back().targets.size())) {
            examples.push_back(
                cursor.read(rest.first(std::min(rest.size(), recipe.window_tokens)), 0));
        }
    }
    return examples;
}

Value train_transformer(const TrainJob& job, const NeuralParams& params, const Recipe& recipe,
                        const Dataset& dataset, Network& network) {
    Learner learner(network, recipe);
    Scorer scorer(network);
    const std::vector<Example> held_out = held_out_examples(dataset.held_out, recipe);
    const std::vector<Example> watched = thinned(held_out);

    Phase phase{.steps = recipe.steps,
                .optimisers = {&learner.optimiser()},
                .averaging = recipe.published_optimiser ? 0 : 0.995};
    phase.update = [&](const Step& step) {
        return learner.update(draw_batch(dataset, recipe, step.seed), step);
    };
    if (params.steps > 0) phase.validations = std::clamp(params.steps / 150, 2, phase.validations);
    if (held_out.empty()) return train_network(job, params, network, {phase});
    phase.validate = [&](const ForEachBatch& batches) {
        return sum_nll(scorer, in_batches(watched), batches).mean();
    };
    const auto all = in_batches(held_out);
    const auto score_all = [&](const ForEachBatch& batches) {
        return sum_nll(scorer, all, batches).figures();
    };
    return train_network(job, params, network, {phase},
                         {{.batches = all.size(), .run = score_all}});
}

} // namespace rostrum::generators::transformer
