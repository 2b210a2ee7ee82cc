// Simulated listeners, whose answers go through the whole analysis.
#include "survey/analysis.hpp"

#include <rostrum/random.hpp>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <map>

namespace rostrum::survey {
namespace {

/// What a listener feels of a song is its system's worth and four normal terms.
struct World {
    static constexpr double strictness = 0.5;
    static constexpr double taste = 0.3;
    static constexpr double noise = 0.7;

    Task task = Task::ratings;
    std::size_t rounds = 6;
    std::size_t heard = 6;
    double gap = 0; ///< System `a` is worth this much more than `b`.
    double song_spread = 0.6;
    bool has_numbers = true; ///< Otherwise each listener starts at a random round.

    /// The chance that `a` is chosen, or that what is felt of it passes a mark.
    double chance_above(double mark) const {
        const double own = (taste * taste) + (noise * noise) + (song_spread * song_spread);
        const double variance = task == Task::choice ? 2 * own : own + (strictness * strictness);
        return std::erfc((mark - gap) / std::sqrt(2 * variance)) / 2;
    }

    double true_mean() const {
        if (task != Task::ratings) return chance_above(0);
        return 1 + chance_above(-1.5) + chance_above(-0.5) + chance_above(0.5) + chance_above(1.5);
    }

    double true_difference() const {
        if (task == Task::choice) return (2 * true_mean()) - 1;
        return true_mean() - (task == Task::ratings ? 3 : 0.5);
    }
};

double normal(Random& random) {
    return std::sqrt(-2 * std::log(1 - random.uniform())) * std::cos(2 * M_PI * random.uniform());
}

Listener simulate_listener(const World& world, std::span<const double> merits, std::size_t number,
                           Random& random) {
    Listener listener{.experienced = random.uniform() < 0.4,
                      .ratings = {std::vector(merits.size(), results::undefined)}};
    const double strictness = World::strictness * normal(random);
    const std::array tastes{World::taste * normal(random), World::taste * normal(random)};
    for (std::size_t turn = 0; turn < world.heard; ++turn) {
        const std::size_t a = 2 * (((number * world.heard) + turn) % world.rounds);
        const std::span felt = std::span(listener.ratings[0]).subspan(a, 2);
        for (const int side : {0, 1})
            felt[side] =
                merits[a + side] + strictness + tastes.at(side) + (World::noise * normal(random));
        if (world.task == Task::choice) {
            const std::size_t loser = felt[0] > felt[1] ? 1 : 0;
            listener.choices.emplace(a + 1 - loser, a + loser);
            felt[loser] = 0;
            felt[1 - loser] = 1;
            continue;
        }
        for (double& own : felt)
            own = world.task == Task::human ? (own > 0 ? 1 : 0)
                                            : std::clamp(std::round(3 + own), 1.0, 5.0);
    }
    return listener;
}

/// Of 20 listeners. The judge knows nothing.
results::QuestionAnalysis simulate_survey(const World& world, Random& random) {
    Key key{.design = {.task = world.task}, .questions = questions(world.task, true)};
    std::vector<double> merits;
    for (std::size_t song = 0; song < 2 * world.rounds; ++song) {
        key.songs.push_back(
            {.system = song % 2 == 0 ? "a" : "b", .round = song / 2, .judge = random.uniform()});
        merits.push_back((song % 2 == 0 ? world.gap : 0) + (world.song_spread * normal(random)));
    }
    Answers answers;
    for (std::size_t number = 0; number < 20; ++number)
        answers.listeners.push_back(simulate_listener(
            world, merits, world.has_numbers ? number : random.below(world.rounds), random));
    return analyse(key, answers).questions[0];
}

/// For each kind of interval, the share of the surveys in which it holds the truth.
std::map<std::string, double> coverage(const World& world) {
    constexpr int surveys = 1000;
    Random random(1);
    std::map<std::string, std::array<double, 2>> counts;
    const auto count = [&](const std::string& kind, results::Interval interval, double truth) {
        if (!interval.is_defined()) return;
        counts[kind][0] += interval.low <= truth && truth <= interval.high ? 1 : 0;
        counts[kind][1] += 1;
    };
    for (int survey = 0; survey < surveys; ++survey) {
        const results::QuestionAnalysis analysis = simulate_survey(world, random);
        const bool is_a_first = analysis.systems[0].name == "a";
        const results::SystemRatings& a = analysis.systems[is_a_first ? 0 : 1];
        const results::JudgeAgreement judge = analysis.judge.value_or(results::JudgeAgreement());
        count("mean", a.all.interval, world.true_mean());
        count("difference", analysis.differences[0].interval,
              (is_a_first ? 1 : -1) * world.true_difference());
        count("experience", a.experience_gap.interval, 0);
        count("rho", judge.interval, 0);
        count("same order", judge.same_order.interval, 0.5);
    }
    std::map<std::string, double> shares;
    for (const auto& [kind, own] : counts) {
        EXPECT_GT(own[1], 0.9 * surveys) << kind << " is seldom given";
        shares[kind] = own[0] / own[1];
    }
    return shares;
}

TEST(Designs, IntervalsHoldTheTruth) {
    for (const Task task : {Task::ratings, Task::choice, Task::human}) {
        for (const World& world : {World{task, 6, 6}, World{task, 6, 6, 1.5}, World{task, 12, 6},
                                   World{task, 30, 4, 1.5}, World{task, 30, 4, 0.5, 0.15, false},
                                   World{task, 10, 1, 0.5}, World{task, 100, 5, 0.5}}) {
            const std::string name = fmt::format("{}, {} of {}, gap {}", name_of(task), world.heard,
                                                 world.rounds, world.gap);
            const auto shares = coverage(world);
            ASSERT_EQ(shares.size(), 5U) << name;
            for (const auto& [kind, share] : shares) {
                RecordProperty(fmt::format("{}: {}", name, kind), fmt::format("{:.3f}", share));
                // Chance moves a share of 1,000 by 0.007, and there are a hundred of them.
                EXPECT_GT(share, 0.92) << name << ": " << kind;
            }
        }
    }
}

TEST(Designs, AClearLeadIsFound) {
    for (const Task task : {Task::ratings, Task::choice, Task::human}) {
        Random random(2);
        int found = 0;
        for (int survey = 0; survey < 200; ++survey)
            found +=
                simulate_survey({task, 30, 6, 1}, random).differences[0].p_value < 0.05 ? 1 : 0;
        RecordProperty(std::string(name_of(task)), found);
        EXPECT_GT(found, 170) << name_of(task);
    }
}

} // namespace
} // namespace rostrum::survey
