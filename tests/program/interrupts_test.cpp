#include "workspace.hpp"

namespace rostrum::test {

class Interrupts : public Program {
protected:
    /// Starts `command`, signals it once `mark` exists, and returns its exit status. One that
    /// outstays the signal by far is killed, and so returns 137.
    int status_after(const std::string& signal, const std::string& command,
                     const std::string& mark) const {
        return shell("rm -f " + mark + "; timeout -k 10 60 rostrum " + command + " & job=$!\n" +
                     "while [ ! -s " + mark + " ]; do kill -0 $job; sleep 0.02; done\n" +
                     "kill -s " + signal + " $job; wait $job")
            .status;
    }
};

TEST_F(Interrupts, EndAPluginThatNeverChecks) {
    const std::string faulty = build_dir() / "tests/fixtures/faulty";
    for (const char* signal : {"INT", "TERM"}) {
        EXPECT_EQ(status_after(signal,
                               "features folk --metrics hangs --plugin-path '" + faulty + "'",
                               "hanging"),
                  130);
    }
}

TEST_F(Interrupts, LeaveNoChildOfACommandBehind) {
    here.write("slow.json", R"({"nodes": {
        "slow": {"use": "command",
                 "params": {"arguments": ["sh", "-c", "sleep 600 & echo $! >grandchild; wait", "{out}"]}},
        "samples": {"use": "sample", "in": {"model": "slow"}}}})");
    EXPECT_EQ(status_after("TERM", "run slow.json --allow-commands", "grandchild"), 130);
    // Where nothing reaps orphans, a killed one stays as a zombie.
    EXPECT_EQ(
        shell("for try in $(seq 100); do\n"
              "grep -qs '^State:.[RSD]' /proc/$(cat grandchild)/status || exit 0; sleep 0.05\n"
              "done; exit 1")
            .status,
        0);
}

} // namespace rostrum::test
