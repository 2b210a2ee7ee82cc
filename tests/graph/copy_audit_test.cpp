#include "evaluate/fixtures.hpp"
#include "program/workspace.hpp"

#include <fmt/format.h>

namespace rostrum::test {

class CopyAudit : public Program {
protected:
    CopyAudit() {
        for (std::uint64_t seed = 1; const char* folder : {"real", "old", "new"})
            saved_set(here, folder, random_tunes(12, seed++, {.notes = 128}));
        // Each piece opens with a quarter of its own, and goes on with a piece of `old`.
        std::vector<Score> late = random_tunes(12, 4, {.notes = 42});
        const std::vector<Score> old = random_tunes(12, 2, {.notes = 128});
        for (std::size_t i = 0; i < late.size(); ++i) {
            const Tick end = late[i].view().end();
            for (const Note& note : old[i].notes)
                late[i].add_note(0, end + note.start, end + note.end, note.pitch);
        }
        saved_set(here, "late", late);
    }

    /// The results of `nodes`, which follow a corpus node for each folder.
    Value results_of(const std::string& nodes) const {
        here.write("study.json", R"({"nodes": {
            "real": {"use": "corpus", "params": {"path": "real"}},
            "old":  {"use": "corpus", "params": {"path": "old"}},
            "new":  {"use": "corpus", "params": {"path": "new"}},
            "late": {"use": "corpus", "params": {"path": "late"}},)" +
                                     nodes + "}}");
        return parse_json(ok({"run", "study.json", "--format", "json", "--plugin-path",
                              build_dir() / "tests/fixtures/parrot"})
                              .out);
    }

    static double share(const Value& results, std::size_t candidate = 0) {
        return results["comparisons"].items().at(candidate)["copying"]["copied_share"].number();
    }

    static Arguments training_sets(const Value& results) {
        Arguments names;
        for (const Value& set : results["sets"].items()) {
            if (set["role"] == Value("train")) names.push_back(set["name"].text());
        }
        return names;
    }

    bool report_shows_a_source() const {
        return holds(read_file(here / "rostrum-out/report.html"), {"Most copied.", "Its source."});
    }
};

TEST_F(CopyAudit, ReadsWholePiecesWhenExcerptsAreMeasured) {
    const auto compare = [&](const Arguments& options) {
        Arguments arguments{"compare", "real", "late", "--train", "old", "--format", "json"};
        arguments.insert(arguments.end(), options.begin(), options.end());
        return parse_json(ok(arguments).out);
    };
    const double whole = share(compare({}));
    EXPECT_NEAR(whole, 0.75, 0.03);
    EXPECT_EQ(share(compare({"--bars", "4"})), whole);
    EXPECT_EQ(share(compare({"--seconds", "8"})), whole);
    EXPECT_TRUE(report_shows_a_source());
}

TEST_F(CopyAudit, ReadsWholePiecesBehindExcerptNodes) {
    const auto share_with = [&](const std::string& cut) {
        return share(results_of(R"(
            "cut":    {"use": "excerpt", "in": {"corpus": "late"}, "params": )" +
                                cut + R"(},
            "melody": {"use": "select", "in": {"corpus": "cut"}, "params": {"tracks": "melody"}},
            "known":  {"use": "excerpt", "in": {"corpus": "old"}, "params": {"bars": 4}},
            "scores": {"use": "compare", "in": {"reference": "real", "candidates": "melody", "train": "known"}})"));
    };
    EXPECT_NEAR(share_with(R"({"bars": 4})"), 0.75, 0.03);
    // An opening that the user passes over may be a primer, so only it is left out.
    EXPECT_GT(share_with(R"({"bars": 4, "start": 1})"), share_with(R"({"bars": 4})"));
}

TEST_F(CopyAudit, ReadsTheWholeOfTheExcerptsThatASubsetKeeps) {
    for (const std::string subset : {"take", "split"}) {
        const Value results = results_of(fmt::format(
            R"("cut":    {{"use": "excerpt", "in": {{"corpus": "late"}}, "params": {{"bars": 4}}}},
               "take":   {{"use": "take", "in": {{"corpus": "cut"}}, "params": {{"count": 5}}}},
               "split":  {{"use": "split", "in": {{"corpus": "cut"}}, "params": {{"valid": 0, "test": 0.5}}}},
               "scores": {{"use": "compare", "in": {{"reference": "real", "candidates": "{}", "train": "old"}}}})",
            subset == "split" ? "split.test" : subset));
        EXPECT_NEAR(share(results), 0.75, 0.03);
        EXPECT_EQ(Value(results["comparisons"].items().at(0)["copying"]["pieces"].size()),
                  results["sets"].items().at(1)["pieces"]);
    }
}

TEST_F(CopyAudit, ReadsWholePiecesBehindATransformPlugin) {
    const Value results = results_of(R"(
        "cut":    {"use": "excerpt", "in": {"corpus": "late"}, "params": {"bars": 4}},
        "passed": {"use": "unchanged", "in": {"corpus": "cut"}},
        "scores": {"use": "compare", "in": {"reference": "real", "candidates": "passed", "train": "old"}})");
    EXPECT_NEAR(share(results), 0.75, 0.03);
}

TEST_F(CopyAudit, ATrainingSetShowsTheDigestThatItHasInAnyOtherRole) {
    const Value sets =
        ok({"compare", "old", "new", "--train", "old", "--format", "json"}).json()["sets"];
    EXPECT_EQ(sets.items().at(2)["digest"], sets.items().at(0)["digest"]);
    EXPECT_NE(sets.items().at(2)["digest"], sets.items().at(1)["digest"]);
}

TEST_F(CopyAudit, EachCandidateMeetsItsOwnTrainingSet) {
    const Value results = results_of(R"(
        "grid":    {"use": "quantize", "in": {"corpus": "old"}},
        "chain":   {"use": "markov", "in": {"corpus": "grid"}, "params": {"order": 1}},
        "copier":  {"use": "copier", "in": {"corpus": "new"}},
        "written": {"use": "sample", "in": {"model": "chain"}, "params": {"count": 12}},
        "copied":  {"use": "sample", "in": {"model": "copier"}, "params": {"count": 12}},
        "scores":  {"use": "compare", "in": {"reference": "real", "candidates": ["written", "copied", "late"]}})");
    EXPECT_EQ(share(results, 0), 0);
    EXPECT_EQ(share(results, 1), 1);
    // Pieces of unknown origin meet all the training sets.
    EXPECT_NEAR(share(results, 2), 0.75, 0.03);
    EXPECT_EQ(results["ranking"].items().at(0)["candidate"], Value("written"));
    EXPECT_EQ(training_sets(results),
              (Arguments{"(training set of written)", "(training set of copied)",
                         "(training set of late)"}));
    EXPECT_EQ(results["comparisons"].items().at(1)["audited"]["train"],
              Value("(training set of copied)"));
    EXPECT_TRUE(report_shows_a_source());
}

TEST_F(CopyAudit, AnExtensionIsPartOfTheTrainingSet) {
    const std::string models = R"(
        "base":     {"use": "parrot", "in": {"corpus": "old"}},
        "extended": {"use": "extend", "in": {"model": "base", "corpus": "new"}},
        "before":   {"use": "sample", "in": {"model": "base"}, "params": {"count": 8}},
        "after":    {"use": "sample", "in": {"model": "extended"}, "params": {"count": 8}},
        "scores":   {"use": "compare", "in": {"reference": "real", "candidates": ["before", "after"])";
    for (const char* train : {"", R"(, "train": "old")"}) {
        const Value results = results_of(models + train + "}}");
        EXPECT_EQ(share(results, 0), 1);
        EXPECT_EQ(share(results, 1), 1);
        EXPECT_EQ(training_sets(results).size(), 2U);
    }
}

} // namespace rostrum::test
