// The figures of docs/2-concepts/statistics.md, from whole evaluations of real music.
#include "evaluate/fixtures.hpp"
#include "evaluate/measured_set.hpp"

#include <gtest/gtest.h>

#include <map>

namespace rostrum::test {
namespace {

/// One made-up study. The reference and the models draw independently, from two halves of the
/// tunes. A model writes real tunes, and spoils a share of them that its training sets.
class SimulatedStudy {
public:
    SimulatedStudy(const std::vector<Score>& tunes, bool is_judged, std::uint64_t seed)
        : tunes_(&tunes), random_(~seed) {
        if (is_judged) {
            for (const auto* metric : builtins().group("judge"))
                evaluation_.panel.push_back({metric->name, configured(metric->name), true});
        } else {
            evaluation_ = nine_features();
            evaluation_.method = "yang_lerch";
        }
        evaluation_.seed = seed;
        evaluation_.choose = {"epoch"};
        std::vector<Score> real(reference_size);
        for (Score& piece : real) piece = drawn_from(0);
        evaluation_.reference = {"real", corpus::Corpus::of(std::move(real))};
    }

    /// About normal, with a deviation of 1, and within 3 of 0.
    double luck() { return 2 * (random_.uniform() + random_.uniform() + random_.uniform() - 1.5); }

    void add(const std::string& system, int seed, int epoch, double spoilt_share) {
        std::vector<Score> pieces(set_size);
        for (Score& piece : pieces) {
            piece = drawn_from(1);
            if (random_.uniform() >= spoilt_share) continue;
            for (Note& note : piece.notes) {
                if (random_.below(5) == 0) note.pitch += random_.between(-6, 6);
            }
            piece.normalise();
        }
        evaluation_.candidates.push_back(
            {.name = fmt::format("{} {} {}", system, seed, epoch),
             .pieces = corpus::Corpus::of(std::move(pieces)),
             .place = {{.system = system,
                        .seed = seed,
                        .checkpoint = Value::object({{"epoch", epoch}})}}});
    }

    results::Results run() { return evaluate::evaluate(std::move(evaluation_), {}); }

private:
    const Score& drawn_from(std::size_t half) {
        return (*tunes_)[(2 * random_.below(tunes_->size() / 2)) + half];
    }

    static constexpr std::size_t reference_size = 80;
    static constexpr std::size_t set_size = 40;

    const std::vector<Score>* tunes_;
    Random random_;
    evaluate::Evaluation evaluation_;
};

std::vector<Score> nottingham_melodies() {
    std::vector<Score> tunes;
    shared_set("nottingham-melody").pieces.map([&](Score& score) -> corpus::Commit {
        return [&tunes, score] { tunes.push_back(score); };
    });
    return tunes;
}

/// Figures that all estimate one truth, over many draws.
struct Estimates {
    std::vector<results::SeedMean> all;

    double average(double results::SeedMean::* figure = &results::SeedMean::mean) const {
        double sum = 0;
        for (const results::SeedMean& each : all) sum += each.*figure;
        return sum / static_cast<double>(all.size());
    }
    double coverage(double truth) const {
        const auto covers = [&](const auto& each) {
            return std::abs(each.mean - truth) <= each.margin;
        };
        return static_cast<double>(std::ranges::count_if(all, covers)) /
               static_cast<double>(all.size());
    }
};

constexpr int study_draws = 200;
constexpr double usual_spoilt_share = 0.45;

/// Two like systems for each number of seeds. The truth is the mean over all sets of all draws.
void calibrate_seeds(const std::vector<Score>& tunes, bool is_judged, double training) {
    Estimates single_sets;
    std::map<std::size_t, Estimates> scores;
    std::map<std::size_t, std::map<std::string, Estimates>> aspects;
    std::map<std::pair<std::size_t, std::size_t>, evaluate::Moments> verdicts;
    for (int draw = 0; draw < study_draws; ++draw) {
        SimulatedStudy study(tunes, is_judged, draw);
        for (const int seeds : {2, 3, 5, 10}) {
            for (int set = 0; set < 2 * seeds; ++set)
                study.add(fmt::format("{} {}", seeds, set % 2), set / 2, 0,
                          usual_spoilt_share + (training * study.luck()));
        }
        const results::Results found = study.run();
        for (const results::StudyRow& row : found.study.value_or(results::Study()).systems) {
            scores[row.seeds].all.push_back(row.score);
            for (const auto& [name, share] : is_judged ? row.aspects : row.features)
                aspects[row.seeds][name].all.push_back(share);
        }
        for (const results::Comparison& set : found.study.value_or(results::Study()).comparisons) {
            const auto [low, high] = set.score_interval;
            single_sets.all.push_back({set.score, std::max(set.score - low, high - set.score)});
        }
        for (const results::Verdict& verdict : found.verdicts) {
            const std::pair<std::size_t, std::size_t> seeds =
                std::minmax({std::stoul(verdict.a), std::stoul(verdict.b)});
            verdicts.try_emplace(seeds, 1).first->second.add(
                std::array{verdict.p_value < 0.05 ? 1.0 : 0});
        }
    }
    fmt::println(
        "{}, training {}: score {:.3f}, deviation of seeds {:.3f}; one set alone covers {:.1f}%",
        is_judged ? "judge" : "yang_lerch", training, scores[10].average(),
        scores[10].average(&results::SeedMean::sd),
        100 * single_sets.coverage(scores[10].average()));
    for (const auto& [seeds, estimates] : scores) {
        const double coverage = estimates.coverage(scores[10].average());
        std::vector<double> of_aspects;
        std::string each;
        for (const auto& [name, aspect] : aspects[seeds]) {
            of_aspects.push_back(aspect.coverage(aspects[10][name].average()));
            each += fmt::format(" {} {:.0f}%", name, 100 * of_aspects.back());
        }
        const double wrong = verdicts.at({seeds, seeds}).mean()[0];
        const double wrong_against_ten = verdicts.at({seeds, 10}).mean()[0];
        fmt::println(
            "  {:2} seeds: ±{:.3f} covers {:.1f}%, aspects {:.1f} to {:.1f}%; false verdicts "
            "{:.1f}%, against 10 seeds {:.1f}%",
            seeds, estimates.average(&results::SeedMean::margin), 100 * coverage,
            100 * std::ranges::min(of_aspects), 100 * std::ranges::max(of_aspects), 100 * wrong,
            100 * wrong_against_ten);
        fmt::println("   {}", each);
        EXPECT_GT(coverage, 0.92);
        EXPECT_LT(std::max(wrong, wrong_against_ten), 0.085);
    }
}

/// Five checkpoints that are equally good, so that all which the best seems to gain is luck.
void calibrate_choice(const std::vector<Score>& tunes, bool is_judged) {
    std::map<std::size_t, Estimates> every;
    std::map<std::size_t, Estimates> highest;
    std::map<std::size_t, Estimates> reported;
    for (int draw = 0; draw < study_draws; ++draw) {
        SimulatedStudy study(tunes, is_judged, draw);
        for (const int seeds : {1, 2, 3}) {
            for (int seed = 0; seed < seeds; ++seed) {
                const double run = usual_spoilt_share + (0.1 * study.luck());
                for (int epoch = 0; epoch < 5; ++epoch)
                    study.add(std::to_string(seeds), seed, epoch, run);
            }
        }
        const results::Study found = study.run().study.value_or(results::Study());
        for (const results::StudyRow& system : found.systems) {
            reported[system.seeds].all.push_back(system.score);
            for (const results::StudyRow& row : found.checkpoints) {
                if (row.system == system.system) every[row.seeds].all.push_back(row.score);
                if (row.sets == system.sets) highest[row.seeds].all.push_back(row.score);
            }
        }
    }
    for (const auto& [seeds, estimates] : reported) {
        const double truth = every[seeds].average();
        const double flattery = highest[seeds].average() - truth;
        fmt::println(
            "{}, best of 5 with {} seeds: the highest {:+.4f}, reported {:+.4f}, covers {:.1f}%",
            is_judged ? "judge" : "yang_lerch", seeds, flattery, estimates.average() - truth,
            100 * estimates.coverage(truth));
        EXPECT_LT(std::abs(estimates.average() - truth), flattery / 4);
    }
}

TEST(SeedCalibration, DISABLED_StudyOfIntervals) {
    SKIP_WITHOUT_SHARED();
    const std::vector<Score> tunes = nottingham_melodies();
    for (const bool is_judged : {true, false}) {
        for (const double training : {0.15, 0.0}) calibrate_seeds(tunes, is_judged, training);
    }
}

TEST(SeedCalibration, DISABLED_StudyOfTheChoice) {
    SKIP_WITHOUT_SHARED();
    const std::vector<Score> tunes = nottingham_melodies();
    for (const bool is_judged : {true, false}) calibrate_choice(tunes, is_judged);
}

} // namespace
} // namespace rostrum::test
