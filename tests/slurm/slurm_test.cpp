// These run against stand-ins, and in the slow checks against a real Slurm.
#include "program/workspace.hpp"
#include "slurm/cluster.hpp"

namespace rostrum::test {
namespace {

std::size_t occurrences(const std::string& text, const std::string& part) {
    std::size_t count = 0;
    for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
    return count;
}

/// `start` makes a call in the background, with its messages in `err`. `job_of NODE` is that node's
/// last job, and `await` waits for a command to succeed.
constexpr const char* helpers = R"(
    call=(rostrum run gated.json --on slurm --plugin-path "$fixtures")
    start() { "${call[@]}" "$@" 2>err & caller=$!; }
    await() { for _ in {1..1200}; do "$@" && return; sleep 0.05; done; cat err >&2; exit 9; }
    job_of() { sed -n "s/^$1: job \([0-9]*\) \(submitted\|adopted\)/\1/p" err | tail -n 1; }
    is() { squeue --noheader --all --states=all '--format=%i|%T|' | grep -q "^$(job_of $1)|$2|"; }
    training() { await test -s attempts; await grep -q '^samples: job' err; }
    ends_with() { status=0; wait $caller || status=$?; test $status = $1; }
    trap 'kill -KILL $caller 2>/dev/null || true' EXIT
)";

} // namespace

class Slurm : public Program {
protected:
    Slurm() { write_gated("{}"); }

    void write_gated(const std::string& resources) const {
        here.write("gated.json", R"({"resources": )" + resources + R"(, "nodes": {
            "folk":    {"use": "corpus", "params": {"path": "folk"}},
            "model":   {"use": "gated", "in": {"corpus": "folk"}},
            "samples": {"use": "sample", "in": {"model": "model"}, "params": {"count": 5}},
            "midi":    {"use": "write_midi", "in": {"corpus": "samples"}}}})");
    }

    /// Runs a script that must succeed, and returns the messages of its last call.
    std::string play(const std::string& script) const {
        const Outcome outcome =
            shell("fixtures='" + (build_dir() / "tests/fixtures/gated").string() + "'" + helpers +
                  "touch err\n" + script);
        EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err << read_file(here / "err");
        return read_file(here / "err");
    }

    std::string attempts() const { return read_file(here / "attempts"); }
    bool has_samples() const { return !fs::is_empty(here / "rostrum-out/midi"); }

    Cluster cluster;
};

class StandInSlurm : public Slurm {
    void SetUp() override {
        if (Cluster::is_real()) GTEST_SKIP() << "this one tampers with the stand-ins";
    }
};

TEST_F(Slurm, GivesWhatALocalRunGivesAndSubmitsOnlyWhatIsNotCached) {
    ok({"run", "graph.json", "--no-cache", "--out", "local"});
    const Arguments call{"run", "graph.json", "--on", "slurm", "--out", "remote"};
    const std::string first = ok(call).err;
    EXPECT_EQ(occurrences(first, " submitted"), 3) << first;
    EXPECT_EQ(occurrences(first, "making the"), 0) << first;
    const Outcome differences = shell("diff -r local remote");
    EXPECT_EQ(differences.status, 0) << differences.out;

    EXPECT_EQ(occurrences(ok(call).err, ": cached"), 3);
    const std::string third = ok({"run", "graph.json", "--on", "slurm", "--set",
                                  "samples.temperature=[0.8,1.5]", "--only", "samples"})
                                  .err;
    EXPECT_EQ(occurrences(third, " submitted"), 1) << third;
    EXPECT_TRUE(holds(third, {"samples[temperature=1.5]: job"}));
    here.write("cache/jobs/mine/graph.json", "{}");
    ok({"cache", "prune", "--days", "0"});
    EXPECT_EQ(shell("ls -d cache/jobs/*/").out, "cache/jobs/mine/\n");
}

TEST_F(Slurm, ChainsJobsThroughOtherNodesAndMakesTwinsOnce) {
    here.write("chain.json", R"({"seed": 3, "nodes": {
        "folk":   {"use": "corpus", "params": {"path": "folk"}},
        "first":  {"use": "markov", "in": {"corpus": "folk"}},
        "twin":   {"use": "markov", "in": {"corpus": "folk"}},
        "drawn":  {"use": "sample", "in": {"model": "twin"}, "params": {"count": 20}},
        "moved":  {"use": "transpose", "in": {"corpus": "drawn"}, "params": {"semitones": 2}},
        "kept":   {"use": "filter", "in": {"corpus": "moved"}, "params": {"metric": "note_count", "min": 2}},
        "primed": {"use": "sample", "in": {"model": "first", "primers": "kept"}, "params": {"count": 4}},
        "midi":   {"use": "write_midi", "in": {"corpus": "primed"}}}})");
    ok({"run", "chain.json", "--no-cache", "--out", "local"});
    EXPECT_EQ(occurrences(ok({"run", "chain.json", "--on", "slurm"}).err, " submitted"), 3);
    EXPECT_EQ(shell("diff -r local rostrum-out").status, 0);
}

TEST_F(Slurm, FineTuningKeepsTheParametersOfItsBase) {
    here.write("tuning.json", R"({"nodes": {
        "folk":  {"use": "corpus", "params": {"path": "folk"}},
        "base":  {"use": "markov", "in": {"corpus": "folk"}, "params": {"steps_per_quarter": 2}},
        "tuned": {"use": "markov", "in": {"corpus": "folk", "from": "base"}},
        "drawn": {"use": "sample", "in": {"model": "tuned"}, "params": {"count": 4}},
        "midi":  {"use": "write_midi", "in": {"corpus": "drawn"}}}})");
    ok({"run", "tuning.json", "--no-cache", "--out", "local"});
    EXPECT_EQ(occurrences(ok({"run", "tuning.json", "--on", "slurm"}).err, " submitted"), 3);
    EXPECT_EQ(shell("diff -r local rostrum-out").status, 0);
}

TEST_F(Slurm, GivesTheLocalResultsOfAStudyOverSeedsAndNamedFields) {
    write_tunes(here, "sets/small", 10, 100);
    write_tunes(here, "sets/large", 30, 200);
    here.write("study.json", R"({"nodes": {
        "folk":    {"use": "corpus", "params": {"path": "folk"}},
        "sets":    {"use": "corpus", "params": {"path": "sets/{system}"}},
        "chain":   {"use": "markov", "in": {"corpus": "sets"}, "sweep": {"seed": [1, 2]}},
        "samples": {"use": "sample", "in": {"model": "chain"}, "params": {"count": 10}},
        "scores":  {"use": "compare", "in": {"reference": "folk", "candidates": "samples"}}}})");
    ok({"run", "study.json", "--no-cache", "--out", "local"});
    EXPECT_EQ(occurrences(ok({"run", "study.json", "--on", "slurm"}).err, " submitted"), 8);
    EXPECT_EQ(shell("diff -r local rostrum-out").status, 0);
}

TEST_F(Slurm, RepeatsAWarningThatSeveralJobsGiveOnce) {
    here.write("folk/bad.mid", "no music");
    here.write("two.json", R"({"nodes": {
        "folk":  {"use": "corpus", "params": {"path": "folk"}},
        "chain": {"use": "markov", "in": {"corpus": "folk"}, "sweep": {"order": [1, 2]}}}})");
    const std::string err = ok({"run", "two.json", "--on", "slurm"}).err;
    EXPECT_EQ(occurrences(err, "skipped bad.mid"), 1) << err;
}

TEST_F(Slurm, AsksForResourcesWhichAreNoPartOfAKey) {
    here.write("open", "");
    here.write("gated.json",
               R"({"resources": {"partition": "main", "account": "lab", "time": "90m"}, "nodes": {
        "folk":    {"use": "corpus", "params": {"path": "folk"}},
        "model":   {"use": "gated", "in": {"corpus": "folk"}, "resources":
                    {"cores": 3, "memory": "1G", "time": "2d", "gpus": 1, "gpu_type": "mock"}},
        "samples": {"use": "sample", "in": {"model": "model"}, "params": {"count": 5}}}})");
    play(Cluster::is_real() ? R"(start; wait $caller
             for node in model samples; do scontrol show job $(job_of $node) >$node; done
             for asked in CPUs/Task=3 MinMemoryNode=1G TimeLimit=2-00:00:00 gpu:mock:1 Account=lab
             do grep -q $asked model; done
             grep -q TimeLimit=01:30:00 samples; grep -q CPUs/Task=1 samples)"
                            : R"(start; wait $caller; cd "$STAND_IN"
             for asked in cpus-per-task=3 mem=1G time=2-00:00:00 gres=gpu:mock:1 account=lab
             do grep -q -e --$asked 1/options; done
             grep -q -e '--cpus-per-task=1 --time=0:90:00 --partition=main.*afterok:1' 2/options)");
    EXPECT_TRUE(holds(play("rostrum check gated.json --plugin-path \"$fixtures\" >err"),
                      {"time=2-00:00:00 partition=main account=lab cores=3"}));
    write_gated(R"({"cores": 2})");
    EXPECT_EQ(occurrences(play("start; wait $caller"), ": cached"), 2);
}

TEST_F(Slurm, NamesAFailedJobWithItsLogAndLetsTheOthersFinish) {
    here.write("broken", "");
    const std::string err = play(R"(
        sed -i 's/"midi": /"other": {"use": "markov", "in": {"corpus": "folk"}}, &/' gated.json
        start; ends_with 1
        grep -q 'loss is not' $(sed -n 's/.*Its log is //p' err)
        await is samples CANCELLED)");
    EXPECT_TRUE(holds(err, {"1 of 3 jobs failed, and 1 that needed them", "node 'model': job ",
                            "ended as FAILED", "the loss is not a number", "other: done"}));
    EXPECT_FALSE(fs::exists(here / "rostrum-out"));
    const std::string again = play("rm broken; touch open; start; wait $caller");
    EXPECT_TRUE(holds(again, {"other: cached", "warning: model: it learnt little"}));
    EXPECT_TRUE(has_samples());
}

TEST_F(Slurm, ASecondCallAdoptsTheJobsOfOneThatWasKilled) {
    const std::string err = play(R"(
        start; training; kill -KILL $caller; wait $caller || true
        sed -i 's/"count": 5}/&, "resources": {"memory": "50M"}/' gated.json
        SQUEUE_PARTITION=urgent start; await grep -q 'samples: job .* adopted' err
        touch open; wait $caller)");
    EXPECT_EQ(occurrences(err, " adopted"), 2) << err;
    EXPECT_EQ(occurrences(err, " submitted"), 0) << err;
    EXPECT_EQ(attempts(), "fresh\n");
    EXPECT_TRUE(has_samples());
}

TEST_F(Slurm, TwoCallsAtOnceSubmitEachJobOnce) {
    const std::string err = play(R"(
        "${call[@]}" --out other 2>other.err & other=$!
        start; training; await grep -q '^samples: job' other.err
        touch open; wait $caller; wait $other; cat other.err >>err)");
    EXPECT_EQ(occurrences(err, " submitted"), 2) << err;
    EXPECT_EQ(attempts(), "fresh\n");
}

TEST_F(Slurm, CtrlCCancelsTheJobsAndTheNextCallResumes) {
    play(R"(start; training; kill -INT $caller; ends_with 130
            grep -q 'cancelled the jobs' err; cp err first
            start; await grep -q resumed attempts; touch open; wait $caller
            cp first err; await is model CANCELLED; await is samples CANCELLED)");
    EXPECT_EQ(attempts(), "fresh\nresumed\n");
    EXPECT_TRUE(has_samples());
}

TEST_F(Slurm, SubmitsAPreemptedJobAgainWithThoseThatWaitForIt) {
    write_gated(R"({"partition": "spare"})");
    const std::string err =
        play(std::string("start; training\n") +
             (Cluster::is_real() ? "sbatch --partition=urgent -c 4 --output=/dev/null --wrap=true"
                                 : "ENDING=PREEMPTED scancel $(job_of model)") +
             "\nawait grep -q resumed attempts; touch open; wait $caller");
    EXPECT_TRUE(holds(err, {"ended as PREEMPTED"}));
    EXPECT_EQ(occurrences(err, " submitted"), 4) << err;
    EXPECT_EQ(attempts(), "fresh\nresumed\n");
    EXPECT_TRUE(has_samples());
}

TEST_F(Slurm, AJobThatSomeoneElseCancelsIsAFailure) {
    EXPECT_TRUE(holds(play("start; training; scancel $(job_of model); ends_with 1"),
                      {"node 'model': job ", "ended as CANCELLED"}));
}

TEST_F(Slurm, EditingTheGraphDoesNotChangeAWaitingJob) {
    play(R"(start; training; echo broken >gated.json; touch open; wait $caller
            test $(ls rostrum-out/midi | wc -l) = 5)");
}

TEST_F(Slurm, AWaitingJobRefusesACorpusThatHasChanged) {
    const std::string err = play(R"(
        cp -r folk openings
        sed -i 's/"midi": .*/"openings": {"use": "corpus", "params": {"path": "openings"}},\
            "chain": {"use": "markov", "in": {"corpus": "samples", "valid": "openings"}}}}/' gated.json
        start; training; await grep -q '^chain: job' err
        set -- openings/*; rm "$1"; touch open; ends_with 1)");
    EXPECT_TRUE(holds(err, {"node 'chain'", "changed"}));
}

TEST_F(Slurm, OddNamesAndPathsStayText) {
    const std::string name = "-a b'\"$(touch pwned)`touch pwned`;%j|\n#SBATCH --hold\n\\é.x";
    here.write("odd.json", R"({"nodes": {"folk": {"use": "corpus", "params": {"path": "folk"}},)" +
                               to_json(name) + R"(: {"use": "markov", "in": {"corpus": "folk"}},
        "samples": {"use": "sample", "in": {"model": )" +
                               to_json(name) + R"(}, "params": {"count": 3}},
        "midi": {"use": "write_midi", "in": {"corpus": "samples"}}}})");
    ok({"run", "odd.json", "--no-cache", "--out", "local"});
    play(R"sh(for folder in $'%j %%2x \'"$(touch pwned)\n;é' $'a\\b\\\\%j\n`touch pwned`'; do
            mkdir "$folder"; cp -r folk odd.json "$folder"
            (cd "$folder"; export ROSTRUM_CACHE=$PWD/cache
             rostrum run odd.json --on slurm; diff -r ../local rostrum-out
             test $(cat cache/jobs/*/log | grep -c 'making the') = 2) 2>>err &
            callers+=($!)
        done
        for one in "${callers[@]}"; do wait $one; done
        test -z "$(find . -name pwned)")sh");
}

TEST_F(Slurm, RefusesBeforeItSubmits) {
    const auto refusal = [&](const std::string& node) {
        here.write("bad.json", R"({"nodes": {"folk": {"use": "corpus", "params": {"path": "folk"}},
            "one": )" + node + "}}");
        return fails(2, {"run", "bad.json", "--on", "slurm", "--allow-commands"});
    };
    const auto asking = [&](const std::string& resources) {
        return refusal(R"({"use": "markov", "in": {"corpus": "folk"}, "resources": )" + resources +
                       "}");
    };
    EXPECT_TRUE(holds(asking(R"({"time": "2:00"})"), {"node 'one'", "'time' must be like"}));
    EXPECT_TRUE(holds(asking(R"({"memory": 16})"), {"'memory' must be like"}));
    EXPECT_TRUE(holds(asking(R"({"gpu": 1})"), {"'gpu'", "gpus"}));
    EXPECT_TRUE(holds(asking(R"({"cores": 0})"), {"from 1 to"}));
    for (const std::string use : {R"("sustain", "in": {"corpus": "folk"})",
                                  R"("command", "params": {"arguments": ["true", "{out}"]})"}) {
        EXPECT_TRUE(holds(refusal(R"({"resources": {"gpus": 1}, "use": )" + use + "}"),
                          {"'resources' belong on"}));
    }
    EXPECT_TRUE(holds(refusal(R"({"use": "command", "params": {"arguments": ["true", "{out}"]}})"),
                      {"depends_on"}));
    EXPECT_TRUE(holds(fails(2, {"run", "graph.json", "--on", "slurm", "--no-cache"}), {"cache"}));
    EXPECT_TRUE(holds(fails(2, {"run", "graph.json", "--on", "slrum"}), {"slurm"}));
    EXPECT_TRUE(holds(shell("PATH=/nowhere \"$1/rostrum\" run graph.json --on slurm").err,
                      {"squeue is not on PATH"}));
    here.write("mine/results.json", "{}");
    EXPECT_EQ(
        occurrences(fails(1, {"run", "graph.json", "--on", "slurm", "--out", "mine"}), "submitted"),
        0);
    write_gated(R"({"partition": "nowhere; touch pwned"})");
    EXPECT_TRUE(holds(play("start; ends_with 1; test ! -e pwned"),
                      {"node 'model': Slurm refused", "invalid partition"}));
}

TEST_F(Slurm, RunsACommandInAJob) {
    here.write("model.sh", R"(cp folk/* "$1")");
    here.write("command.json", R"({"nodes": {
        "outside": {"use": "command", "params": {"arguments": ["sh", "model.sh", "{out}"], "depends_on": "model.sh"}},
        "samples": {"use": "sample", "in": {"model": "outside"}, "params": {"count": 40}}}})");
    EXPECT_TRUE(holds(fails(2, {"run", "command.json", "--on", "slurm"}), {"--allow-commands"}));
    const std::string err = ok({"run", "command.json", "--on", "slurm", "--allow-commands"}).err;
    EXPECT_TRUE(holds(err, {"samples: done"}));
    EXPECT_EQ(occurrences(err, " submitted"), 1) << err;
}

TEST_F(StandInSlurm, WaitsAtTheLimitOfQueuedJobsAndThroughAnOutage) {
    cluster.state.write("limit", "1");
    const std::string err = play(R"(
        start; await test -s attempts; touch "$STAND_IN/outage" open
        await grep -q 'still waiting' err; rm "$STAND_IN/outage"; wait $caller)");
    EXPECT_LT(err.find("model: done"), err.find("samples: job")) << err;
    EXPECT_TRUE(has_samples());
}

TEST_F(StandInSlurm, NeedsNoRecordOfAFinishedJob) {
    play(R"(start; training; kill -STOP $caller; touch open; await is samples COMPLETED
            rm -r "$STAND_IN"/[12]; kill -CONT $caller; wait $caller)");
    EXPECT_TRUE(has_samples());
}

TEST_F(StandInSlurm, MakesNothingItselfWhenAJobsResultIsMissing) {
    const std::string err = play(R"(
        start; training; kill -STOP $caller; touch open; await is samples COMPLETED
        rm -r cache/entries; kill -CONT $caller; ends_with 1)");
    EXPECT_TRUE(holds(err, {"its result is not in the cache"}));
    EXPECT_EQ(attempts(), "fresh\n");
}

TEST_F(Slurm, ARequeuedTrainingResumesAndEndsWithTheSameWeights) {
    if (!Cluster::is_real()) GTEST_SKIP() << "skipped: ./run check-all slurm does this";
    here.write("gated.json", R"({"nodes": {
        "folk":    {"use": "corpus", "params": {"path": "folk"}},
        "model":   {"use": "basic_rnn", "in": {"corpus": "folk"}, "params": {"steps": 1500}},
        "samples": {"use": "sample", "in": {"model": "model"}, "params": {"count": 5}},
        "saved":   {"use": "write_model", "in": {"model": "model"}},
        "midi":    {"use": "write_midi", "in": {"corpus": "samples"}}}})");
    const std::string err = play(R"(
        has_checkpoint() { ls cache/entries/*/checkpoints/* &>/dev/null; }
        start; await has_checkpoint
        sbatch --partition=urgent -c 4 --output=/dev/null --wrap=true
        wait $caller
        scontrol show job $(job_of model) | grep -q Restarts=1
        grep -q 'resuming from the checkpoint' cache/jobs/*/log
        rostrum run gated.json --no-cache --threads 1 --out local
        cmp {local,rostrum-out}/saved/weights.safetensors
        diff -r -x '.*' {local,rostrum-out}/midi)");
    EXPECT_EQ(occurrences(err, " submitted"), 2) << err;
}

} // namespace rostrum::test
