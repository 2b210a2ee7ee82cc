#include "workspace.hpp"

#include <gmock/gmock.h>

namespace rostrum::test {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr bool is_sanitized = true;
#else
constexpr bool is_sanitized = false;
#endif

/// These build with the system's own compiler, as users do.
class Authoring : public Program {
protected:
    void SetUp() override {
        if (shell("type c++ cc make").status != 0)
            GTEST_SKIP() << "skipped: needs the system's compiler and make";
    }
};

// The tutorial's test makes a metric.
TEST_F(Authoring, NewPluginsOfTheOtherKindsBuildAndPassTheirTests) {
    for (const std::string kind : {"set-metric", "generator", "report"}) {
        const Outcome built = shell(
            "rm -rf fresh; rostrum new " + kind +
            " fresh; cd fresh; cmake -S . -B build; cmake --build build; ctest --test-dir build");
        EXPECT_TRUE(holds(built.out, {"0 tests failed out of 2"})) << built.err;
    }
    EXPECT_TRUE(holds(fails(1, {"new", "metric", "fresh"}), {"exists"}));
    EXPECT_TRUE(holds(fails(2, {"new", "metric", "pitch_count"}), {"taken"}));
}

TEST_F(Authoring, ANewNeuralGeneratorLearnsSamplesAndScores) {
    if (!fs::exists(build_dir() / "lib/rostrum/librostrum_neural.a") || is_sanitized)
        GTEST_SKIP() << "skipped: needs the generator kit, built without a sanitizer";
    const Outcome built =
        shell("rostrum new generator tiny --neural; cmake -S tiny -B built; cmake --build built\n"
              "ctest --test-dir built; export ROSTRUM_PLUGIN_PATH=built\n"
              "for steps in 1 40; do rostrum train tiny folk --set steps=$steps --out model$steps\n"
              "  rostrum score model$steps folk --format json >$steps.json; done\n"
              "rostrum generate model40 --count 3 --set top_p=0.9 --out pieces");
    ASSERT_EQ(built.status, 0) << built.out << built.err;
    EXPECT_TRUE(holds(built.out, {"0 tests failed out of 1"}));
    EXPECT_LT(read_json(here / "40.json")["nll"].number(),
              read_json(here / "1.json")["nll"].number() / 2);
    EXPECT_TRUE(fs::exists(here / "pieces/002.mid"));
    EXPECT_LT(std::ranges::count(read_file(here / "tiny/tiny.cpp"), '\n'), 100);
}

TEST_F(Authoring, ANewTransformPassesItsTestsAndIsAGraphNode) {
    here.write("thin.json", R"({"format": 1, "nodes": {
        "folk": {"use": "corpus", "params": {"path": "folk"}},
        "half": {"use": "thin", "in": {"corpus": "folk"}, "params": {"share": 0.5}},
        "midi": {"use": "write_midi", "in": {"corpus": "half"}}}})");
    const Outcome built =
        shell("rostrum new transform thin; cmake -S thin -B built; cmake --build built\n"
              "ctest --test-dir built; rostrum run thin.json --plugin-path built --out out");
    ASSERT_TRUE(holds(built.out, {"0 tests failed out of 2"})) << built.err;
    const auto notes_in = [&](const char* file) {
        Score score;
        formats::decode(read_file(here / file), formats::Format::midi, score);
        return static_cast<double>(score.notes.size());
    };
    EXPECT_NEAR(notes_in("out/midi/100.mid") / notes_in("folk/100.mid"), 0.5, 0.1);
}

TEST_F(Authoring, ExamplesBuildAgainstAnInstallationThatWasMoved) {
    Score odd = conformance::ordinary_piece(1);
    odd.add_note(0, 8 * odd.ticks_per_quarter, 9 * odd.ticks_per_quarter, 96, 3);
    write_piece(here, "odd.mid", odd);
    const Outcome built = shell(
        std::string(CMAKE_PROGRAM) + " --install '" + build_dir().string() +
        "' --prefix $PWD/first; mv first moved\n"
        "cmake -S '" +
        source_dir().string() +
        "/examples/plugins' -B built -DCMAKE_PREFIX_PATH=$PWD/moved\n"
        "cmake --build built; export ROSTRUM_PLUGIN_PATH=built; PATH=$PWD/moved/bin:$PATH\n"
        "rostrum verify syncopation leap_recovery high_notes mean_velocity arpeggios\n"
        "rostrum judge folk odd.mid --metrics high_notes,mean_velocity --format csv >odd.csv\n"
        "rostrum train arpeggios --out model; rostrum generate model --count 4 --out pieces\n"
        "rostrum features pieces/000.mid --metrics syncopation,mean_velocity --format json "
        ">features.json");
    ASSERT_EQ(built.status, 0) << built.out << built.err;
    const Value features = read_json(here / "features.json")["pieces"].items().at(0)["features"];
    EXPECT_EQ(features["syncopation"], 0);
    EXPECT_EQ(features["mean_velocity"], 100);
    EXPECT_TRUE(
        holds(read_file(here / "odd.csv"), {"bar 3 of Melody: The music is too high to sing.",
                                            "bar 3 of Melody: A note is too soft to hear."}));
}

TEST_F(Authoring, AProgramLinksTheLibraryOfAnInstallationThatWasMoved) {
    const Outcome ran =
        shell(std::string(CMAKE_PROGRAM) + " --install '" + build_dir().string() +
              "' --prefix $PWD/first >&2; mv first moved\n"
              "cmake -S '" +
              source_dir().string() +
              "/examples/library' -B built -DCMAKE_PREFIX_PATH=$PWD/moved >&2\n"
              "cmake --build built >&2; mkdir empty; cd empty; program=../built/compare_in_memory\n"
              // A sanitizer that the library brings must be loaded first.
              "LD_PRELOAD=$(ldd $program | awk '/lib[at]san/ {print $3}') $program; ls -A");
    ASSERT_EQ(ran.status, 0) << ran.err;
    EXPECT_THAT(ran.out, testing::MatchesRegex("1. steps: [.0-9]+\n2. leaps: [.0-9]+\n"));
}

TEST_F(Authoring, PluginsBuiltAgainstTheFirstReleaseStillRun) {
    if (shell("git -C '" + source_dir().string() +
              "' archive --output $PWD/old.tar 9cbcb32 sdk examples/plugins")
            .status != 0)
        GTEST_SKIP() << "skipped: needs the repository's history";
    const Outcome built = shell(R"(tar -xf old.tar; mkdir old
        sed -i 's/[.]summary = "[^"]*"/&, .aspects = "pitch,texture"/' sdk/templates/metric/*n.cpp
        for kind in metric set-metric generator report; do
            sed "s/my_plugin/old_${kind/-/_}/" sdk/templates/$kind/my_plugin.cpp >$kind.cpp
            c++ -std=c++20 -shared -fPIC -fvisibility=hidden -Isdk/include $kind.cpp -o old/$kind.so
        done
        cc -shared -fPIC -Isdk/include examples/plugins/mean_velocity.c -o old/in_c.so
        export ROSTRUM_PLUGIN_PATH=old
        rostrum verify old_metric old_set_metric old_generator old_report mean_velocity
        rostrum plugins old_metric --format json >manifest.json
        rostrum train old_generator folk --out model
        rostrum generate model --count 12 --out made
        rostrum compare folk made --out out --reports old_report --set old_metric.min_leap=24 \
            --metrics old_metric,old_set_metric,mean_velocity,pitch_count)");
    ASSERT_EQ(built.status, 0) << built.out << built.err;
    EXPECT_EQ(read_json(here / "manifest.json")["aspects"], Value::list({"melody", "sound"}));
    const Value results = read_json(here / "out/results.json");
    const Value& made = results["sets"].items().at(1);
    EXPECT_EQ(made["pieces"], 12);
    EXPECT_EQ(made["features"]["mean_velocity"]["mean"], 100);
    EXPECT_LT(results["sets"].items().at(0)["features"]["old_metric"]["mean"].number(), 0.1);
    EXPECT_GT(
        results["comparisons"].items().at(0)["set_metrics"]["old_set_metric"]["value"].number(), 0);
    EXPECT_TRUE(holds(read_file(here / "out/old_report.csv"), {"made,"}));
}

} // namespace rostrum::test
