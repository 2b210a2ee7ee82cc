#include "workspace.hpp"

#include <rostrum/random.hpp>
#include <support/digest.hpp>

#include <fmt/format.h>

#include <chrono>

namespace rostrum::test {

/// Stops a run part-way, over the whole output of another seed's run.
class Faults : public Program {
protected:
    void SetUp() override {
        ok({"run", "graph.json", "--out", "earlier", "--seed", "1"});
        const auto start = std::chrono::steady_clock::now();
        ok({"run", "graph.json", "--out", "whole"});
        seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }

    void interrupt(const std::string& wrapper) const {
        SCOPED_TRACE(wrapper);
        shell("rm -rf cache out; cp -r earlier out; " + wrapper +
              " rostrum run graph.json --out out");
        for (const char* part : {"results.json", "report.html"})
            EXPECT_TRUE(is_old_or_new(part)) << part;
        if (run({"generate", "out/saved", "--count", "1", "--out", "one"}).status == 0) {
            EXPECT_TRUE(is_old_or_new("saved/model.json"));
        }
        const std::string pieces = "/midi/temperature=0.8";
        const Outcome read = run({"features", "out" + pieces});
        EXPECT_TRUE(read.status == 1 || read.out == ok({"features", "whole" + pieces}).out ||
                    read.out == ok({"features", "earlier" + pieces}).out);
        ok({"run", "graph.json", "--out", "out"});
        EXPECT_EQ(shell("diff -r -x '.*' out whole").out, "");
    }

    void kill_at_random(int times) const {
        Random random(1);
        for (int time = 0; time < times; ++time) {
            interrupt(fmt::format("timeout -s {} {:.4f}", time % 4 == 3 ? "INT" : "KILL",
                                  0.001 + random.uniform() * seconds));
        }
    }

    bool is_old_or_new(const std::string& part) const {
        const std::string found = digest_of_path(here / ("out/" + part));
        return found == digest_of_path(here / ("earlier/" + part)) ||
               found == digest_of_path(here / ("whole/" + part));
    }

    double seconds = 0;
};

TEST_F(Faults, AKillLeavesNothingHalfWritten) {
    kill_at_random(8);
}

TEST_F(Faults, DISABLED_StudyOfAHundredKills) {
    kill_at_random(134);
} // a quarter are Ctrl-C

TEST_F(Faults, AQuotaLeavesNothingHalfWritten) {
    for (const int bytes : {100, 5'000, 100'000})
        interrupt(fmt::format("prlimit --fsize={}", bytes));
    EXPECT_TRUE(holds(shell("prlimit --fsize=100000 rostrum run graph.json --out full").err,
                      {"cannot write"}));
}

TEST_F(Faults, AFullDiskLeavesNothingHalfWritten) {
    const std::string own_mounts = "unshare --map-root-user --mount ";
    if (shell("mkdir disk; " + own_mounts + "mount -t tmpfs none disk").status != 0)
        GTEST_SKIP() << "skipped: no right to mount a small disk";
    // Runs a command with the cache and the output on a disk that has $1 KiB free.
    here.write("cramped", R"(mount -t tmpfs none disk
        mv out disk && mkdir disk/cache && ln -s disk/out disk/cache .
        mount -o remount,size=$(($(du -sk disk | cut -f1) + $1))k disk
        shift && "$@" 2>cramped.log
        rm out cache && cp -a disk/out disk/cache .)");
    for (const int kibibytes : {0, 16, 64, 200, 400}) {
        interrupt(fmt::format("{}sh cramped {}", own_mounts, kibibytes));
        EXPECT_TRUE(holds(read_file(here / "cramped.log"), {"error", "No space left"}))
            << kibibytes;
    }
}

TEST_F(Faults, TwoProcessesShareOneCache) {
    const Outcome both = shell(R"(rm -rf cache
        rostrum run graph.json --only 'samples[temperature=0.8]' 2>a.log & first=$!
        rostrum run graph.json --only 'samples[temperature=1.2]' 2>b.log
        wait $first
        cat a.log b.log | grep -c 'making the model')");
    EXPECT_EQ(both.out, "1\n") << both.err;
    EXPECT_EQ(ok({"run", "graph.json", "--out", "out"}).err.find("making"), std::string::npos);
    EXPECT_EQ(read_file(here / "out/results.json"), read_file(here / "whole/results.json"));
}

} // namespace rostrum::test
