#include "generators/rig/generator_rig.hpp"
#include "support/errors.hpp"

#include <rostrum/builder.hpp>
#include <rostrum/music/bars.hpp>
#include <rostrum/music/key.hpp>

#include <gtest/gtest.h>

#include <set>

namespace rostrum::test {
namespace {

/// Tunes in D major whose every half bar starts on the note before it. Knowing that gives an AUC of
/// 0.93.
Scores chained_tunes(std::size_t count, std::uint64_t seed) {
    constexpr std::array scale{62, 64, 66, 67, 69, 71, 73};
    Random random(seed);
    Scores tunes;
    while (tunes.size() < count) {
        PieceBuilder tune;
        tune.tempo(90).track("Fiddle", 40).note(62);
        for (int half = 1; half < 16; ++half) {
            const int pitch = scale.at(random.below(scale.size()));
            tune.melody({pitch, pitch});
        }
        tunes.push_back(tune.note(62).build());
        tunes.back().keys = {{0, 2, 0}};
        tunes.back().name = "tune" + std::to_string(tunes.size());
    }
    return tunes;
}

std::set<std::string> sources_of(const Scores& songs) {
    std::set<std::string> sources;
    for (const Score& song : songs) {
        for (const Score::Marker& marker : song.markers) sources.insert(marker.text);
    }
    return sources;
}

TEST(DeepComposer, LearnsWhatFollowsAndWritesSongsInTheCorpusKeyAndTempo) {
    GeneratorRig rig("deep_composer", Value::object({{"steps", 80}}));
    EXPECT_GT(rig.train(chained_tunes(30, 1), chained_tunes(10, 2))["successor_auc"].number(), 0.8);

    Scores songs = rig.sample(4, Value::object({{"segments", 12}}));
    for (Score& score : songs) {
        const Piece song = score.view();
        ASSERT_EQ(song.tracks().size(), 2U);
        EXPECT_EQ(song.tracks()[0].program, 40);
        EXPECT_EQ(Bars(song).count(), 12);
        EXPECT_EQ(song.markers().size(), 12U);
        EXPECT_TRUE(score.markers[0].text.starts_with("source: tune"));
        EXPECT_NEAR(song.tempos()[0].seconds_per_quarter, 60 / 90.0, 1e-6);
        EXPECT_EQ(key_of(song.keys()[0]), (Key{2, false}));
        for (const Note& note : song.notes()) {
            EXPECT_TRUE(std::set({2, 4, 6, 7, 9, 11, 1}).contains(note.pitch % 12));
        }
    }
    EXPECT_EQ(notes_of(rig.sample(1, Value::object({{"segments", 12}}))[0]), notes_of(songs[0]));
    EXPECT_NE(notes_of(songs[0]), notes_of(songs[1]));
}

TEST(DeepComposer, TakesNewSongsWithoutTraining) {
    const Value params = Value::object({{"steps", 4}});
    GeneratorRig base("deep_composer", params);
    const Value before = base.train(chained_tunes(3, 1));
    Scores more = chained_tunes(10, 2);
    for (Score& tune : more) tune.name = "new";

    GeneratorRig extended("deep_composer", params);
    const auto outcome = registry::Generator(configured("deep_composer", params))
                             .train({.corpus = stream_of(more),
                                     .valid = stream_of({}),
                                     .model_folder = extended.model.folder,
                                     .base = base.model,
                                     .extends = true},
                                    extended.services);
    extended.model.state = outcome.state;
    EXPECT_GT(outcome.figures["segments"].number(), before["segments"].number());
    const auto sources = sources_of(extended.sample(8));
    EXPECT_TRUE(sources.contains("source: new"));
    EXPECT_TRUE(sources.contains("source: tune1"));
}

TEST(DeepComposer, DrawsFormsInItsOwnDesignAlone) {
    const auto bars = [](const char* design, const Value& sampling = {}) {
        GeneratorRig rig("deep_composer",
                         Value::object({{"steps", 1}, {"width", 16}, {"design", design}}));
        EXPECT_EQ(rig.train(chained_tunes(3, 1))["design"].text(), design);
        return Bars(rig.sample(1, sampling)[0].view()).count();
    };
    EXPECT_EQ(bars("own"), 8) << "as long as the tunes";
    EXPECT_EQ(bars("own", Value::object({{"form", "none"}})), 32);
    EXPECT_EQ(bars("published"), 32);
    EXPECT_EQ(bars("published", Value::object({{"form", "corpus"}})), 8);
}

TEST(Dshl, HeedsItsDimensionsAndFineTunesFromThem) {
    Value params = Value::object({{"steps", 40}, {"width", 32}, {"layers", 2}, {"batch", 64}});
    const Scores held_out = chained_tunes(10, 2);
    GeneratorRig base("dshl", params);
    const Value learnt = base.train(chained_tunes(30, 1), held_out);
    EXPECT_EQ(base.model.state["architecture"]["hidden"].integer(), 32);
    EXPECT_EQ(base.model.state["architecture"]["layers"].integer(), 2);

    params["learning_rate"] = 1e-8;
    EXPECT_LT(GeneratorRig("dshl", params)
                  .train(chained_tunes(30, 1), held_out)["successor_auc"]
                  .number(),
              learnt["successor_auc"].number() - 0.05);
    GeneratorRig tuned;
    const auto outcome = registry::Generator(configured("dshl", params))
                             .train({.corpus = stream_of(chained_tunes(30, 3)),
                                     .valid = stream_of(held_out),
                                     .model_folder = tuned.model.folder,
                                     .checkpoint_folder = tuned.checkpoint_folder,
                                     .base = base.model},
                                    tuned.services);
    EXPECT_NEAR(outcome.figures["successor_auc"].number(), learnt["successor_auc"].number(), 0.03);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "give one or the other", message_of([&] {
                            base.sample(1, Value::object({{"choices", 2}, {"top_k", 2}}));
                        }));
}

TEST(Dshl, KeepsEachSongInOneMetre) {
    GeneratorRig rig("dshl", Value::object({{"steps", 2},
                                            {"metres", Value::list({"any"})},
                                            {"size", "paper"},
                                            {"loss", "squared"}}));
    Scores corpus = scale_tunes(5, 1);
    std::ranges::move(scale_tunes(5, 2, 8, {0, 6, 8}), std::back_inserter(corpus));
    EXPECT_FALSE(rig.train(corpus).contains("final_segments"));
    std::set<int> numerators;
    for (Score& song : rig.sample(12)) {
        EXPECT_EQ(Bars(song.view()).count(), 32);
        numerators.insert(song.metres[0].numerator);
    }
    EXPECT_EQ(numerators, (std::set{4, 6}));
}

TEST(DeepComposer, WritesFourBeatsInTheMetreOfItsSources) {
    Scores reels = chained_tunes(3, 1);
    for (Score& reel : reels) reel.metres = {{0, 2, 4}};
    GeneratorRig rig("deep_composer", Value::object({{"steps", 1}}));
    rig.train(reels);
    EXPECT_EQ(rig.sample(1).at(0).metres.at(0).numerator, 2);
}

TEST(DeepComposer, SaysWhatItFoundAndWhatItNeeds) {
    const auto refusal = [](const Value& params) {
        return message_of(
            [&] { GeneratorRig("deep_composer", params).train(scale_tunes(3, 1, 8, {0, 3, 4})); });
    };
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "3 in 3/4", refusal({}));
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "`metres` 2/4, 4/4", refusal({}));
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "sum to 1.1; they must sum to 1",
                        refusal(Value::object({{"m_b", 0.5}})));
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "multiple of 16",
                        refusal(Value::object({{"width", 20}})));
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "like 6/8",
                        refusal(Value::object({{"metres", Value::list({"waltz"})}})));
}

} // namespace
} // namespace rostrum::test
