#include "evaluate/fixtures.hpp"
#include "evaluate/measured_set.hpp"
#include "stats/tables.hpp"

#include <gtest/gtest.h>

#include <numeric>

namespace rostrum::test {
namespace {

using stats::Table;
using Draw = std::function<std::array<Table, 3>(std::uint64_t seed)>;

/// One figure over many draws.
struct Spread {
    evaluate::Moments values{1};
    double margins = 0;

    void add(const stats::Estimate& estimate, const stats::JackknifeT& t) {
        values.add(std::array{estimate.value});
        margins += t.margin(estimate);
    }
    /// The mean half-width of its intervals over 1.96 of its deviations.
    double width_ratio() const {
        return margins / static_cast<double>(values.count()) / (1.96 * values.deviation()[0]);
    }
};

struct Calibration {
    std::vector<double> rejected;
    std::vector<Spread> overlaps;
    Spread score;
    double verdicts = 0;
};

/// Each draw is a reference and two candidates.
Calibration calibrate(int draws, const Draw& draw, std::span<const stats::Origins> origins = {}) {
    Calibration result;
    for (int seed = 0; seed < draws; ++seed) {
        const auto [reference, first, second] = draw(seed);
        const auto compared =
            stats::compare_sets(reference, std::array{&first, &second},
                                {.seed = mix_seed(seed, 1), .ceiling = false, .origins = origins});
        const stats::JackknifeT t(compared[0].units);
        result.rejected.resize(reference.size());
        result.overlaps.resize(reference.size());
        for (std::size_t i = 0; i < reference.size(); ++i) {
            result.rejected[i] += compared[0].features[i].p_value < 0.05 ? 1.0 / draws : 0;
            result.overlaps[i].add(compared[0].features[i].overlaps.reference.area, t);
        }
        result.score.add(compared[0].score, t);
        result.verdicts +=
            stats::lead_of(compared[0], compared[1]).p_value < 0.05 ? 1.0 / draws : 0;
    }
    return result;
}

void expect_honest_intervals(const Calibration& result) {
    std::vector<Spread> figures = result.overlaps;
    figures.push_back(result.score);
    for (const Spread& figure : figures) {
        EXPECT_GT(figure.width_ratio(), 0.85);
        EXPECT_LT(figure.width_ratio(), 1.3);
    }
    EXPECT_GE(result.verdicts, 0.02);
    EXPECT_LE(result.verdicts, 0.07);
}

Table table_of(const std::string& glob) {
    const evaluate::Evaluation evaluation = nine_features();
    const evaluate::LabelledSet set = shared_set(glob);
    return measure_set(set, evaluation, evaluate::Features(evaluation.metrics), {},
                       evaluate::Judges(evaluation), evaluation.pair_limit)
        .whole()
        .table;
}

/// The pieces at places `first` to `first + count` of a seeded order.
Table drawn_from(const Table& corpus, std::uint64_t seed, std::size_t first, std::size_t count) {
    const auto order = stats::shuffled_order(corpus.front().pieces(), seed);
    Table table;
    for (const stats::Column& column : corpus) {
        std::vector<double>& values = table.emplace_back(column.width).values;
        for (const std::size_t piece : std::span(order).subspan(first, count))
            values.insert(values.end(), column.row(piece), column.row(piece) + column.width);
    }
    return table;
}

/// Three draws that share no piece.
Draw draws_of(const Table& real, const Table& made, std::size_t reference, std::size_t candidate) {
    return [=, &real, &made](std::uint64_t seed) {
        return std::array{drawn_from(real, seed, 0, reference),
                          drawn_from(made, seed, reference, candidate),
                          drawn_from(made, seed, reference + candidate, candidate)};
    };
}

double mean_of(const std::vector<double>& values) {
    return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

void print(const std::string& title, const Calibration& result) {
    const auto [fewest, most] = std::ranges::minmax(result.rejected);
    const auto [narrow, wide] = std::ranges::minmax(result.overlaps, {}, &Spread::width_ratio);
    fmt::print(
        "{:<32} p < 0.05: {:.1f}% ({:.1f} to {:.1f})  width: score {:.2f}, oa {:.2f} to {:.2f}  "
        "false verdicts: {:.1f}%\n",
        title, 100 * mean_of(result.rejected), 100 * fewest, 100 * most, result.score.width_ratio(),
        narrow.width_ratio(), wide.width_ratio(), 100 * result.verdicts);
}

TEST(Calibration, HoldsForBothKindsOfTest) {
    for (const std::size_t pieces : {20U, 60U}) {
        const Calibration result = calibrate(600, [&](std::uint64_t seed) {
            Random random(seed);
            const auto table = [&] { return stats::testing::music_like(pieces, random); };
            return std::array{table(), table(), table()};
        });
        print(std::to_string(pieces), result);
        EXPECT_NEAR(mean_of(result.rejected), 0.05, 0.02);
        expect_honest_intervals(result);
    }
}

TEST(Calibration, HoldsForExcerptsOfFewerPieces) {
    constexpr std::size_t sources = 30;
    constexpr std::size_t excerpts = 4;
    const Draw draw = [](std::uint64_t seed) {
        Random random(seed);
        const auto table = [&] {
            Table cut;
            for (const stats::Column& whole : stats::testing::music_like(sources, random)) {
                std::vector<double>& values = cut.emplace_back(whole.width).values;
                for (std::size_t i = 0; i < excerpts * whole.values.size(); ++i)
                    values.push_back(whole.values[i % whole.values.size()] *
                                     (1 + (0.2 * random.uniform())));
            }
            return cut;
        };
        return std::array{table(), table(), table()};
    };
    std::array<stats::Origins, 3> origins;
    for (std::size_t i = 0; i < 3 * sources * excerpts; ++i)
        origins.at(i % 3).push_back(1 + (i % (3 * sources)));
    const Calibration grouped = calibrate(400, draw, origins);
    print("grouped", grouped);
    EXPECT_NEAR(mean_of(grouped.rejected), 0.05, 0.02);
    expect_honest_intervals(grouped);
    EXPECT_GT(mean_of(calibrate(20, draw).rejected), 0.3);
}

TEST(Calibration, JigsAndReelsDifferInNoteLengths) {
    SKIP_WITHOUT_SHARED();
    const Table jigs = table_of("nottingham/jigs*.mid");
    const Table reels = table_of("nottingham/reels*.mid");
    constexpr std::size_t note_length_histogram = 7;
    EXPECT_GT(calibrate(10, draws_of(jigs, reels, 20, 20)).rejected[note_length_histogram], 0.99);
}

// The figures of docs/2-concepts/statistics.md. It takes about a minute.
TEST(Calibration, DISABLED_Study) {
    SKIP_WITHOUT_SHARED();
    constexpr int draws = 1000;
    for (const std::string corpus : {"nottingham", "pop909"}) {
        const Table all = table_of(corpus);
        for (const auto [reference, candidate] : {std::pair(20, 20), {100, 100}, {300, 60}}) {
            const Calibration result = calibrate(draws, draws_of(all, all, reference, candidate));
            print(fmt::format("{}, {} against {}", corpus, reference, candidate), result);
            for (const double rejected : result.rejected) EXPECT_NEAR(rejected, 0.05, 0.0201);
            expect_honest_intervals(result);
        }
    }
    const Table jigs = table_of("nottingham/jigs*.mid");
    const Table reels = table_of("nottingham/reels*.mid");
    const Calibration result = calibrate(draws, draws_of(jigs, reels, 60, 60));
    print("jigs against reels, 60 each", result);
    expect_honest_intervals(result);
    EXPECT_GT(result.rejected[7], 0.999);
}

} // namespace
} // namespace rostrum::test
