#include "program/workspace.hpp"
#include "support/places.hpp"

#include <rostrum/builder.hpp>
#include <rostrum/music/edit.hpp>
#include <rostrum/results.hpp>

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

/// An ordinary piece whose tune is a semitone and two octaves up in bar 11.
Score with_spoilt_bar(std::uint64_t seed) {
    Score piece = conformance::ordinary_piece(seed);
    for (Note& note : piece.notes) {
        if (note.track == 0 && note.start / (4 * piece.ticks_per_quarter) == 10) note.pitch += 25;
    }
    return piece;
}

TEST_F(Judging, FindingsCountTheFilesOwnBarsWhateverIsDoneToThePiece) {
    for (int seed = 0; seed < 8; ++seed) {
        const std::string name = std::to_string(seed) + ".mid";
        Score piece = with_spoilt_bar(seed);
        write_piece(here, "plain/" + name, piece);
        piece.primer_end = 10 * piece.ticks_per_quarter;
        write_piece(here, "primed/" + name, piece);
        // The same sound in sixteenths for eighths, which the judge doubles again.
        piece = with_spoilt_bar(seed);
        piece.normalise();
        piece.ticks_per_quarter *= 2;
        piece.tempos[0].seconds_per_quarter *= 2;
        piece.metres[0] = {0, 2, 4};
        write_piece(here, "halved/" + name, piece);
    }
    const Value pieces =
        ok({"judge", "folk", "plain", "primed", "halved", "--format", "json"}).json()["pieces"];
    ASSERT_EQ(pieces.size(), 24);
    for (const Value& piece : pieces.items()) {
        const Value& worst = piece["findings"].items().at(0);
        EXPECT_EQ(worst["bars"].numbers()[0], 11) << to_json(piece);
        EXPECT_EQ(worst["ticks"].numbers()[0], 40 * 480) << to_json(piece);
        EXPECT_EQ(worst["track"], "Melody") << to_json(piece);
    }
    EXPECT_THAT(ok({"judge", "folk", "plain/0.mid"}).out, testing::ContainsRegex("11.*Melody"));
    EXPECT_THAT(ok({"compare", "folk", "halved"}).out, HasSubstr("were doubled"));
}

TEST_F(Judging, ASystemsProblemsAreSaidOnceWorstFirstWithPassages) {
    write_tunes(here, "alike", 30, 300);
    const auto all =
        results::from_value(ok({"compare", "folk", "mixed", "alike", "--format", "json"}).json());
    EXPECT_EQ(all.comparisons[1].problems.size(), 0);
    const auto& problems = all.comparisons[0].problems;
    EXPECT_TRUE(std::ranges::is_sorted(problems, {}, &results::Problem::score));
    ASSERT_EQ(std::ranges::count(problems, "harmony", &results::Problem::aspect), 1);
    const auto& problem = *std::ranges::find(problems, "harmony", &results::Problem::aspect);
    EXPECT_THAT(problem.metrics, testing::IsSupersetOf({"judge_key_clarity", "judge_dissonance",
                                                        "judge_sonorities"}));
    const auto example = problem.example.value_or(results::Passage());
    const auto real = problem.real.value_or(results::Passage());
    EXPECT_THAT(example.piece, testing::StartsWith("6"));
    EXPECT_EQ(real.set, "folk");
    EXPECT_EQ(real.bars[1] - real.bars[0], example.bars[1] - example.bars[0]);
    const auto& judged = all.sets[1].judged;
    const auto shown = std::ranges::find(judged, example.piece, &results::JudgedPiece::name);
    ASSERT_NE(shown, judged.end());
    EXPECT_FALSE(shown->findings.empty());
    EXPECT_EQ(all.sets[1].aspects.of("harmony").size(), 25);
    EXPECT_THAT(ok({"compare", "folk", "mixed"}).out,
                testing::AllOf(HasSubstr(problem.text), HasSubstr("Hear " + example.piece)));
}

TEST_F(Judging, OneRootFaultIsOneProblemAndTwoAreTwo) {
    SKIP_WITHOUT_SHARED();
    fs::create_directory_symlink(shared("data/chorales"), here / "chorales");
    here.write("faults.json", R"({"format": 1, "nodes": {
        "real": {"use": "corpus", "params": {"path": "chorales/train"}},
        "other": {"use": "corpus", "params": {"path": "chorales/valid"}},
        "damage": {"use": "damage", "in": {"corpus": "other"}},
        "once": {"use": "sample", "in": {"model": "damage"}, "params": {"count": 60, "degree": 1},
                 "sweep": {"fault": ["late_track", "track_in_other_key", "octave_jumps"]}},
        "late": {"use": "sample", "in": {"model": "damage"},
                 "params": {"count": 60, "degree": 1, "fault": "late_track"}},
        "again": {"use": "damage", "in": {"corpus": "late"}},
        "twice": {"use": "sample", "in": {"model": "again"},
                  "params": {"count": 60, "degree": 1, "fault": "random_dynamics"}},
        "scores": {"use": "compare", "in": {"reference": "real", "candidates": ["once", "twice"]},
                   "params": {"audit": false}}}})");
    std::vector<std::string> said;
    for (const auto& comparison :
         results::from_value(ok({"run", "faults.json", "--format", "json"}).json()).comparisons) {
        std::string& all = said.emplace_back();
        for (const results::Problem& problem : comparison.problems) all += problem.text;
    }
    EXPECT_THAT(said,
                testing::ElementsAre("The tracks are out of step.", "Notes stray from the key.",
                                     "The melody takes odd steps and leaps.",
                                     "The tracks are out of step.The loudness jumps about."));
}

TEST_F(Judging, TheValidShareIsSaidOnce) {
    for (int i = 0; i < 25; ++i) here.write("mixed/" + std::to_string(i) + "x.mid", "I cannot.");
    const std::string said = ok({"compare", "folk", "mixed"}).out;
    ASSERT_THAT(said, HasSubstr("48% of its pieces are valid"));
    EXPECT_EQ(said.find(" are valid"), said.rfind(" are valid"));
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
