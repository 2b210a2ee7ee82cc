#include "workspace.hpp"

#include <rostrum/builder.hpp>

namespace rostrum::test {

class SetArguments : public Program {
protected:
    /// The names that `compare` gives its sets, after making each folder that is not there.
    Arguments names(const Arguments& folders, Arguments call = {}) const {
        for (const std::string& folder : folders) write_tunes(here, folder, 4);
        if (call.empty()) call = folders;
        call.insert(call.begin(), {"compare", "--format=json", "--metrics=pitch_count", "folk"});
        const Value results = ok(call).json();
        Arguments found;
        for (const Value& set : results["sets"].items()) found.push_back(set["name"].text());
        return {found.begin() + 1, found.end()};
    }
};

TEST_F(SetArguments, AnEqualsSignLabelsOnlyWhatIsNoPathItself) {
    EXPECT_EQ(names({"lr=0.1", "0.1"}, {"lr=0.1/*.mid", "lr=0.1", "low=lr=0.1/*.mid", "b=0.1"}),
              (Arguments{"lr=0.1/*.mid", "lr=0.1", "low", "b"}));
}

TEST_F(SetArguments, PathsThatEndAlikeAreNamedByWhatDiffers) {
    EXPECT_EQ(names({"runs/a/eval/samples", "runs/b/eval/samples/", "baseline"}),
              (Arguments{"a", "b", "baseline"}));
    EXPECT_EQ(names({"sweep/a/epoch1", "sweep/a/epoch2", "sweep/b/epoch1"}),
              (Arguments{"a/epoch1", "a/epoch2", "b/epoch1"}));
    EXPECT_EQ(names({"lr/1/wd/2/out", "lr/2/wd/1/out"}), (Arguments{"1/2", "2/1"}));
    EXPECT_EQ(names({"far/below/x/out", "y/out", "out"}), (Arguments{"x", "y", "out"}));
    EXPECT_EQ(names({"mine/folk"}), (Arguments{"mine/folk"}));
    EXPECT_EQ(names({"twice", "twice"}), (Arguments{"twice", "twice (2)"}));
}

TEST_F(SetArguments, AMisspeltTrackIsAnErrorWithASuggestion) {
    write_piece(here, "duo/a.mid", PieceBuilder().track("Flute").melody({72, 74}).build());
    write_piece(here, "duo/b.mid", PieceBuilder().track("Cello").melody({48, 50, 52}).build());
    EXPECT_TRUE(holds(fails(2, {"features", "folk", "--tracks", "melodyy"}), {"mean 'melody'"}));
    EXPECT_TRUE(holds(fails(2, {"features", "duo", "--tracks", "flute,celo"}), {"mean 'Cello'"}));
    EXPECT_EQ(ok({"features", "duo", "--tracks=cello", "--metrics=note_count", "--format=csv"}).out,
              "name,note_count\na.mid,0\nb.mid,3\n");
}

TEST_F(Program, ANumberOutsideItsLimitsIsRefusedBeforeAnyWork) {
    for (const std::string days : {"--days=-1", "--days=nan", "--days=3x", "--days="})
        EXPECT_TRUE(holds(fails(2, {"cache", "prune", days}), {"--days"})) << days;
    ok({"cache", "prune", "--days=0.5"});
    EXPECT_TRUE(holds(fails(2, {"judge", "folk", "folk", "--keep-best=1.5", "--out=best"}),
                      {"--keep-best must be an integer"}));
}

TEST_F(SetArguments, NoFormatLetsANameSteerTheTerminal) {
    const std::string name = "a\x1b[2J\xc2\x9bH\a";
    write_tunes(here, "odd/" + name, 4);
    for (const std::string format : {"--format=csv", "--format=table"}) {
        for (const Arguments& call : {Arguments{"features", "odd", format},
                                      Arguments{"compare", "folk", "odd/" + name, format}}) {
            const Outcome printed = ok(call);
            EXPECT_EQ((printed.out + printed.err).find_first_of("\x1b\x9b\a"), std::string::npos)
                << call[0] << format;
        }
    }
}

} // namespace rostrum::test
