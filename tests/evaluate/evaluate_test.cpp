#include "evaluate/fixtures.hpp"
#include "evaluate/rows.hpp"
#include "runtime/parallel.hpp"

#include <rostrum/music/edit.hpp>
#include <support/json_text.hpp>

#include <gtest/gtest.h>

namespace rostrum::test {
namespace {

using Scores = std::vector<Score>;
using Texts = std::vector<std::string>;

Texts each(const Value& list, const char* key) {
    Texts texts;
    for (const Value& item : list.items()) texts.push_back(to_text(item[key]));
    return texts;
}

template <class Change> Scores changed(Scores scores, Change change) {
    std::ranges::for_each(scores, change);
    return scores;
}

void add_bass(Score& score) {
    const std::uint32_t track = score.add_track("Bass", 33);
    for (int bar = 0; bar < 8; ++bar)
        score.add_note(track, bar * 1920, bar * 1920 + 960, 36 + bar % 3);
}

class Evaluate : public ::testing::Test {
protected:
    Evaluate() { reference(random_tunes(60, 1)); }

    void reference(Scores scores) {
        evaluation_.reference =
            saved_set(folder_, fmt::format("real{}", references_++), std::move(scores));
    }
    void candidate(const std::string& name, Scores scores) {
        evaluation_.candidates.push_back(saved_set(folder_, name, std::move(scores)));
    }
    const Value& run() { return results_ = to_value(evaluate::evaluate(evaluation_, {})); }
    const Value& comparison(std::size_t index = 0) const {
        return results_["comparisons"].items().at(index);
    }
    const Value& set(std::size_t index) const { return results_["sets"].items().at(index); }

    Scratch folder_;
    evaluate::Evaluation evaluation_ = nine_features();

private:
    int references_ = 0;
    Value results_;
};

TEST_F(Evaluate, RanksCandidatesAndSaysWhereTheyDepart) {
    candidate("leaping", random_tunes(60, 2, {.widest_step = 9}));
    candidate("alike", random_tunes(60, 3));
    candidate("also alike", random_tunes(60, 4));
    const Value& results = run();
    EXPECT_EQ(each(results["ranking"], "candidate").back(), "leaping");
    const Texts ahead = each(results["verdicts"], "ahead");
    EXPECT_EQ(ahead[0], "null");
    EXPECT_TRUE(ahead[1].ends_with("alike") && ahead[2].ends_with("alike"));
    EXPECT_TRUE(each(comparison(0)["departures"], "text")
                    .at(0)
                    .starts_with("It is higher in pitch interval"));
    EXPECT_EQ(comparison(1)["departures"].size(), 0U);
    EXPECT_EQ(comparison(1)["warnings"].size(), 0U);
    EXPECT_LT(comparison(0)["score_interval"].numbers()[1], comparison(0)["ceiling"].number());
    EXPECT_EQ(comparison(0)["ceiling_sizes"], Value::list({30, 30}));
    EXPECT_NE(results["blind_spots"].items().at(0).text().find("form"), std::string::npos);
    EXPECT_EQ(to_json(results).find(folder_.path().string()), std::string::npos);
}

TEST_F(Evaluate, ACopierIsFlaggedAndNotFirst) {
    evaluation_.training_sets = {{"train", {evaluation_.reference->pieces}}};
    evaluation_.set_metrics = {{"copying", configured("copying")}};
    candidate("copier", random_tunes(60, 1));
    candidate("honest", random_tunes(60, 2, {.widest_step = 9}));
    const Value& results = run();
    EXPECT_GT(comparison(0)["score"].number(), comparison(1)["score"].number());
    EXPECT_EQ(comparison(0)["copying"]["copied_share"].number(), 1);
    EXPECT_EQ(each(results["ranking"], "candidate"), (Texts{"honest", "copier"}));
    EXPECT_EQ(each(results["ranking"], "flagged"), (Texts{"false", "true"}));
    EXPECT_EQ(each(results["verdicts"], "ahead"), Texts{"null"});
}

TEST_F(Evaluate, SaysWhereSetsAreNotLikeForLike) {
    candidate("length", random_tunes(30, 2, {.notes = 150}));
    candidate("key", changed(random_tunes(30, 2), [](Score& score) { transpose(score, 6); }));
    candidate("tempo", random_tunes(30, 2, {.bpm = 70}));
    candidate("tracks", changed(random_tunes(30, 2), add_bass));
    for (const Value& compared : run()["comparisons"].items())
        EXPECT_EQ(each(compared["warnings"], "kind"), Texts{compared["candidate"].text()});
}

TEST_F(Evaluate, ContinuationsAreMeasuredWithoutTheirPrimer) {
    candidate("plain", random_tunes(5, 2));
    candidate("primed", changed(random_tunes(5, 2), [](Score& score) {
                  for (Note& note : score.notes)
                      note = {note.start + 1920, note.end + 1920, note.pitch, 100, 0};
                  score.add_note(0, 0, 1920, 20);
                  score.primer_end = 1920;
              }));
    run();
    EXPECT_EQ(set(2)["primers_removed"], Value(5));
    EXPECT_EQ(set(2)["values"], set(1)["values"]);
}

TEST_F(Evaluate, ComparesTracksAndFamiliesApart) {
    reference(changed(random_tunes(30, 1), add_bass));
    candidate("both", changed(random_tunes(30, 2), add_bass));
    candidate("no bass", random_tunes(30, 2));
    evaluation_.by = {"track", "family"};
    const Value& parts = run()["parts"];
    ASSERT_EQ(each(parts, "name"), (Texts{"Bass", "Tune", "bass", "piano"}));
    EXPECT_EQ(parts.items()[0]["comparisons"].items()[1]["score"], Value(0));
    EXPECT_EQ(parts.items()[2]["sets"].items()[1]["features"]["note_count"]["mean"], Value(8));
    const Texts tune_scores = each(parts.items()[1]["comparisons"], "score");
    EXPECT_EQ(tune_scores[0], tune_scores[1]);
}

TEST_F(Evaluate, PastThePairLimitMeansStillUseEveryPiece) {
    candidate("made", random_tunes(10, 2));
    const Value whole = run()["sets"].items()[0];
    evaluation_.pair_limit = 25;
    const std::string results = to_json(run());
    EXPECT_EQ(set(0)["sampled"], Value(25));
    EXPECT_EQ(set(0)["features"], whole["features"]);
    EXPECT_FALSE(set(0).contains("values"));
    EXPECT_TRUE(set(1).contains("values"));
    const auto one_thread = runtime::limit_threads(1);
    EXPECT_EQ(to_json(run()), results);
}

TEST_F(Evaluate, MeansAndDeviationsWorkedOnPaper) {
    Scores scores = random_tunes(4, 2);
    for (std::size_t i = 0; i < scores.size(); ++i)
        scores[i].notes.resize(std::array{1, 2, 4, 9}[i]);
    evaluation_.reference.reset();
    candidate("few", scores);
    EXPECT_EQ(run()["comparisons"].size(), 0U);
    EXPECT_DOUBLE_EQ(set(0)["features"]["note_count"]["mean"].number(), 4);
    EXPECT_DOUBLE_EQ(set(0)["features"]["note_count"]["sd"].number(), std::sqrt(38.0 / 3));
    EXPECT_EQ(set(0)["features"]["pitch_interval"]["undefined"], Value(1));
}

TEST_F(Evaluate, DegenerateSetsGetAnAnswerOrAReason) {
    candidate("two", random_tunes(2, 2));
    candidate("silent", changed(random_tunes(9, 2), [](Score& score) { score.notes.clear(); }));
    const Score tune = random_tunes(1, 2).front();
    candidate("one tune",
              changed(random_tunes(30, 2), [&](Score& score) { score.notes = tune.notes; }));
    run();
    EXPECT_EQ(comparison(0)["score"], Value(0));
    EXPECT_TRUE(comparison(0)["score_interval"].is_null());
    EXPECT_EQ(comparison(0)["notes"].size(), 1U);
    EXPECT_TRUE(comparison(0)["features"]["pitch_count"]["oa"].is_null());
    EXPECT_TRUE(comparison(0)["features"]["pitch_count"]["note"].is_text());
    EXPECT_LT(comparison(1)["score"].number(), 0.01);
    EXPECT_EQ(set(2)["empty"], Value(9));
    EXPECT_LT(comparison(2)["score"].number(), 0.3);

    reference(random_tunes(2, 3));
    run();
    EXPECT_TRUE(comparison(2)["score"].is_null());
    EXPECT_EQ(comparison(2)["notes"].size(), 1U);
    evaluation_.metrics.clear();
    EXPECT_EQ(run()["ranking"].size(), 3U);
}

TEST_F(Evaluate, NamesWhatItSkippedAndWhatStandsOut) {
    Scores scores = random_tunes(12, 2);
    scores[7].add_note(0, 0, 90'000, 5);
    folder_.write("made/broken.mid", "MThd");
    candidate("made", scores);
    run();
    EXPECT_EQ(each(set(1)["skipped"], "name"), Texts{"broken.mid"});
    EXPECT_EQ(each(set(1)["outlying"], "name").at(0), "007.mid");
    EXPECT_EQ(set(1)["pieces"], Value(12));
}

TEST_F(Evaluate, ResultsReadBackFromTheirJson) {
    evaluation_.training_sets = {{"train", {evaluation_.reference->pieces}}};
    evaluation_.set_metrics = {{"copying", configured("copying")}};
    evaluation_.by = {"family"};
    candidate("leaping", random_tunes(20, 2, {.notes = 150, .widest_step = 9}));
    candidate("two", random_tunes(2, 1));
    const std::string text = to_json(run());
    EXPECT_EQ(to_json(to_value(results::from_value(parse_json(text)))), text);
}

TEST_F(Evaluate, ExcerptsOfOnePieceGiveNoInterval) {
    candidate("cut", changed(random_tunes(30, 2), [](Score& score) { score.origin = "song"; }));
    run();
    EXPECT_TRUE(comparison()["score"].is_number());
    EXPECT_TRUE(comparison()["score_interval"].is_null());
    EXPECT_EQ(comparison()["notes"].size(), 1U);
}

TEST_F(Evaluate, StreamsRowsInOrder) {
    const evaluate::Features features(evaluation_.metrics);
    const Scores scores = random_tunes(60, 1);
    std::size_t index = 0;
    evaluation_.reference->pieces.map([&](Score& score) -> corpus::Commit {
        return [&, name = score.name, row = features.measure(score.view())] {
            EXPECT_EQ(name, scores[index].name);
            EXPECT_EQ(features.all()[5].in(row)[0], scores[index++].notes.size());
        };
    });
    EXPECT_EQ(index, scores.size());
}

} // namespace
} // namespace rostrum::test
