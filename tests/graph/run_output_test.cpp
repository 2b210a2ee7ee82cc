#include "program/workspace.hpp"

#include <support/digest.hpp>

namespace rostrum::test {

class RunOutput : public Program {
protected:
    /// Writes `other.json`, whose `nodes` follow a corpus `folk`, a model `chain` and its
    /// `samples`.
    std::string graph_with(const std::string& nodes) const {
        return here.write("other.json", R"({"nodes": {
            "folk":    {"use": "corpus", "params": {"path": "folk"}},
            "chain":   {"use": "markov", "in": {"corpus": "folk"}},
            "samples": {"use": "sample", "in": {"model": "chain"}, "params": {"count": 5}},)" +
                                            nodes + "}}");
    }

    /// Expects a refusal with these words, before any slow work, that leaves `folder` as it was.
    void expect_refusal(const Arguments& arguments, const std::string& folder,
                        const char* words) const {
        const std::string before = digest_of_path(here / folder);
        fs::remove_all(here / "cache");
        const std::string messages = fails(1, arguments);
        EXPECT_TRUE(holds(messages, {words}));
        EXPECT_EQ(messages.find("making"), std::string::npos) << messages;
        EXPECT_EQ(digest_of_path(here / folder), before);
    }

    std::string entries_of(const std::string& folder) const {
        return shell("cd '" + folder + "'; LC_ALL=C ls | tr '\\n' ' '").out;
    }
};

TEST_F(RunOutput, NeverReplacesItsOwnInput) {
    ok({"train", "markov", "folk", "--out", "m"});
    ok({"generate", "m", "--count", "5", "--out", "s"});
    shell("ln -s s link; mkdir picks; ln -s ../s/003.mid picks/a.mid");
    for (const char* primers : {"s", "./s/", "link", "s/00[12].mid", "s/004.mid", "picks"}) {
        for (const char* out : {"s", "link"}) {
            expect_refusal({"generate", "m", "--count", "2", "--primers", primers, "--out", out},
                           "s", "which this run reads");
        }
    }
    const std::string graph = graph_with(R"("old": {"use": "model", "params": {"path": "m"}},
        "save": {"use": "write_model", "in": {"model": "chain"}, "params": {"path": "m"}})");
    expect_refusal({"run", graph, "--allow-overwrite"}, "m", "which this run reads as 'old'");
}

TEST_F(RunOutput, GivesEachSweptValueAFolder) {
    const std::string long_name(210, 'x');
    ok({"run",
        graph_with(R"("few": {"use": "take", "in": {"corpus": "folk"}, "params": {"count": 2}},
        "moved": {"use": "transpose", "in": {"corpus": "few"}, "sweep": {"key": ["C", "C#"]}},
        "named": {"use": "filter", "in": {"corpus": "few"}, "sweep": {"name": ["*d", "?*d", "*[dA]", "*[da]",
            "*[d)" +
                   long_name + R"(1]", "*[d)" + long_name + R"(2]"]}},
        "keys": {"use": "write_midi", "in": {"corpus": "moved"}},
        "names": {"use": "write_midi", "in": {"corpus": "named"}})")});
    EXPECT_EQ(entries_of("rostrum-out/keys"), "key=C key=C# ");
    EXPECT_EQ(shell("ls rostrum-out/names | sort -fu | wc -l").out, "6\n");
}

TEST_F(RunOutput, CheckRefusesTwoWritersOfOneFolder) {
    shell("mkdir s; ln -s s link");
    for (const char* path : {"s", "x/../s/", "link"}) {
        const std::string graph = graph_with(
            R"("a": {"use": "write_midi", "in": {"corpus": "folk"}, "params": {"path": "s"}},
               "b": {"use": "write_midi", "in": {"corpus": "samples"}, "params": {"path": ")" +
            std::string(path) + "\"}}");
        for (const char* command : {"check", "run"})
            EXPECT_TRUE(holds(fails(2, {command, graph}), {"node 'b'", "as 'a' does"}));
    }
}

TEST_F(RunOutput, ReplacesNothingOutsideItsFolderWithoutLeave) {
    ok({"train", "markov", "folk", "--out", "m", "--set", "order=2"});
    const std::string graph = graph_with(
        R"("save": {"use": "write_model", "in": {"model": "chain"}, "params": {"path": "m"}},
           "midi": {"use": "write_midi", "in": {"corpus": "samples"}, "params": {"path": "s"}})");
    EXPECT_TRUE(holds(ok({"check", graph}).out, {"/m", "/s", "outside"}));
    expect_refusal({"run", graph}, "m", "--allow-overwrite");
    EXPECT_FALSE(fs::exists(here / "s"));
    shell("sed -i /recipe/d m/.rostrum-model");
    expect_refusal({"run", graph}, "m", "--allow-overwrite");

    ok({"run", graph, "--allow-overwrite"});
    ok({"run", graph, "--no-cache", "--out", "another"});
    expect_refusal({"run", graph, "--set", "samples.count=4"}, "s", "--allow-overwrite");
    shell("sed -i /recipe/d s/.rostrum-pieces");
    expect_refusal({"run", graph, "--set", "samples.count=4"}, "s", "--allow-overwrite");

    shell("mkdir linked; ln -s ../m linked/saved");
    expect_refusal({"run", "graph.json", "--out", "linked"}, "m", "--allow-overwrite");
    ok({"compare", "folk", "s", "--reports", "csv_report", "--out", "first"});
    shell("cp -r first second; rm -r second/csv; ln -s ../first/csv second/csv");
    expect_refusal({"compare", "folk", "folk", "--reports", "csv_report", "--out", "second"},
                   "first", "--allow-overwrite");
    ok({"compare", "folk", "folk", "--out", "second"});
    EXPECT_TRUE(fs::exists(here / "first/csv/ranking.csv"));
}

TEST_F(RunOutput, ASecondRunRemovesWhatOnlyTheFirstWrote) {
    ok({"run", graph_with(R"("old": {"use": "write_midi", "in": {"corpus": "samples"}},
        "taken": {"use": "write_midi", "in": {"corpus": "samples"}},
        "model": {"use": "write_model", "in": {"model": "chain"}},
        "c": {"use": "compare", "in": {"reference": "folk", "candidates": "samples"}, "sweep": {"seed": [1, 2]}},
        "csv": {"use": "csv_report", "in": {"results": "c"}})"),
        "--out", "out"});
    ok({"generate", "out/model", "--count", "3", "--out", "out/taken"});
    ok({"generate", "out/model", "--count", "3", "--out", "out/mine"});
    here.write("out/csv/means.csv", "edited");
    ok({"run", "graph.json", "--out", "out"});
    EXPECT_EQ(entries_of("out"), "csv midi mine model report.html results.json saved taken ");
    EXPECT_EQ(entries_of("out/csv"), "means.csv ");

    ok({"run", "graph.json", "--out", "out", "--only", "scores", "--set",
        "samples.temperature=[1,2]"});
    ok({"compare", "folk", "out/midi/temperature=0.8", "--out", "out"});
    EXPECT_EQ(entries_of("out/midi"), "temperature=0.8 temperature=1.2 ");
    ok({"run", "graph.json", "--out", "out", "--set", "samples.temperature=[0.8,1.5]"});
    EXPECT_EQ(entries_of("out/midi"), "temperature=0.8 temperature=1.5 ");
}

TEST_F(RunOutput, ClearsAFolderThatHasLedgersButNoListOfThem) {
    ok({"compare", "folk", "folk", "--reports", "csv_report", "--out", "tables"});
    ok({"run", "graph.json", "--out", "out"});
    ok({"generate", "out/saved", "--count", "3", "--out", "out/mine"});
    shell("cp -r tables/csv tables/.rostrum-csv_report out; rm out/.rostrum-last-run");
    ok({"run", "graph.json", "--out", "out", "--set", "samples.temperature=[0.8,1.5]"});
    EXPECT_EQ(entries_of("out"), "midi mine report.html results.json saved ");
    EXPECT_EQ(entries_of("out/midi"), "temperature=0.8 temperature=1.5 ");
}

TEST_F(RunOutput, FindsAConflictBeforeTraining) {
    const std::string graph =
        graph_with(R"("midi": {"use": "write_midi", "in": {"corpus": "samples"}},
        "saved": {"use": "write_model", "in": {"model": "chain"}},
        "c": {"use": "compare", "in": {"reference": "folk", "candidates": "samples"}},
        "tables": {"use": "csv_report", "in": {"results": "c"}})");
    for (const std::string mine :
         {"report.html", "csv/ranking.csv", "csv", "saved/model.json", "midi/a.mid"}) {
        here.write("out/" + mine, "the user's");
        expect_refusal({"run", graph, "--out", "out"}, "out", "did not write");
        fs::remove_all(here / "out");
    }
    here.write("out/notes.txt", "the user's");
    ok({"run", graph, "--out", "out"});
    here.write("out/results.json", "edited");
    expect_refusal({"run", graph, "--out", "out"}, "out", "results.json");
}

TEST_F(RunOutput, AFailedRunWritesNothing) {
    fails(1, {"run", "graph.json", "--set", "scores.bars=5000", "--set", "samples.count=1"});
    EXPECT_FALSE(fs::exists(here / "rostrum-out"));
}

TEST_F(RunOutput, AModelReadsNoLinkAndNoUnlistedFile) {
    ok({"train", "markov", "folk", "--out", "m"});
    here.write("m/README", "the user's");
    ok({"generate", "m", "--count", "1", "--out", "m/samples"});
    const Value stored = read_json(here / "m/model.json");
    const std::string file = stored["files"].keys().front();
    for (const std::string& name : {file, std::string("model.json")}) {
        shell("rm -rf linked; cp -r m linked; ln -sf ../m/" + name + " linked/" + name);
        EXPECT_TRUE(holds(run({"generate", "linked", "--count", "1", "--out", "s"}).err,
                          {name, "is a link"}));
    }
    Value unlisted = stored;
    unlisted["files"] = Value::object();
    here.write("m/model.json", to_json(unlisted));
    EXPECT_TRUE(holds(fails(1, {"generate", "m", "--count", "1", "--out", "s"}), {file}));
}

} // namespace rostrum::test
