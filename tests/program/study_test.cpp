#include "program/workspace.hpp"

#include <rostrum/results.hpp>

#include <fmt/format.h>

namespace rostrum::test {
namespace {

class Studies : public Program {
protected:
    /// Twelve pieces, of which the first `spoilt` have wrong notes.
    void write_set(const std::string& folder, int spoilt) {
        for (int i = 0; i < 12; ++i) {
            Score piece = conformance::ordinary_piece(++last_piece_);
            for (std::size_t note = 0; note < piece.notes.size() && i < spoilt; note += 3)
                piece.notes[note].pitch += 1 + note % 2 * 5;
            write_piece(here, fmt::format("{}/{}.mid", folder, i), piece);
        }
    }

    results::Results compare(Arguments arguments) const {
        arguments.insert(arguments.begin(), {"compare", "folk"});
        arguments.insert(arguments.end(), {"--format", "json"});
        return results::from_value(ok(arguments).json());
    }

    static results::Study study_of(const results::Results& found) {
        return found.study.value_or(results::Study());
    }

    static std::string notes_of(const results::Results& found) {
        std::string notes;
        for (const std::string& note : found.notes) notes += note + "\n";
        return notes;
    }

    static constexpr const char* pattern = "runs/{system}/seed{seed}/epoch{epoch}";

private:
    int last_piece_ = 1000;
};

TEST_F(Studies, SeedsAreOneCandidateWhoseIntervalHoldsTheirSpread) {
    for (const int seed : {0, 1, 2}) write_set(fmt::format("runs/rnn/seed{}", seed), 4 * seed);
    write_set("held-out", 0);
    for (const Arguments& more : {Arguments(), Arguments{"--profile", "yang_lerch"}}) {
        Arguments arguments{"runs/{system}/seed{seed}", "held-out"};
        arguments.insert(arguments.end(), more.begin(), more.end());
        const results::Results found = compare(arguments);
        const results::Study study = study_of(found);
        ASSERT_EQ(found.comparisons.size(), 2);
        ASSERT_EQ(study.comparisons.size(), 3);
        double mean = 0;
        double scatter = 0;
        for (const auto& seed : study.comparisons) mean += seed.score / 3;
        for (const auto& seed : study.comparisons) scatter += std::pow(seed.score - mean, 2);
        const results::Comparison& system = found.comparisons[0];
        EXPECT_EQ(system.candidate, "rnn");
        EXPECT_NEAR(system.score, mean, 1e-12);
        const auto row = std::ranges::find(study.systems, "rnn", &results::StudyRow::system);
        EXPECT_NEAR(row->score.sd, std::sqrt(scatter / 2), 1e-12);
        EXPECT_GT(row->score.margin, 3 * row->score.sd / std::sqrt(3));
        EXPECT_NEAR(system.score_interval.low, std::max(0.0, mean - row->score.margin), 1e-12);
        EXPECT_EQ(found.sets[1].pieces, 36);
        EXPECT_EQ(found.replicates.at(2).labels, Value::object({{"system", "rnn"}, {"seed", 2}}));

        arguments.erase(arguments.begin());
        const results::Results alone = compare(arguments);
        EXPECT_EQ(found.comparisons[1].score, alone.comparisons[0].score);
        EXPECT_EQ(found.comparisons[1].score_interval.low, alone.comparisons[0].score_interval.low);
        EXPECT_EQ(found.sets[2].names, alone.sets[1].names);
    }
}

TEST_F(Studies, TheFeaturesOfASystemAreThoseOfAllItsPieces) {
    for (const int seed : {0, 1}) write_set(fmt::format("rnn/seed{}", seed), 9 * seed);
    const results::Set system = compare({"rnn/seed{seed}"}).sets.at(1);
    const results::Set pooled = compare({"rnn"}).sets.at(1);
    EXPECT_EQ(system.name, "rnn");
    for (const auto& [name, feature] : pooled.features) {
        EXPECT_NEAR(system.features.of(name).mean.at(0), feature.mean.at(0), 1e-9) << name;
        EXPECT_NEAR(system.features.of(name).sd.at(0), feature.sd.at(0), 1e-9) << name;
    }
}

TEST_F(Studies, TheBestCheckpointIsOneThatDoesNotCopy) {
    write_tunes(here, "train", 12, 300);
    for (const int seed : {1, 2}) {
        write_set(fmt::format("runs/rnn/seed{}/epoch01", seed), 12);
        write_set(fmt::format("runs/rnn/seed{}/epoch02", seed), 3);
        write_tunes(here, fmt::format("runs/rnn/seed{}/epoch03", seed), 12, seed == 1 ? 300 : 400);
        write_tunes(here, fmt::format("runs/parrot/seed{}/epoch01", seed), 12, 300);
    }
    EXPECT_EQ(compare({pattern}).sets.at(2).labels["epoch"], Value(3));
    const results::Results found = compare({pattern, "--train", "train"});
    const results::Study study = study_of(found);
    EXPECT_EQ(study.systems.at(0).labels, Value::object({{"system", "rnn"}, {"epoch", 2}}));
    EXPECT_FALSE(found.ranking.at(0).flagged);
    EXPECT_TRUE(found.ranking.at(1).flagged);
    EXPECT_TRUE(holds(notes_of(found), {"Passed over for copying: rnn epoch=3."}));
    EXPECT_TRUE(holds(read_file(here / "rostrum-out/report.html"),
                      {"The effect of epoch", "Copied share", "Typical."}));
    EXPECT_TRUE(holds(read_file(here / "rostrum-out/latex/tables/study.tex"),
                      {"rnn & 2 & 2 & \\textbf{", "never passed the audit", "\\end{table*}"}));
    EXPECT_EQ(compare({pattern, "--choose", "none"}).ranking.size(), 4);
    EXPECT_TRUE(holds(fails(2, {"compare", "folk", pattern, "--choose", "epohc"}), {"epoch"}));
    EXPECT_TRUE(holds(fails(2, {"compare", "folk", pattern, "--choose", "seed"}), {"mean"}));
}

TEST_F(Studies, APartLosesOnlyItsOwnShareOfTheLuckOfTheChoice) {
    for (const char* set : {"1/1", "1/2", "1/3", "2/1", "2/2", "2/3"})
        write_set(fmt::format("rnn/{}", set), 4);
    const results::Results chosen = compare({"rnn/{seed}/{epoch}", "--by", "track"});
    const std::string best =
        fmt::format("best=rnn/{{seed}}/{}", chosen.sets.at(1).labels["epoch"].integer());
    const results::Results plain = compare({best, "--by", "track"});
    const auto loss = [](const results::Findings& before, const results::Findings& after) {
        return before.ranking.at(0).score - after.ranking.at(0).score;
    };
    ASSERT_GT(loss(plain, chosen), 0.001);
    EXPECT_GT(std::abs(loss(plain.parts.at(1), chosen.parts.at(1)) - loss(plain, chosen)), 1e-6);
}

TEST_F(Studies, RaggedRunsAreJudgedAndNamedInAFewLines) {
    for (const char* set : {"a/seed1/epoch1", "a/seed2/epoch1", "a/seed3/epoch1"})
        write_set(fmt::format("runs/{}", set), 12);
    for (const char* set : {"a/seed1/epoch2", "a/seed2/epoch2", "a/seed1/epoch3", "b/seed1/epoch7",
                            "b/seed2/epoch9", "c/seedx/epochlast"})
        write_set(fmt::format("runs/{}", set), 0);
    fs::create_directories(here / "runs/a/seed3/epoch2");
    const Outcome outcome = ok({"compare", "folk", pattern});
    EXPECT_TRUE(holds(outcome.err, {"runs/a/seed3/epoch2"}));
    EXPECT_TRUE(
        holds(outcome.out, {"Best epoch", "Missing: a seed=3 epoch=2.", "lack them: a epoch=3.",
                            "its own best: b.", "other systems do: c."}));
    EXPECT_LT(std::ranges::count(outcome.out, '\n'), 26) << outcome.out;
    const auto found = results::from_value(read_json(here / "rostrum-out/results.json"));
    for (const results::StudyRow& row : study_of(found).systems)
        EXPECT_EQ(row.seeds, row.system == "c" ? 1 : 2);
}

TEST_F(Studies, ASeedThatWroteNothingReadableCountsAsZero) {
    write_set("rnn/seed1", 0);
    here.write("rnn/seed2/0.mid", "I cannot write music");
    const results::Results found = compare({"rnn/seed{seed}", "--by", "track"});
    EXPECT_NEAR(found.ranking.at(0).score, study_of(found).comparisons.at(0).score / 2, 1e-12);
    EXPECT_EQ(found.ranking.at(0).valid_share, 0.5);
    EXPECT_TRUE(holds(found.ranking.at(0).text, {"too few or too unlike"}));
    EXPECT_EQ(found.parts.at(0).ranking.at(0).candidate, "rnn");
}

TEST_F(Studies, PairedFiguresAreMeansOverSeedsAndChooseTheCheckpoint) {
    // The first epoch writes real music, but not the targets.
    for (const int seed : {1, 2, 3}) {
        for (int target = 100; target < 140; ++target) {
            const auto name = [&](int epoch) {
                return fmt::format("runs/rnn/seed{}/epoch{}/{}.mid", seed, epoch, target);
            };
            write_piece(here, name(1), conformance::ordinary_piece(target + 100 * seed));
            Score piece = conformance::ordinary_piece(target);
            for (std::size_t note = 0; note < piece.notes.size(); note += 2 + seed)
                ++piece.notes[note].pitch;
            write_piece(here, name(2), piece);
        }
    }
    const results::Results found = compare({pattern, "--paired"});
    const results::Study study = study_of(found);
    const results::StudyRow& row = study.systems.at(0);
    EXPECT_EQ(row.labels["epoch"], Value(2));
    const auto f1_of = [](const results::Comparison& comparison) {
        return comparison.paired ? comparison.paired->of("note_f1") : results::PairedFigure();
    };
    double f1 = 0;
    double unpaired = 0;
    for (const std::size_t set : {1U, 3U, 5U}) {
        f1 += f1_of(study.comparisons.at(set)).mean / 3;
        unpaired += study.comparisons[set].score / 3;
    }
    const results::PairedFigure pooled = f1_of(found.comparisons.at(0));
    EXPECT_NEAR(pooled.mean, f1, 1e-12);
    EXPECT_GT(pooled.mean - pooled.interval.low, 4 * row.paired.of("note_f1").sd / std::sqrt(3));
    EXPECT_NEAR(found.ranking.at(0).score, unpaired, 1e-12);
    EXPECT_TRUE(
        holds(read_file(here / "rostrum-out/latex/tables/study.tex"), {"Paired", "Chance"}));
}

TEST_F(Studies, SystemsOfOneNameInTwoPathsStayApart) {
    for (const char* set : {"old/rnn/1", "old/rnn/2", "new/rnn/1", "new/rnn/2"}) write_set(set, 0);
    const results::Results found = compare({"old/{system}/{seed}", "new/{system}/{seed}"});
    ASSERT_EQ(found.comparisons.size(), 2);
    EXPECT_NE(found.comparisons[0].candidate, found.comparisons[1].candidate);
    const results::Results plain = compare({"{system}/rnn/1"});
    EXPECT_FALSE(plain.study);
    EXPECT_EQ(plain.comparisons.at(0).candidate, "new");
}

TEST_F(Studies, PlotsKeepSystemsApartAndSpreadOutLearningRates) {
    for (const char* set : {"1e-5/1", "1e-5/2", "1e-5/3", "1e-4/1", "1e-3/1"}) {
        for (const char* system : {"big rnn", "big gpt"})
            write_set(fmt::format("{}/{}", system, set), 0);
    }
    ok({"compare", "folk", "big rnn/{lr}/{epoch}", "big gpt/{lr}/{epoch}"});
    const std::string page = read_file(here / "rostrum-out/report.html");
    EXPECT_TRUE(holds(page, {"big rnn, epoch = 1", "big gpt, epoch = 1", "lr (log scale)"}));
    EXPECT_FALSE(holds(page, {"epoch (log scale)"}));
}

TEST_F(Studies, TheTableSaysWhichIntervalsDoNotComeFromSeeds) {
    for (const char* set : {"runs/rnn/1", "runs/rnn/2", "runs/gpt/1", "held-out"})
        write_set(set, 0);
    ok({"compare", "folk", "runs/{system}/{seed}", "held-out"});
    EXPECT_TRUE(holds(read_file(here / "rostrum-out/latex/tables/study.tex"),
                      {"For held-out it covers sampling alone.", "The one seed of gpt"}));
}

TEST_F(Studies, InAGraphTheSeedOfTrainingIsTheReplicate) {
    here.write("seeds.json", R"({"format": 1, "nodes": {
        "folk":    {"use": "corpus", "params": {"path": "folk"}},
        "chain":   {"use": "markov", "in": {"corpus": "folk"}, "sweep": {"order": [1, 2], "seed": [1, 2, 3]}},
        "samples": {"use": "sample", "in": {"model": "chain"}, "params": {"count": 8}, "sweep": {"seed": [4, 5]}},
        "scores":  {"use": "compare", "in": {"reference": "folk", "candidates": "samples"}, "params": {"audit": false}}}})");
    const auto found = results::from_value(ok({"run", "seeds.json", "--format", "json"}).json());
    ASSERT_EQ(found.comparisons.size(), 2);
    EXPECT_EQ(found.comparisons[1].candidate, "samples order=2");
    EXPECT_EQ(study_of(found).systems.at(0).seeds, 3);
    EXPECT_EQ(study_of(found).systems.at(0).sets.size(), 6);
    const std::string page = read_file(here / "rostrum-out/report.html");
    EXPECT_TRUE(holds(page, {"The effect of order"}));
    EXPECT_FALSE(holds(page, {"The effect of seed"}));
}

TEST_F(Studies, AFieldOfTheReferenceIsPairedWithTheCandidates) {
    for (const char* set : {"real/jig", "real/reel", "rnn/jig/1", "rnn/jig/2", "rnn/reel/1"})
        write_set(set, 0);
    ok({"compare", "real/{style}", "rnn/{style}/{seed}"});
    const auto jigs = results::from_value(read_json(here / "rostrum-out/results.json"));
    ASSERT_EQ(jigs.ranking.size(), 1);
    EXPECT_EQ(jigs.replicates.size(), 2);
}

} // namespace
} // namespace rostrum::test
