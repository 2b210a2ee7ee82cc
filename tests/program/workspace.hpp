#pragma once

#include "support/errors.hpp"
#include "support/program.hpp"
#include "support/tunes.hpp"

#include <support/files.hpp>
#include <support/json_text.hpp>

namespace rostrum::test {

using Arguments = std::vector<std::string>;

/// A working folder that holds `folk/`, with 40 pieces, and `graph.json`, which trains on them.
class Program : public testing::Test {
protected:
    Program() {
        write_tunes(here, "folk", 40);
        here.write("graph.json", R"({"format": 1, "seed": 7, "nodes": {
            "folk":    {"use": "corpus", "params": {"path": "folk"}},
            "data":    {"use": "split", "in": {"corpus": "folk"}, "params": {"test": 0.3}},
            "chain":   {"use": "markov", "in": {"corpus": "data.train"}, "params": {"order": 3}},
            "saved":   {"use": "write_model", "in": {"model": "chain"}},
            "samples": {"use": "sample", "in": {"model": "chain"}, "params": {"count": 20}, "sweep": {"temperature": [0.8, 1.2]}},
            "midi":    {"use": "write_midi", "in": {"corpus": "samples"}},
            "scores":  {"use": "compare", "in": {"reference": "data.test", "candidates": "samples"}}}})");
    }

    Outcome run(const Arguments& arguments) const { return rostrum(here, arguments); }

    /// Runs it, and fails the test unless it succeeds.
    Outcome ok(const Arguments& arguments) const {
        const Outcome outcome = run(arguments);
        EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
        return outcome;
    }

    /// Its messages, once the status is checked.
    std::string fails(int status, const Arguments& arguments) const {
        const Outcome outcome = run(arguments);
        EXPECT_EQ(outcome.status, status) << outcome.err;
        return outcome.err;
    }

    /// A Bash script that stops at the first failure, with `rostrum` on its path.
    Outcome shell(const std::string& script) const {
        return run_program(here, {"bash", "-ec", "PATH=$1:$PATH:$2\n" + script, "bash",
                                  build_dir() / "bin", fs::path(CMAKE_PROGRAM).parent_path()});
    }

    Scratch here;
};

} // namespace rostrum::test
