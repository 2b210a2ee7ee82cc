#include "support/program.hpp"
#include "support/tunes.hpp"

#include <gtest/gtest.h>
#include <support/json_text.hpp>

#include <set>

namespace rostrum::test {
namespace {

using Words = std::vector<std::string>;
using Names = std::set<std::string>;

/// Runs a graph of `examples/` on made-up pieces, with hardly any training.
class Experiment : public testing::Test {
protected:
    Experiment() {
        for (int seed = 0; seed < 24; ++seed) {
            write_piece(here_, "music/" + std::to_string(seed) + ".mid",
                        conformance::ordinary_piece(seed, 18));
        }
    }

    void run(const std::string& name, const Words& networks, Words settings) const {
        const std::string graph = source_dir() / "examples" / (name + ".json");
        const Outcome checked = rostrum(here_, {"check", graph});
        ASSERT_EQ(checked.status, 0) << checked.err;

        settings.emplace_back("music.path=music");
        for (const std::string& network : networks) settings.push_back(network + ".steps=2");
        Words arguments{"run", graph, "--out", "out", "--threads", "1"};
        for (const std::string& setting : settings)
            arguments.insert(arguments.end(), {"--set", setting});
        const Outcome outcome = rostrum(here_, arguments);
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        EXPECT_TRUE(std::filesystem::exists(here_ / "out/figures/training.svg"));
    }

    [[nodiscard]] Value results(const std::string& folder = ".") const {
        return read_json(here_ / ("out/" + folder + "/results.json"));
    }

private:
    Scratch here_;
};

/// The candidates that got a score.
Names scored(const Value& results) {
    Names names;
    for (const Value& rank : results["ranking"].items()) {
        if (rank["score"].is_number()) names.insert(rank["candidate"].text());
    }
    return names;
}

TEST_F(Experiment, MuseGanSamplingComparesTheModesTrackByTrack) {
    ASSERT_NO_FATAL_FAILURE(
        run("musegan-sampling", {"musegan"},
            {"real.count=20", R"(musegan.tracks=["drums", "piano", "guitar", "bass"])"}));
    EXPECT_EQ(results()["settings"]["tracks"].text(), "name:piano");
    EXPECT_EQ(scored(results()), Names{"interpolation"});
    EXPECT_EQ(results("tracks")["parts"].size(), 4);
    EXPECT_EQ(scored(results("realism")), (Names{"inference", "interpolation"}));
}

TEST_F(Experiment, PrimerContinuationComparesWithThePrimersAndTheTruth) {
    const Words networks{"basic_rnn", "performance_rnn", "music_transformer"};
    ASSERT_NO_FATAL_FAILURE(
        run("primer-continuation", networks, {"chosen.count=4", "samples.count=4"}));
    Names candidates(networks.begin(), networks.end());
    EXPECT_EQ(scored(results("against_truth")), candidates);
    candidates.insert("truth");
    EXPECT_EQ(scored(results()), candidates);
}

TEST_F(Experiment, VaeTemperatureScoresFiveTemperatures) {
    ASSERT_NO_FATAL_FAILURE(run("vae-temperature", {"music_vae"}, {"samples.count=6"}));
    EXPECT_EQ(scored(results()).size(), 5);
}

TEST_F(Experiment, DeepComposerGivesEachSongsDiversityAndAuditsCopying) {
    const Words networks{"deep_composer", "dshl", "rnn"};
    ASSERT_NO_FATAL_FAILURE(
        run("deep-composer", networks,
            {"songs.count=6", "basic_rnn.count=6", "deep_composer_form.count=6"}));
    const Value structure = results();
    EXPECT_EQ(scored(structure),
              (Names{"deep_composer", "deep_composer_form", "dshl", "basic_rnn"}));
    for (const Value& comparison : structure["comparisons"].items())
        EXPECT_TRUE(comparison["copying"]["copied_share"].is_number());
    const Value diversity = results("diversity");
    for (const Value& set : diversity["sets"].items()) {
        EXPECT_EQ(set["features"]["diversity"]["defined"].integer(),
                  set["name"].text() == "basic_rnn" ? 0 : 6);
    }
}

TEST_F(Experiment, AllModelsRanksEveryGeneratorAndFlagsTheCopier) {
    ASSERT_NO_FATAL_FAILURE(run("all-models",
                                {"basic_rnn", "performance_rnn", "music_transformer", "music_vae",
                                 "musegan", "deep_composer", "dshl"},
                                {"songs.count=6", "played.count=6", "phrases.count=6"}));
    const Value whole = results();
    EXPECT_EQ(scored(whole).size(), 10);
    EXPECT_EQ(scored(results("openings")).size(), 11);
    Names flagged;
    for (const Value& rank : whole["ranking"].items()) {
        if (rank["flagged"].boolean()) flagged.insert(rank["candidate"].text());
    }
    EXPECT_TRUE(flagged.contains("copier"));
    EXPECT_FALSE(flagged.contains("random_notes"));
}

} // namespace
} // namespace rostrum::test
