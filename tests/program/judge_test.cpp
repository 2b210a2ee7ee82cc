#include "program/workspace.hpp"

#include <rostrum/builder.hpp>

#include <gmock/gmock.h>

namespace rostrum::test {
namespace {

using testing::HasSubstr;

/// `mixed/` holds 12 ordinary pieces, 12 with wrong notes and one of three notes.
class Judging : public Program {
protected:
    Judging() {
        write_tunes(here, "mixed", 12, 500);
        for (int seed = 600; seed < 612; ++seed) {
            Score piece = conformance::ordinary_piece(seed);
            for (std::size_t i = 0; i < piece.notes.size(); i += 3)
                piece.notes[i].pitch += 1 + i % 2 * 5;
            write_piece(here, "mixed/" + std::to_string(seed) + ".MID", piece);
        }
        write_piece(here, "mixed/700.mid", PieceBuilder().melody({60, 62, 64}).build());
    }

    std::vector<std::string> pieces_in(const std::string& folder) const {
        std::vector<std::string> names;
        for (const auto& file : fs::directory_iterator(here / folder)) {
            if (!file.path().filename().string().starts_with('.'))
                names.push_back(file.path().filename());
        }
        std::ranges::sort(names);
        return names;
    }
};

TEST_F(Judging, CompareGivesAspectsDetectionAndTheNineFeatures) {
    const Value results = ok({"compare", "folk", "mixed", "--format", "json"}).json();
    const Value& comparison = results["comparisons"].items()[0];
    EXPECT_EQ(comparison["features"].size(), 9);
    EXPECT_LT(comparison["aspects"]["harmony"]["score"].number(), 0.5);
    EXPECT_GT(comparison["aspects"]["expression"]["score"].number(), 0.8);
    EXPECT_GT(comparison["detection"]["auc"].number(), 0.6);
    EXPECT_EQ(comparison["warnings"].size(), 0);
    EXPECT_THAT(to_json(results["notes"]), HasSubstr("only 24 independent pieces"));
    for (const Value& set : results["sets"].items())
        EXPECT_EQ(set["scores"].size(), set["names"].size());
}

TEST_F(Judging, ThePiecesScoreAsInAComparisonOnAnyThreads) {
    const auto scores = ok({"compare", "folk", "mixed", "--format", "json"})
                            .json()["sets"]
                            .items()[1]["scores"]
                            .numbers();
    const Value pieces =
        ok({"judge", "folk", "mixed", "--format", "json", "--threads", "1"}).json()["pieces"];
    ASSERT_EQ(pieces.size(), 25);
    for (std::size_t i = 0; i < scores.size(); ++i)
        EXPECT_EQ(pieces.items()[i]["score"].number(), scores[i]);
    EXPECT_GT(std::ranges::min(std::span(scores).first(12)),
              std::ranges::max(std::span(scores).subspan(12)));
    EXPECT_EQ(scores.back(), 0);
}

TEST_F(Judging, TheBestPiecesAreCopiedUnchangedAndNeverOverTheInput) {
    ok({"judge", "folk", "mixed", "--keep-best", "13", "--out", "best"});
    const auto names = pieces_in("best");
    ASSERT_EQ(names.size(), 13);
    EXPECT_EQ(names[11], "511.mid");
    for (const std::string& name : names)
        EXPECT_EQ(read_file(here / ("best/" + name)), read_file(here / ("mixed/" + name)));
    EXPECT_THAT(fails(2, {"judge", "folk", "best", "--keep-best", "1", "--out", "best"}),
                HasSubstr("which this run reads"));
    EXPECT_EQ(pieces_in("best"), names);
    EXPECT_THAT(fails(2, {"judge", "folk", "mixed", "--keep-best", "1"}), HasSubstr("a folder"));
}

TEST_F(Judging, AnUnreadableFileStopsNoOtherAndAnEmptyPieceIsNeverKept) {
    here.write("broken.mid", "MThd");
    ok({"judge", "folk", "broken.mid", "mixed", "--keep-best", "99", "--out", "best"});
    EXPECT_EQ(pieces_in("best").size(), 24);
    EXPECT_THAT(fails(1, {"judge", "folk", "broken.mid"}), HasSubstr("has no piece"));
}

TEST_F(Judging, AFilterSelectsByScoreOrByAMetric) {
    here.write("filters.json", R"({"nodes": {
        "folk":  {"use": "corpus", "params": {"path": "folk"}},
        "mixed": {"use": "corpus", "params": {"path": "mixed"}},
        "good":  {"use": "filter", "in": {"corpus": "mixed", "reference": "folk"}, "params": {"min_score": 0.7}},
        "top":   {"use": "filter", "in": {"corpus": "mixed", "reference": "folk"}, "params": {"best": 3}},
        "tiny":  {"use": "filter", "in": {"corpus": "mixed"}, "params": {"metric": "note_count", "max": 5}},
        "a": {"use": "write_midi", "in": {"corpus": "good"}},
        "b": {"use": "write_midi", "in": {"corpus": "top"}},
        "c": {"use": "write_midi", "in": {"corpus": "tiny"}}}})");
    ok({"run", "filters.json", "--out", "out"});
    EXPECT_THAT(pieces_in("out/a"),
                testing::AllOf(testing::SizeIs(12), testing::Each(testing::StartsWith("5"))));
    EXPECT_THAT(pieces_in("out/b"),
                testing::AllOf(testing::SizeIs(3), testing::Each(testing::StartsWith("5"))));
    EXPECT_THAT(pieces_in("out/c"), testing::ElementsAre("700.mid"));
    EXPECT_THAT(fails(2, {"check", "filters.json", "--set", "tiny.best=2"}),
                HasSubstr("'reference'"));
}

TEST_F(Judging, AnotherMetricJoinsItsAspectAndAFittedOneNeedsAReference) {
    const Value results =
        ok({"compare", "folk", "mixed", "--metrics", "judge,theme_recurrence", "--format", "json"})
            .json();
    const Value& comparison = results["comparisons"].items()[0];
    EXPECT_TRUE(comparison["aspects"]["form"]["metrics"].contains("theme_recurrence"));
    EXPECT_FALSE(comparison["aspects"]["melody"]["metrics"].contains("pitch_count"));
    EXPECT_EQ(comparison["features"].size(), 10);
    EXPECT_THAT(fails(2, {"features", "mixed", "--metrics", "judge_sonorities"}),
                HasSubstr("fitted to a reference"));
}

} // namespace
} // namespace rostrum::test
