#include "faults/faults.hpp"
#include "judge/rig.hpp"

#include <rostrum/music/excerpt.hpp>

#include <gtest/gtest.h>

namespace rostrum::test {
namespace {

class MadeUpTunes : public testing::Test {
protected:
    double aspect(const judge::Verdict& verdict, const std::string& name) const {
        const auto& names = default_panel().aspects();
        return verdict.aspects.at(std::ranges::find(names, name) - names.begin()).score.value;
    }

    JudgeRig rig{made_up_tunes(0, 60)};
    Scores held_out = made_up_tunes(100, 60);
};

TEST_F(MadeUpTunes, HeldOutTunesLieAtTheCeilingAndAreNotDetected) {
    const auto verdict = rig.verdict(held_out);
    EXPECT_GT(verdict.overall.ceiling, 0.9);
    EXPECT_NEAR(verdict.overall.score.value, verdict.overall.ceiling, 0.02);
    EXPECT_NEAR(verdict.detection.value, 0.5, 0.15);
}

TEST_F(MadeUpTunes, APieceOfTheReferenceIsScoredByModelsThatLackIt) {
    const auto copies = rig.verdict(made_up_tunes(0, 60));
    for (const judge::MetricGap& gap : copies.gaps) EXPECT_EQ(gap.mean, gap.reference_mean);
    for (const judge::MetricGap& gap : rig.verdict(held_out).gaps)
        EXPECT_LT(std::abs(gap.shift), 0.6);
}

TEST_F(MadeUpTunes, NothingInaudibleMovesTheScore) {
    const double score = rig.score(held_out);
    const auto expect_same = [&](const char* what, auto change) {
        EXPECT_NEAR(rig.score(changed(held_out, change)), score, 0.005) << what;
    };
    expect_same("key",
                [](Score& piece, Random& random) { transpose(piece, random.between(-5, 5)); });
    expect_same("resolution and silence", [](Score& piece, Random&) {
        for (Note& note : piece.notes)
            note = {note.start / 5 + 131, note.end / 5 + 131, note.pitch, note.velocity,
                    note.track};
        piece.ticks_per_quarter /= 5;
    });
    expect_same("order and names", [](Score& piece, Random&) {
        for (Note& note : piece.notes) note.track = 1 - note.track;
        piece.tracks = {{"Melody"}, {"Bass"}};
    });
    expect_same("slightly uneven velocities", [](Score& piece, Random& random) {
        for (Note& note : piece.notes) note.velocity += random.between(-3, 3);
    });
    expect_same("an exporter's defaults", [](Score& piece, Random&) {
        for (Note& note : piece.notes) note.velocity = 64;
        for (Score::Part& track : piece.tracks) track.program = 73;
        piece.add_tempo(0, 100);
        piece.metres = {{0, 1, 4}};
    });
}

TEST_F(MadeUpTunes, APulseThatIsWrittenInSecondsIsFollowed) {
    const auto at_85 = [](Score& piece, Random&) { piece.add_tempo(0, 85); };
    // The file says 120, and the true tempo drifts around 85 by a few hundredths.
    const auto in_seconds = [](Score& piece, Random&) {
        const auto warp = [](Tick tick) {
            const auto at = static_cast<double>(tick);
            return static_cast<Tick>(at * 120 / 85 + 400 * std::sin(at / 10000));
        };
        for (Note& note : piece.notes) {
            note.start = warp(note.start);
            note.end = warp(note.end);
        }
    };
    JudgeRig slow(changed(made_up_tunes(0, 60), at_85));
    EXPECT_NEAR(slow.score(changed(held_out, in_seconds)), slow.score(changed(held_out, at_85)),
                0.05);
}

TEST_F(MadeUpTunes, AFaultLowersItsOwnAspectAndIsNotAveragedAway) {
    const auto uneven = rig.verdict(changed(held_out, [](Score& piece, Random& random) {
        controls::change_dynamics(piece, 1, random);
    }));
    EXPECT_LT(aspect(uneven, "expression"), 0.4);
    EXPECT_GT(aspect(uneven, "melody"), 0.85);
    EXPECT_LT(uneven.overall.score.value, 0.5);
    EXPECT_GT(uneven.detection.value, 0.95);
}

TEST_F(MadeUpTunes, TheScoreFallsWithTheDegreeOfEachFault) {
    for (const controls::Fault& fault : controls::faults) {
        if (fault.name == "random_drums") continue;
        double last = rig.score(held_out);
        for (const double degree : {0.3, 0.6, 1.0}) {
            const double score = rig.score(changed(held_out, [&](Score& piece, Random& random) {
                fault.spoil(piece, degree, random);
            }));
            EXPECT_LT(score, last) << fault.name << " " << degree;
            last = score;
        }
        EXPECT_LT(last, 0.75) << fault.name;
    }
}

TEST_F(MadeUpTunes, AGrossFaultInSomePiecesLowersTheSet) {
    Scores pieces = held_out;
    for (std::size_t i = 0; i < pieces.size(); i += 2) transpose(pieces[i], -24);
    EXPECT_LT(rig.score(pieces), rig.score(held_out) - 0.1);
}

TEST_F(MadeUpTunes, AnExcerptHasNoEndingButItsContinuationHas) {
    Score excerpt;
    cut_excerpt(held_out[0].view(), 0, 4 * 4 * 480, excerpt);
    EXPECT_TRUE(is_cut_short(excerpt.view()));
    excerpt.notes = held_out[0].notes;
    EXPECT_FALSE(is_cut_short(excerpt.view()));
    cut_excerpt(held_out[0].view(), 0, held_out[0].view().end(), excerpt);
    EXPECT_FALSE(is_cut_short(excerpt.view()));
}

TEST_F(MadeUpTunes, TheMostTypicalPieceOverAndOverScoresLow) {
    const auto scores = rig.verdict(held_out).piece_scores;
    const auto best =
        std::ranges::max_element(scores, {}, [](const auto& piece) { return piece.back(); });
    EXPECT_LT(rig.score(Scores(60, held_out[best - scores.begin()])), 0.45);
}

TEST_F(MadeUpTunes, AnAspectThatTheReferenceLacksIsLeftOut) {
    const auto solo = [](Score& piece, Random&) { keep_tracks(piece, {true, false}); };
    const auto verdict =
        JudgeRig(changed(made_up_tunes(0, 40), solo)).verdict(changed(held_out, solo));
    EXPECT_TRUE(std::isnan(aspect(verdict, "ensemble")));
    EXPECT_GT(verdict.overall.score.value, 0.88);
}

TEST_F(MadeUpTunes, TheLongerSideIsCut) {
    const auto openings = rig.verdict(changed(held_out, [](Score& piece, Random&) {
        slice(Score(piece).view(), 0, 16 * 4 * 480, piece);
    }));
    EXPECT_NE(openings.cut, judge::Cut::whole);
    EXPECT_NEAR(openings.overall.score.value, openings.overall.ceiling, 0.05);
    const Scores long_tunes = made_up_tunes(100, 30, 4);
    EXPECT_GT(rig.score(long_tunes), 0.87);
    // What comes after the reference's length is heard too.
    EXPECT_LT(rig.score(changed(
                  long_tunes,
                  [](Score& piece, Random& random) { controls::loop_bars(piece, 0.5, random); })),
              0.6);
}

TEST_F(MadeUpTunes, OnlyTheEnsembleHearsAGivenTrack) {
    const auto give_tune = [](Score& piece, Random&) { piece.tracks[0].is_given = true; };
    JudgeRig accompanist(changed(made_up_tunes(0, 60), give_tune));
    const Scores fitting = changed(held_out, give_tune);
    const auto clashing = accompanist.verdict(changed(fitting, controls::transpose_melody));
    EXPECT_EQ(aspect(clashing, "harmony"), aspect(accompanist.verdict(fitting), "harmony"));
    EXPECT_LT(aspect(clashing, "ensemble"), 0.4);
}

TEST_F(MadeUpTunes, ADroneScoresBelowEveryRealPieceAndOnePieceIsNoReference) {
    Scores pieces = held_out;
    for (Note& note : pieces[0].notes) note.pitch = note.track == 0 ? 72 : note.pitch;
    const auto scores = rig.verdict(pieces).piece_scores;
    for (std::size_t i = 1; i < scores.size(); ++i)
        EXPECT_LT(scores[0].back(), scores[i].back() - 0.1);
    EXPECT_TRUE(std::isnan(JudgeRig(made_up_tunes(0, 1, 4)).score(held_out)));
}

TEST_F(MadeUpTunes, PiecesOfOneOriginCountOnce) {
    Scores related = held_out;
    for (std::size_t i = 0; i < related.size(); ++i) related[i].origin = std::to_string(i / 10);
    EXPECT_EQ(rig.verdict(related).units, 6);
}

TEST_F(MadeUpTunes, AnEmptyPieceScoresNothing) {
    held_out[3] = Score();
    const auto verdict = rig.verdict(held_out);
    EXPECT_EQ(verdict.piece_scores[3].back(), 0);
    EXPECT_EQ(verdict.units, 59);
    EXPECT_TRUE(std::isnan(rig.score({Score()})));
}

TEST_F(MadeUpTunes, AnyMetricJoinsItsAspectAndIsGivenOneKey) {
    const judge::Panel panel({{"classes", configured("pitch_class_histogram")},
                              {"theme", configured("theme_recurrence")}});
    EXPECT_EQ(panel.aspects(), (std::vector<std::string>{"melody", "form"}));
    JudgeRig own(made_up_tunes(0, 60), panel);
    EXPECT_NEAR(own.score(changed(held_out, [](Score& piece, Random&) { transpose(piece, 3); })),
                own.score(held_out), 1e-6);
    const auto shuffled = own.verdict(changed(
        held_out, [](Score& piece, Random& random) { controls::shuffle_bars(piece, 1, random); }));
    EXPECT_GT(shuffled.aspects[0].score.value, 0.9);
    EXPECT_LT(shuffled.aspects[1].score.value, 0.5);
}

} // namespace
} // namespace rostrum::test
