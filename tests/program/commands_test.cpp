#include "workspace.hpp"

#include <support/digest.hpp>

namespace rostrum::test {

TEST_F(Program, RunsAGraphAndThenServesItFromTheCache) {
    const Outcome first = ok({"run", "graph.json", "--out", "out"});
    EXPECT_TRUE(holds(first.out, {"samples temperature=0.8", "out/report.html"}));
    const std::string results = read_file(here / "out/results.json");
    const Value comparisons = parse_json(results)["comparisons"];
    ASSERT_EQ(comparisons.size(), 2);
    EXPECT_GT(comparisons.items()[0]["score"].number(), 0);
    EXPECT_TRUE(comparisons.items()[0]["copying"]["copied_share"].is_number());
    EXPECT_EQ(results.find(here.path()), std::string::npos);

    fs::rename(here / "folk", here / "moved");
    const Outcome second =
        ok({"run", "graph.json", "--out", "out", "--threads", "1", "--set", "folk.path=moved"});
    EXPECT_TRUE(holds(second.err, {"chain: cached", "samples[temperature=1.2]: cached"}));
    EXPECT_EQ(read_file(here / "out/results.json"), results);
    EXPECT_EQ(ok({"cache", "list", "--format", "json"}).json().size(), 3);
}

TEST_F(Program, NeverServesAChangedFileFromTheCache) {
    ok({"train", "markov", "folk", "--out", "model"});
    const auto written = fs::last_write_time(here / "folk/100.mid");
    write_piece(here, "folk/100.mid", conformance::ordinary_piece(1));
    fs::last_write_time(here / "folk/100.mid", written);
    EXPECT_TRUE(holds(ok({"train", "markov", "folk", "--out", "model"}).err, {"making the model"}));
}

TEST_F(Program, TrainsAndGeneratesExactlyWhatIsAsked) {
    EXPECT_GT(ok({"train", "markov", "folk", "--out", "model", "--format", "json"})
                  .json()["valid_nll"]
                  .number(),
              0);
    ok({"generate", "model", "--count", "5", "--out", "pieces"});
    const std::string third = read_file(here / "pieces/002.mid");
    ok({"generate", "model", "--count", "3", "--out", "pieces", "--no-cache"});
    EXPECT_EQ(ok({"features", "pieces", "--format", "json"}).json()["pieces"].size(), 3);
    EXPECT_EQ(read_file(here / "pieces/002.mid"), third);
    const std::string before = digest_of_path(here / "folk");
    EXPECT_TRUE(
        holds(fails(1, {"generate", "model", "--count", "1", "--out", "folk"}), {"did not write"}));
    EXPECT_EQ(digest_of_path(here / "folk"), before);
}

TEST_F(Program, RefusesADamagedModelByName) {
    ok({"train", "copier", "folk", "--out", "model"});
    fs::remove_all(here / ("model/" + read_json(here / "model/model.json")["files"].keys().at(0)));
    EXPECT_TRUE(holds(fails(1, {"generate", "model", "--count", "1", "--out", "x"}),
                      {"model is damaged", "missing"}));
    EXPECT_TRUE(holds(fails(2, {"generate", "folk", "--count", "1", "--out", "x"}),
                      {"folk is not a model"}));
}

TEST_F(Program, CountsAnUnreadablePieceAndLabelsSets) {
    write_tunes(here, "other", 10, 500);
    here.write("other/=broken.mid", "MThd");
    const Outcome compared = ok({"compare", "real=folk", "mine=other", "--format", "json"});
    EXPECT_TRUE(holds(compared.err, {"skipped =broken.mid"}));
    const Value set = compared.json()["sets"].items().at(1);
    EXPECT_EQ(set["name"], "mine");
    EXPECT_EQ(set["skipped"].items().at(0)["name"], "=broken.mid");
    fs::rename(here / "other/500.mid", here / "other/=1+1.mid");
    EXPECT_TRUE(holds(ok({"features", "other", "--metrics", "pitch_count", "--format", "csv"}).out,
                      {"name,pitch_count\n", "\n\"'=1+1.mid\","}));
}

TEST_F(Program, RefusesASelectorThatMatchesNothing) {
    EXPECT_TRUE(holds(fails(2, {"compare", "folk", "folk", "--tracks", "melodie"}),
                      {"'melodie' matches no track", "did you mean 'melody'?"}));
    EXPECT_TRUE(holds(fails(1, {"compare", "folk", "folk", "--tracks", "organ"}),
                      {"'organ' matches no track"}));
    EXPECT_TRUE(
        holds(fails(1, {"compare", "folk", "folk", "--bars", "99"}), {"shorter than 99 bars"}));
}

TEST_F(Program, GatesOnThresholdsAfterWritingTheReport) {
    write_tunes(here, "other", 40, 500);
    ok({"compare", "folk", "other", "--min-score", "0.5", "--train", "folk", "--max-copying",
        "0.1"});
    EXPECT_TRUE(holds(fails(1, {"compare", "folk", "other", "--min-score", "1", "--out", "gate"}),
                      {"score of 'other'", "min_score"}));
    EXPECT_TRUE(fs::exists(here / "gate/report.html"));
    EXPECT_TRUE(
        holds(fails(1, {"compare", "folk", "other", "--train", "other", "--max-copying", "0.1"}),
              {"copied share"}));
}

TEST_F(Program, ExitsWithTwoOnAWrongCallBeforeAnyWork) {
    EXPECT_TRUE(holds(fails(2, {"compar"}), {"did you mean 'compare'"}));
    EXPECT_TRUE(holds(fails(2, {"compare", "folk", "folk", "--metric", "x"}),
                      {"did you mean '--metrics'"}));
    EXPECT_TRUE(holds(fails(2, {"features", "nowhere"}), {"nowhere"}));
    EXPECT_TRUE(holds(fails(2, {"run", "graph.json", "--set", "scores.metrics=yang"}),
                      {"node 'scores'", "yang_lerch"}));
    EXPECT_TRUE(holds(fails(2, {"train", "command", "--set", "arguments=touch", "--out", "x"}),
                      {"--allow-commands"}));
    EXPECT_FALSE(fs::exists(here / "cache"));
}

TEST_F(Program, ReadsAGraphAsPeopleSaveIt) {
    const std::string clean = ok({"run", "graph.json", "--format", "json"}).out;
    std::string saved = "\xEF\xBB\xBF// für später\r\n";
    for (const char letter : read_file(here / "graph.json"))
        saved += letter == '\n' ? "\r\n" : std::string(1, letter);
    here.write("曲 ü/graph.json", saved);
    fs::rename(here / "folk", here / "曲 ü/folk");
    const std::string german = "export LOCPATH=$PWD LC_ALL=de_DE.UTF-8; ";
    ASSERT_EQ(
        shell("localedef -i de_DE -f UTF-8 ./de_DE.UTF-8; " + german + "locale decimal_point").out,
        ",\n")
        << "needs the sources of locales: ./run system-packages";
    EXPECT_EQ(shell(german + "rostrum run '曲 ü/graph.json' --format json --no-cache").out, clean);
}

TEST_F(Program, LooksForNoLibraryInTheWorkingFolder) {
    for (const char* name : {"libtbb.so.12", "libfmt.so.12", "libarchive.so.13"})
        here.write(name, "not a library");
    const Outcome outcome = shell("tar cf folk.tar folk; rostrum compare folk.tar folk");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST_F(Program, LoadsLibTorchOnlyToTrainOrSample) {
    if (!WITH_TORCH) GTEST_SKIP() << "skipped: built without LibTorch";
    const auto loads_torch = [&](const std::string& command) {
        const Outcome outcome = shell("LD_DEBUG=files rostrum " + command);
        EXPECT_EQ(outcome.status, 0) << command;
        return outcome.err.find("libtorch") != std::string::npos;
    };
    EXPECT_FALSE(loads_torch("compare folk folk --train folk"));
    EXPECT_FALSE(loads_torch("features folk"));
    EXPECT_FALSE(loads_torch("check " + (source_dir() / "examples/demo.json").string()));
    EXPECT_FALSE(loads_torch("plugins basic_rnn"));
    EXPECT_TRUE(loads_torch("train basic_rnn folk --set steps=1 --out model"));
}

} // namespace rostrum::test
