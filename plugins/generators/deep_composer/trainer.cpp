#include "deep_composer/trainer.hpp"

#include "common/neural/training.hpp"
#include "deep_composer/hash_loss.hpp"

namespace rostrum::generators::composer {
namespace {

constexpr std::size_t batch_pairs = 192;
constexpr std::size_t batch_outsiders = 64;
constexpr int widest_move = 3;

/// What one network learns from: its observed pairs, and the segments that must not follow them.
struct Lesson {
    std::vector<Pair> pairs;
    std::vector<SegmentId> outsiders;
};

Lesson lesson_for(const Database& database, Section section) {
    const unsigned group = 1U << section;
    Lesson lesson;
    std::ranges::copy_if(database.pairs(), std::back_inserter(lesson.pairs),
                         [&](const Pair& pair) { return (pair.groups & group) != 0; });
    for (SegmentId id = 0; id < database.entries().size(); ++id) {
        if ((database.entries()[id].groups & group) == 0) lesson.outsiders.push_back(id);
    }
    // Without overlap no pair lies within a final section of one segment, so those that enter it
    // serve.
    if (lesson.pairs.empty()) {
        std::ranges::copy_if(database.pairs(), std::back_inserter(lesson.pairs),
                             [&](const Pair& pair) { return pair.section == section; });
    }
    return lesson.pairs.empty() ? Lesson{database.pairs(), {}} : lesson;
}

class Trainer {
public:
    Trainer(Learning learning, const Database& database, HashNetworks& networks)
        : learning_(std::move(learning)), database_(&database), networks_(&networks) {}

    torch::Tensor prediction_loss(const Lesson& lesson, const Step& step) const {
        const auto [firsts, seconds] = draw(lesson, step);
        return networks_->encoder(0, forward)->prediction_loss(firsts, seconds) +
               networks_->encoder(0, backward)->prediction_loss(seconds, firsts);
    }

    torch::Tensor hash_loss(int network, const Lesson& lesson, const Step& step) const {
        const auto [firsts, seconds] = draw(lesson, step);
        const std::int64_t observed = firsts.size(0);
        const torch::Tensor positive = torch::constant_pad_nd(
            composable_pairs(firsts, seconds.narrow(0, 0, observed), learning_.similarity),
            {0, seconds.size(0) - observed});
        const auto loss = learning_.loss == "squared" ? squared_hash_loss : softmax_hash_loss;
        return loss(networks_->encoder(network, forward)->scores(firsts),
                    networks_->encoder(network, backward)->scores(seconds), positive);
    }

private:
    /// The features of some observed pairs. Any outsiders come after their second segments.
    [[nodiscard]] std::pair<torch::Tensor, torch::Tensor> draw(const Lesson& lesson,
                                                               const Step& step) const {
        Random random(step.seed);
        std::vector<Segment> firsts;
        std::vector<Segment> seconds;
        const auto moved = [&](SegmentId id, int degrees) {
            return moved_along_scale(database_->entries()[id].segment, degrees);
        };
        const auto any_move = [&] {
            return random.uniform() < learning_.augmentation
                       ? random.between(-widest_move, widest_move)
                       : 0;
        };
        for (const std::size_t index : step.batch(batch_pairs, lesson.pairs.size())) {
            const int degrees = any_move();
            firsts.push_back(moved(lesson.pairs[index].first, degrees));
            seconds.push_back(moved(lesson.pairs[index].second, degrees));
        }
        for (std::size_t count = 0; count < batch_outsiders && !lesson.outsiders.empty(); ++count) {
            const int degrees = any_move();
            seconds.push_back(
                moved(lesson.outsiders[random.below(lesson.outsiders.size())], degrees));
        }
        const int steps = networks_->shape().steps;
        return {features_of(firsts, forward, steps).to(networks_->device()),
                features_of(seconds, backward, steps).to(networks_->device())};
    }

    Learning learning_;
    const Database* database_;
    HashNetworks* networks_;
};

} // namespace

Value train_networks(const TrainJob& job, const NeuralParams& budget, const Learning& learning,
                     const Database& train, const Database& valid, HashNetworks& networks) {
    const Trainer trainer(learning, train, networks);
    const Lesson everything{train.pairs(), {}};
    std::vector<Lesson> lessons;
    lessons.reserve(sections.size());
    for (const Section section : sections) lessons.push_back(lesson_for(train, section));
    Optimiser optimiser(networks.parameters(), {.rate = 1e-2, .weight_decay = 0.15});
    const auto held_out_error = [&](int count) -> std::function<double()> {
        if (valid.pairs().empty()) return {};
        return [&, count] { return 1 - successor_auc(valid, networks.encode(valid, count)); };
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
        return optimiser.minimise(trainer.hash_loss(network, lessons[network], step),
                                  0.1 * warm_cosine(step.progress, 0.2));
    };
    const auto phase = [&](const char* name, std::int64_t steps,
                           const std::function<double(const Step&)>& update,
                           const std::function<double()>& validate, int validations) {
        return Phase{.name = name,
                     .steps = steps,
                     .optimisers = {&optimiser},
                     .update = update,
                     .validate = validate,
                     .validations = validations,
                     .patience = 0};
    };
    std::vector phases{phase("prediction", 100, predict, {}, 1),
                       phase("hashing", 5000, hash, held_out_error(1), 10)};
    if (networks.shape().networks > 1)
        phases.push_back(phase("sections", 400, specialise, held_out_error(section_count), 1));
    return train_network(job, budget, networks, phases);
}

} // namespace rostrum::generators::composer
