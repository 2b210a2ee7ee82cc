#include "workspace.hpp"

namespace rostrum::test {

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

TEST_F(Authoring, ExamplesBuildAgainstAnInstallationThatWasMoved) {
    const Outcome built =
        shell(std::string(CMAKE_PROGRAM) + " --install '" + build_dir().string() +
              "' --prefix $PWD/first; mv first moved\n"
              "cmake -S '" +
              source_dir().string() +
              "/examples/plugins' -B built -DCMAKE_PREFIX_PATH=$PWD/moved\n"
              "cmake --build built; export ROSTRUM_PLUGIN_PATH=built; PATH=$PWD/moved/bin:$PATH\n"
              "rostrum verify syncopation mean_velocity arpeggios\n"
              "rostrum train arpeggios --out model; rostrum generate model --count 4 --out pieces\n"
              "rostrum features pieces/000.mid --metrics syncopation,mean_velocity --format json "
              ">features.json");
    ASSERT_EQ(built.status, 0) << built.out << built.err;
    const Value features = read_json(here / "features.json")["pieces"].items().at(0)["features"];
    EXPECT_EQ(features["syncopation"], 0);
    EXPECT_EQ(features["mean_velocity"], 100);
}

} // namespace rostrum::test
