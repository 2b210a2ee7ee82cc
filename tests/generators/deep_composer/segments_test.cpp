#include "deep_composer/codes.hpp"
#include "deep_composer/hash_loss.hpp"
#include "deep_composer/network.hpp"

#include <rostrum/builder.hpp>

#include <gtest/gtest.h>

namespace rostrum::generators::composer {
namespace {

std::optional<Tune> tune_of(Score score, const Selection& selection = {}) {
    Usage usage;
    return read_tune(score.view(), selection, usage);
}

/// Two bars in D major, over D and A7.
PieceBuilder tune_in_d() {
    PieceBuilder tune;
    tune.melody({74, 76, 78, 81}).melody({79, 73}, 0.5).note(76).note(74, 2);
    tune.track("Chords").chord({38, 42, 45}, 4).chord({45, 49, 52, 55}, 2).chord({38, 42, 45}, 2);
    return tune;
}

/// Quarter notes that never repeat, so that every window is distinct.
Tune rising_tune(int bars, int numerator = 4) {
    Strain strain{numerator, 4, {}, {}};
    for (int beat = 0; beat < bars * numerator; ++beat)
        strain.melody.push_back({24 * beat, 24 * (beat + 1), 20 + beat});
    return {.strains = {strain}};
}

TEST(Tunes, MoveToCWithTheirChords) {
    const Tune tune = tune_of(tune_in_d().build()).value();
    EXPECT_EQ(tune.style.shift, -2);
    EXPECT_TRUE(tune.strains.at(0).melody.at(4) == (Span{96, 108, 77}));
    const std::vector<Span> chords{
        {0, 96, 0}, {96, 144, Chord{7, Chord::Quality::seventh}.index()}, {144, 192, 0}};
    EXPECT_TRUE(tune.strains.at(0).chords == chords);
}

TEST(Tunes, GetChordsFromTheMelodyWhereThereIsNoChordTrack) {
    const Tune tune =
        tune_of(PieceBuilder()
                    .melody({60, 64, 67, 64, 65, 69, 72, 69, 67, 71, 74, 71, 72, 64, 60, 60})
                    .build())
            .value();
    std::vector<int> roots;
    for (const Span& chord : tune.strains.at(0).chords) roots.push_back(chord_of(chord).root);
    EXPECT_EQ(roots, (std::vector{0, 0, 5, 5, 7, 7, 0, 0}));
}

TEST(Tunes, AreSelectedByMetreAndMode) {
    const Score jig = PieceBuilder()
                          .metre(6, 8)
                          .melody({60, 64, 67, 72, 67, 64, 65, 62, 59}, 0.5)
                          .note(60, 1.5)
                          .build();
    EXPECT_FALSE(tune_of(jig));
    EXPECT_TRUE(tune_of(jig, {.metres = {"6/8"}}));
    EXPECT_TRUE(tune_of(jig, {.metres = {"any"}}));

    Score minor = PieceBuilder().melody({69, 72, 76, 72, 69, 71, 68, 69}).build();
    minor.keys = {{0, 0, 0}}; // as a sequencer leaves it
    EXPECT_FALSE(tune_of(minor));
    EXPECT_TRUE(tune_of(minor, {.mode = "minor"}).value().is_minor);
}

TEST(Tunes, IgnoreASignatureThatTheNotesContradict) {
    Score score = tune_in_d().build();
    score.keys = {{0, 0, 0}};
    EXPECT_EQ(tune_of(score).value().style.shift, -2);
}

TEST(Tunes, RefuseAnEndlessPieceQuickly) {
    EXPECT_FALSE(tune_of(tune_in_d().note(60, 4e6).build()));
}

TEST(Segments, OverlapByTwoBeatsAndAreFollowedWhereTheyEnd) {
    const Database database({rising_tune(3)}, {});
    ASSERT_EQ(database.entries().size(), 5U);
    ASSERT_EQ(database.pairs().size(), 3U);
    for (const Pair& pair : database.pairs()) {
        EXPECT_EQ(database.segment(pair.second).melody.front().value,
                  database.segment(pair.first).melody.back().value + 1);
    }
    EXPECT_EQ(database.entries()[1].playable, 0U) << "it starts in the middle of a bar";
    EXPECT_TRUE(database.entries()[4].closes);
}

TEST(Segments, AreFourBeatsInTwoFourAndABarInOtherMetres) {
    EXPECT_EQ(Database({rising_tune(6, 2)}, {}).entries().size(), 5U);
    EXPECT_EQ(Database({rising_tune(6, 3)}, {}).entries().size(), 6U);
}

TEST(Segments, FallIntoOverlappingSections) {
    const Structure structure;
    std::string own;
    std::vector<unsigned> groups;
    for (int position = 0; position < 11; ++position) {
        own += "BMEF"[structure.section(position, 11)];
        groups.push_back(structure.groups(position, 11));
    }
    EXPECT_EQ(own, "BBBBMMMMEEF");
    EXPECT_EQ(groups, (std::vector<unsigned>{1, 1, 1, 3, 2, 2, 2, 6, 4, 12, 8}));
}

TEST(Features, HoldChordArticulationPitchAndCounts) {
    const std::vector<Segment> segment{
        {{}, {{-1, 24, 67}, {24, 72, 72}}, {{0, 48, Chord{9, Chord::Quality::minor}.index()}}}};
    const torch::Tensor rows = features_of(segment, forward, 16)[0];
    const auto hot = [&](int step) {
        const torch::Tensor columns = rows[step].narrow(0, 0, feature::counts).nonzero();
        return std::vector(columns.data_ptr<std::int64_t>(),
                           columns.data_ptr<std::int64_t>() + columns.numel());
    };
    using Columns = std::vector<std::int64_t>;
    EXPECT_EQ(hot(0), (Columns{22, feature::octave + 1, feature::pitch + 7}));
    EXPECT_EQ(hot(4), (Columns{22, feature::articulation, feature::octave + 2, feature::pitch}));
    EXPECT_EQ(hot(15), (Columns{feature::chord}));
    EXPECT_TRUE(rows[0].slice(0, feature::counts).equal(torch::tensor({0.F, 0.5F, 0.F, 0.F, 0.F})));
    EXPECT_TRUE(features_of(segment, backward, 16)[0].equal(rows.flip(0)));
}

TEST(HashLoss, CountsSimilarSegmentsAsPositives) {
    const Segment one{{}, {{0, 90, 60}, {90, 96, 62}}, {}};
    const Segment nearly{{}, {{0, 90, 60}, {90, 96, 64}}, {}};
    const auto held = [](int pitch) { return Segment{{}, {{0, 96, pitch}}, {}}; };
    const torch::Tensor positive =
        composable_pairs(features_of(std::vector{one, nearly, held(67)}, forward, 16),
                         features_of(std::vector{held(60), held(62), held(64)}, backward, 16), 0.9);
    EXPECT_TRUE(positive.equal(torch::tensor({{1.F, 1.F, 0.F}, {1.F, 1.F, 0.F}, {0.F, 0.F, 1.F}})));
}

TEST(HashLoss, HasKnownValuesForBlankAndPerfectCodes) {
    const torch::Tensor blank = torch::zeros({4, 16, digit_values});
    const torch::Tensor perfect = 100 * torch::eye(4).unsqueeze(1).expand({4, 16, digit_values});
    const torch::Tensor positive = torch::eye(4);
    // 3 L^2 / 16 for the similarity, and a quarter of 64 quarters on each side for the
    // quantisation.
    EXPECT_NEAR(squared_hash_loss(blank, blank, positive).item<double>(), 48 + 2 * 4, 1e-3);
    EXPECT_NEAR(squared_hash_loss(perfect, perfect, positive).item<double>(), 0, 1e-3);
    EXPECT_NEAR(softmax_hash_loss(blank, blank, positive).item<double>(), std::log(4), 1e-3);
    EXPECT_NEAR(softmax_hash_loss(perfect, perfect, positive).item<double>(), 0, 1e-3);
}

TEST(SuccessorAuc, CountsTiesAsHalves) {
    const Database database({rising_tune(4, 3)}, {});
    EXPECT_DOUBLE_EQ(successor_auc(database, {{{std::vector<Code>(4), std::vector<Code>(4)}}}),
                     0.5);
    // Each successor beats three segments and ties with itself.
    const Codes perfect{{{{{2, 0}, {4, 0}, {8, 0}, {}}, {{1, 0}, {2, 0}, {4, 0}, {8, 0}}}}};
    EXPECT_DOUBLE_EQ(successor_auc(database, perfect), 3.5 / 4);
}

} // namespace
} // namespace rostrum::generators::composer
