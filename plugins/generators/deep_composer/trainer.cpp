#include "deep_composer/trainer.hpp"

#include "deep_composer/hash_loss.hpp"

namespace rostrum::generators::composer {
namespace {

constexpr int usual_batch = 192;
constexpr int widest_move = 3;

TrainingPairs pairs_for(const Database& database, Section section) {
    const unsigned group = 1U << section;
    TrainingPairs data;
    std::ranges::copy_if(database.pairs(), std::back_inserter(data.pairs),
                         [&](const Pair& pair) { return (pair.groups & group) != 0; });
    for (SegmentId id = 0; id < database.entries().size(); ++id) {
        if ((database.entries()[id].groups & group) == 0) data.outsiders.push_back(id);
    }
    // Without overlap no pair lies within a final section of one segment, so those that enter it
    // serve.
    if (data.pairs.empty()) {
        std::ranges::copy_if(database.pairs(), std::back_inserter(data.pairs),
                             [&](const Pair& pair) { return pair.section == section; });
    }
    return data.pairs.empty() ? TrainingPairs{database.pairs(), {}} : data;
}

} // namespace

Trainer::Trainer(const HashComposer& settings, const Database& database, HashNetworks& networks)
    : learning_(settings), batch_(settings.batch > 0 ? *settings.batch : usual_batch),
      database_(&database), networks_(&networks) {}

torch::Tensor Trainer::prediction_loss(const TrainingPairs& data, const Step& step) const {
    const auto [firsts, seconds] = draw(data, step);
    return networks_->encoder(0, forward)->prediction_loss(firsts, seconds) +
           networks_->encoder(0, backward)->prediction_loss(seconds, firsts);
}

torch::Tensor Trainer::hash_loss(int network, const TrainingPairs& data, const Step& step) const {
    const auto [firsts, seconds] = draw(data, step);
    const std::int64_t observed = firsts.size(0);
    const torch::Tensor positive = torch::constant_pad_nd(
        composable_pairs(firsts, seconds.narrow(0, 0, observed), learning_.similarity),
        {0, seconds.size(0) - observed});
    const auto loss = learning_.loss == "squared" ? squared_hash_loss : softmax_hash_loss;
    return loss(networks_->encoder(network, forward)->scores(firsts),
                networks_->encoder(network, backward)->scores(seconds), positive);
}

std::pair<torch::Tensor, torch::Tensor> Trainer::draw(const TrainingPairs& data,
                                                      const Step& step) const {
    Random random(step.seed);
    std::vector<Segment> firsts;
    std::vector<Segment> seconds;
    const auto moved = [&](SegmentId id, int degrees) {
        return moved_along_scale(database_->segment(id), degrees);
    };
    const auto any_move = [&] {
        return random.uniform() < learning_.augmentation ? random.between(-widest_move, widest_move)
                                                         : 0;
    };
    for (const std::size_t index : step.batch(batch_, data.pairs.size())) {
        const int degrees = any_move();
        firsts.push_back(moved(data.pairs[index].first, degrees));
        seconds.push_back(moved(data.pairs[index].second, degrees));
    }
    for (std::size_t count = 0; count < batch_ / 3 && !data.outsiders.empty(); ++count) {
        const int degrees = any_move();
        seconds.push_back(moved(data.outsiders[random.below(data.outsiders.size())], degrees));
    }
    const int steps = networks_->shape().steps;
    return {features_of(firsts, forward, steps).to(networks_->device()),
            features_of(seconds, backward, steps).to(networks_->device())};
}

Value train_networks(const TrainJob& job, const HashComposer& settings, const Database& train,
                     std::span<const Database> valid, HashNetworks& networks) {
    const Trainer trainer(settings, train, networks);
    const TrainingPairs everything{train.pairs(), {}};
    std::vector<TrainingPairs> section_data;
    section_data.reserve(sections.size());
    for (const Section section : sections) section_data.push_back(pairs_for(train, section));
    Optimiser optimiser(networks.parameters(),
                        {.rate = settings.rate_for(job, 1e-2), .weight_decay = 0.15});
    using Validate = decltype(Phase::validate);
    const auto held_out_auc = [&](int count, const ForEachBatch& batches) {
        double sum = 0;
        double pairs = 0;
        batches(valid.size(), [&](std::size_t index) {
            const auto weight = static_cast<double>(valid[index].pairs().size());
            sum += weight * successor_auc(valid[index], networks.encode(valid[index], count));
            pairs += weight;
        });
        return sum / pairs;
    };
    const auto held_out_error = [&](int count) -> Validate {
        if (valid.empty()) return {};
        return [&, count](const ForEachBatch& batches) { return 1 - held_out_auc(count, batches); };
    };

    const auto predict = [&](const Step& step) {
        return optimiser.minimise(trainer.prediction_loss(everything, step),
                                  0.4 * warm_cosine(step.progress, 0.2));
    };
    const auto hash = [&](const Step& step) {
        return optimiser.minimise(trainer.hash_loss(0, everything, step),
                                  warm_cosine(step.progress));
    };
    const auto specialise = [&](Step step) {
        if (step.index == 0) networks.spread();
        const auto network = static_cast<int>(step.index % section_count);
        step.index /= section_count;
        return optimiser.minimise(trainer.hash_loss(network, section_data[network], step),
                                  0.1 * warm_cosine(step.progress, 0.2));
    };
    const auto phase = [&](const char* name, std::int64_t steps,
                           const std::function<double(const Step&)>& update,
                           const Validate& validate, int validations) {
        return Phase{.name = name,
                     .steps = steps,
                     .optimisers = {&optimiser},
                     .update = update,
                     .validate = validate,
                     .validations = validations,
                     .patience = 0};
    };
    std::vector<Phase> phases;
    if (!job.has_base()) phases.push_back(phase("prediction", 100, predict, {}, 1));
    phases.push_back(phase("hashing", 5000, hash, held_out_error(1), 10));
    if (networks.shape().networks > 1)
        phases.push_back(phase("sections", 400, specialise, held_out_error(section_count), 1));
    if (valid.empty()) return train_network(job, settings, networks, phases);
    const int count = networks.shape().networks;
    const auto score_all = [&](const ForEachBatch& batches) {
        return Value::object({{"successor_auc", held_out_auc(count, batches)}});
    };
    return train_network(job, settings, networks, phases,
                         {{.batches = valid.size() * count, .run = score_all}});
}

} // namespace rostrum::generators::composer
