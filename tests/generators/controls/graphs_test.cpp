#include "support/program.hpp"

#include <support/files.hpp>
#include <support/json_text.hpp>

#include <gtest/gtest.h>

namespace rostrum::test {
namespace {

/// The first block of that language in the manual's page on wrapping a program.
std::string documented(const std::string& language) {
    const std::string page = read_file(source_dir() / "docs/1-tasks/9-wrap-a-program.md");
    const std::size_t start = page.find("```" + language + "\n") + language.size() + 4;
    return page.substr(start, page.find("```", start) - start);
}

TEST(CommandGraph, TheManualsExampleNeedsConsentAndIsCachedByItsScript) {
    const Scratch folder;
    if (run_program(folder, {"python3", "--version"}).status != 0)
        GTEST_SKIP() << "skipped: needs python3";
    const std::string script = documented("python") + "open('runs', 'a').write('x')\n";
    const std::string graph = folder.write("work/graph.json", documented("json"));
    folder.write("work/model.py", script);
    folder.write("work/tunes/three.abc",
                 "X:1\nK:C\nCDEF\n\nX:2\nK:G\nGABc d2\n\nX:3\nK:D\nDFA d4 A\n");
    const auto runs_so_far = [&] {
        const auto outcome = rostrum(folder, {"run", graph, "--allow-commands"});
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return read_file(folder / "work/runs").size();
    };
    EXPECT_EQ(rostrum(folder, {"run", graph}).status, 2);
    EXPECT_FALSE(fs::exists(folder / "work/runs"));
    EXPECT_EQ(runs_so_far(), 2);
    EXPECT_EQ(runs_so_far(), 2);
    folder.write("work/model.py", script + "# changed\n");
    EXPECT_EQ(runs_so_far(), 4);

    std::string uncached = documented("json");
    const std::string_view dependency = R"(["model.py"])";
    folder.write("work/graph.json",
                 uncached.replace(uncached.find(dependency), dependency.size(), "[]"));
    EXPECT_EQ(runs_so_far(), 6);
    EXPECT_EQ(runs_so_far(), 8);
}

TEST(CommandGraph, CountsAsAPrimerOnlyWhatIsOne) {
    const Scratch folder;
    const std::string opening = "X:1\nL:1/8\nK:C\nCDEF GABc|cBAG FEDC|";
    const std::string ending = "EGce dBGD|FAcf edcB|\n";
    folder.write("primer.abc", opening + "\n");
    folder.write("both.abc", opening + ending);
    folder.write("new.abc", "X:1\nL:1/8\nK:C\n" + ending);
    for (const std::string written : {"both", "new"}) {
        folder.write("graph.json", R"({"format": 1, "nodes": {
            "primer": {"use": "corpus", "params": {"path": "primer.abc"}},
            "model": {"use": "command", "params": {"folder": ".", "arguments": ["sh", "-c",
                      "cp )" + written +
                                       R"(.abc \"$0\"", "{out}", "{primers}"]}},
            "pieces": {"use": "sample", "in": {"model": "model", "primers": "primer"},
                       "params": {"count": 1}},
            "notes": {"use": "note_count", "in": {"corpus": "pieces"}}}})");
        const auto outcome =
            rostrum(folder, {"run", "graph.json", "--allow-commands", "--out", written});
        ASSERT_EQ(outcome.status, 0) << outcome.err;
        const Value results = read_json(folder / (written + "/results.json"));
        EXPECT_EQ(results["sets"].items().at(0)["features"]["notes"]["mean"], 16) << written;
    }
}

TEST(SensitivityGraph, EachFaultIsNoticedByTheMetricsThatShould) {
    SKIP_WITHOUT_SHARED();
    const Scratch folder;
    const auto outcome =
        rostrum(folder, {"run", source_dir() / "examples/sensitivity.json", "--out", "out", "--set",
                         "tunes.path=" + shared("data/nottingham/jigs1*.mid").string(), "--set",
                         "spoilt.count=40"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const Value results = read_json(folder / "out/results.json");
    const auto notices = [&](const std::string& damage, const char* metric) {
        for (const Value& comparison : results["comparisons"].items()) {
            if (comparison["candidate"].text().ends_with(damage))
                return comparison["features"][metric]["p_adjusted"].number() < 0.05;
        }
        throw Error("no candidate with " + damage);
    };
    EXPECT_TRUE(notices("wrong_pitches degree=0.3", "scale_consistency"));
    EXPECT_FALSE(notices("wrong_pitches degree=0.3", "note_length_histogram"));
    EXPECT_TRUE(notices("timing degree=1", "note_length_histogram"));
    EXPECT_TRUE(notices("shuffled_bars degree=1", "structureness_middle"));
    EXPECT_FALSE(notices("shuffled_bars degree=1", "pitch_class_histogram"));
    EXPECT_TRUE(notices("collapse degree=1", "pitch_class_histogram"));
}

} // namespace
} // namespace rostrum::test
