#include "workspace.hpp"

namespace rostrum::test {
namespace {

std::string fixture(const std::string& name) {
    return build_dir() / "tests/fixtures" / name;
}

} // namespace

TEST_F(Program, NamesALibraryThatItCannotUse) {
    here.write("text/notes.so", "not a library");
    EXPECT_TRUE(
        holds(fails(2, {"plugins", "--plugin-path", "text"}), {"notes.so", "not a library"}));
    EXPECT_TRUE(holds(fails(2, {"plugins", "--plugin-path", fixture("future_abi")}),
                      {"future_abi.so", "ABI version 99"}));
    fs::create_directory(here / "twin");
    fs::copy(build_dir() / "lib/rostrum/plugins/pitch_count.so", here / "twin/again.so");
    EXPECT_TRUE(holds(fails(2, {"plugins", "--plugin-path", "twin"}),
                      {"'pitch_count'", "again.so", "pitch_count.so"}));
}

TEST_F(Program, NamesAPluginThatThrowsOrCrashesAndItsPiece) {
    EXPECT_TRUE(holds(fails(1, {"compare", "folk/100.mid", "folk/100.mid", "--plugin-path",
                                fixture("faulty"), "--metrics", "throws"}),
                      {"node 'compare'", "throws", "100.mid", "no luck"}));
    EXPECT_TRUE(holds(
        fails(1, {"features", "folk", "--plugin-path", fixture("faulty"), "--metrics", "crashes"}),
        {"'crashes' crashed", "101.mid"}));
}

TEST_F(Program, RebuildsAStaleManifestAndIgnoresTheWorkingFolder) {
    fs::copy(fixture("faulty") + "/faulty.so", here / "mine.so");
    fs::copy(build_dir() / "lib/rostrum/plugins/pitch_count.so.json", here / "mine.so.json");
    EXPECT_EQ(shell("ROSTRUM_PLUGIN_PATH=: rostrum plugins counts_ticks").status, 2);
    ok({"plugins", "counts_ticks", "--plugin-path", "."});
    EXPECT_TRUE(holds(read_file(here / "mine.so.json"), {"counts_ticks"}));
}

TEST_F(Program, VerifyFindsWhatIsWrongWithAPlugin) {
    const auto failures = [&](const char* name) {
        const Outcome outcome =
            run({"verify", name, "--plugin-path", fixture("faulty"), "--format", "json"});
        EXPECT_EQ(outcome.status, 1);
        std::string checks;
        for (const Value findings = outcome.json(); const Value& finding : findings.items()) {
            if (finding["result"] != "ok") checks += finding["check"].text() + ";";
        }
        return checks;
    };
    EXPECT_EQ(failures("counts_ticks"), "the same answer at another resolution;");
    EXPECT_EQ(failures("compares_ticks"), "the same answer at another resolution;");
    EXPECT_TRUE(holds(failures("remembers"), {"twice", "across threads"}));
    EXPECT_TRUE(holds(failures("throws"), {"an empty piece"}));
}

TEST_F(Program, EveryBuiltInPassesVerify) {
    const Value plugins = ok({"plugins", "--format", "json"}).json();
    ASSERT_GT(plugins.size(), 40);
    for (const Value& plugin : plugins.items()) {
        if (plugin["runs_commands"] != true) ok({"verify", plugin["name"].text(), "--quiet"});
    }
    ok({"verify", "command", "--allow-commands", "--set",
        R"(arguments=["cp", "folk/100.mid", "folk/101.mid", "folk/102.mid", "{out}"])"});
}

} // namespace rostrum::test
