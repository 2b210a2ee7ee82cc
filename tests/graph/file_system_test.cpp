#include "program/workspace.hpp"

#include <support/digest.hpp>

namespace rostrum::test {

class OddFileSystem : public Program {
protected:
    Outcome with(const std::string& oddity, const std::string& script) const {
        return shell("rostrum() { ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=" ODD_FILE_SYSTEM
                     " ODD_FILE_SYSTEM='" +
                     oddity + "' command rostrum \"$@\"; }\n" + script);
    }
};

TEST_F(OddFileSystem, AWriteThatFailsAtCloseIsAnErrorAndLeavesNothing) {
    for (const char* file : {"model.json", "/partial", "013.mid", "report.html", "ledger"}) {
        const Outcome run = with(std::string("close ") + file,
                                 "rm -rf cache; rostrum run graph.json --out deep/out");
        EXPECT_EQ(run.status, 1) << file;
        EXPECT_TRUE(holds(run.err, {"cannot write", "quota"})) << file;
        EXPECT_FALSE(fs::exists(here / "deep")) << file;
        EXPECT_EQ(shell("find cache -type f -empty ! -name lock").out, "") << file;
    }
}

TEST_F(OddFileSystem, AFailureWhileFilesMoveIsUndone) {
    ok({"run", "graph.json", "--out", "out"});
    const std::string before = digest_of_path(here / "out");
    for (const char* file : {"out/saved/model.json", "=1.5/007.mid", "report.html", "last-run"}) {
        const Outcome run =
            with(std::string("rename ") + file,
                 "rostrum run graph.json --out out --seed 1 --set samples.temperature=[0.8,1.5]");
        EXPECT_EQ(run.status, 1) << file;
        EXPECT_EQ(digest_of_path(here / "out"), before) << file;
        EXPECT_FALSE(fs::exists(here / "out/midi/temperature=1.5")) << file;
    }
}

TEST_F(OddFileSystem, DataIsSyncedBeforeItsRenameAndTheFolderAfter) {
    const std::string trace = with("trace", "rostrum train markov folk --out model").err;
    const std::size_t cached = trace.find("/done\n", trace.find("rename "));
    EXPECT_LT(trace.find("/content/model.json\n"), trace.find("rename "));
    const std::size_t synced = trace.find("/new/model.json\n");
    const std::size_t renamed = trace.rfind("/new/model.json\n");
    EXPECT_LT(cached, synced);
    EXPECT_LT(synced, renamed);
    EXPECT_LT(synced, trace.find("rename ", cached));
    EXPECT_NE(trace.find("sync " + fs::canonical(here / "model").string() + "\n", renamed),
              std::string::npos);

    const std::string many =
        with("trace", "rostrum generate model --count 100 --out many --no-cache").err;
    EXPECT_LT(many.find("sync all"), many.find("rename "));
}

TEST_F(OddFileSystem, RunsShareACacheWithoutLocks) {
    const Outcome both = with("flock", R"(rostrum run graph.json --out a & first=$!
        rostrum run graph.json --out b
        wait $first
        rostrum compare folk a/midi --out c)");
    EXPECT_EQ(both.status, 0) << both.err;
    EXPECT_EQ(read_file(here / "a/results.json"), read_file(here / "b/results.json"));
    EXPECT_EQ(with("flock", "rostrum run graph.json").err.find("making"), std::string::npos);
}

TEST_F(OddFileSystem, UncachedRunsNeedNoCacheAndGiveTheSameFiles) {
    ok({"run", "graph.json", "--out", "cached"});
    const Outcome run = shell(R"(mkdir tmp empty; export TMPDIR=$PWD/tmp
        ROSTRUM_CACHE=graph.json/cache rostrum run graph.json --out uncached --no-cache >&2
        (cd empty; env -u HOME -u XDG_CACHE_HOME -u ROSTRUM_CACHE rostrum run ../graph.json --out ../homeless >&2)
        diff -r cached uncached; diff -r cached homeless; find tmp empty -mindepth 1)");
    EXPECT_EQ(run.status, 0) << run.err;
    EXPECT_EQ(run.out, "");
}

} // namespace rostrum::test
