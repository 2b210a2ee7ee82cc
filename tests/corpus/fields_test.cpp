#include "corpus/fields.hpp"
#include "corpus/listing.hpp"
#include "support/errors.hpp"
#include "support/places.hpp"

#include <support/json_text.hpp>

namespace rostrum::test {
namespace {

class PathFields : public testing::Test {
protected:
    void touch(std::initializer_list<std::string> names) const {
        for (const std::string& name : names) folder.write(name, "");
    }

    /// A line for each match: its values as JSON, and its files.
    std::string matches(const std::string& pattern) const {
        std::string lines;
        for (const auto& [path, labels] : corpus::match_fields(folder / pattern)) {
            for (const Value& value : labels.items()) lines += to_json(value) + " ";
            const corpus::Listing listing = corpus::list_files(path);
            for (const std::string& name : listing.names)
                lines += (listing.folder / name).lexically_relative(folder.path()).string() + ";";
            lines += "\n";
        }
        return lines;
    }

    Scratch folder;
};

TEST_F(PathFields, NumbersAreReadAndOrderedButSystemsStayText) {
    touch({"007/e10/a.mid", "007/e002/a.mid", "007/ebest/a.mid", "007/e1e-3/a.mid",
           "007/enan/a.mid"});
    EXPECT_EQ(matches("{system}/e{epoch}"), "\"007\" 0.001 007/e1e-3/a.mid;\n"
                                            "\"007\" 2 007/e002/a.mid;\n"
                                            "\"007\" 10 007/e10/a.mid;\n"
                                            "\"007\" \"best\" 007/ebest/a.mid;\n"
                                            "\"007\" \"nan\" 007/enan/a.mid;\n");
}

TEST_F(PathFields, CapitalsAndPythonsFormatsChangeNothing) {
    touch({"seed01/a.mid"});
    EXPECT_EQ(corpus::match_fields(folder / "seed{SEED:02d}").at(0).labels,
              Value::object({{"seed", 1}}));
}

TEST_F(PathFields, TwoSpellingsOfOneNumberStayApart) {
    touch({"v1.1/a.mid", "v1.10/a.mid", "v2/a.mid"});
    EXPECT_EQ(matches("v{version}"), "2 v2/a.mid;\n\"1.1\" v1.1/a.mid;\n\"1.10\" v1.10/a.mid;\n");
}

TEST_F(PathFields, WhatHoldsNoMusicIsNoMatch) {
    touch({"seed1/a.mid", "seed2/log.txt", "seeds.txt", "seed3.pt", ".seed4/a.mid"});
    EXPECT_EQ(matches("seed{seed}"), "1 seed1/a.mid;\n");
    EXPECT_TRUE(
        holds(message_of<UsageError>([&] { matches("run{seed}"); }), {"matches", "run{seed}"}));
}

TEST_F(PathFields, ShareANameWithEachOtherAndWithWildcards) {
    touch({"big_rnn_1/a.mid", "flat/s1_0_a.mid", "flat/s1_1_a.mid", "flat/s10_0_a.mid", "x/x-2.abc",
           "x/y-3.abc"});
    EXPECT_EQ(matches("{system}_{seed}/"), "\"big_rnn\" 1 big_rnn_1/a.mid;\n");
    EXPECT_EQ(matches("flat/s{seed}_*.mid"),
              "1 flat/s1_0_a.mid;flat/s1_1_a.mid;\n10 flat/s10_0_a.mid;\n");
    EXPECT_EQ(matches("{system}/{system}-{seed}.abc"), "\"x\" 2 x/x-2.abc;\n");
}

TEST_F(PathFields, ASeedIsANumberWhereItCanBe) {
    touch({"flat/big_rnn_1_0.mid", "flat/big_gpt_1_0.mid", "rnn_s1/a.mid", "rnn_small/a.mid",
           "rnn_s1_old/a.mid", "gpt_sa/a.mid"});
    EXPECT_EQ(matches("flat/{system}_{seed}_*.mid"),
              "\"big_gpt\" 1 flat/big_gpt_1_0.mid;\n\"big_rnn\" 1 flat/big_rnn_1_0.mid;\n");
    EXPECT_EQ(matches("{system}_s{seed}"),
              "\"gpt\" \"a\" gpt_sa/a.mid;\n\"rnn\" 1 rnn_s1/a.mid;\n");
}

TEST_F(PathFields, BracesWithCommasAreStillAlternatives) {
    touch({"a/s1/x.mid", "a/s1/y.abc", "a/s1/z.xml", "b/s1/x.mid", "c/s1/x.mid"});
    EXPECT_EQ(matches("{a,b}/s1"), "");
    EXPECT_EQ(matches("{a,b}/s{seed}/*.{mid,abc}"), "1 a/s1/x.mid;a/s1/y.abc;b/s1/x.mid;\n");
}

TEST_F(PathFields, ANameThatReallyHasBracesIsNoField) {
    touch({"{old}/s1/a.mid", "new/{x} [1]*/a.mid", "new/plain/{keep}/a.mid"});
    EXPECT_EQ(matches("{old}/s1"), "");
    EXPECT_EQ(matches("{old}/s{seed}"), "1 {old}/s1/a.mid;\n");
    EXPECT_EQ(matches("new/{system}/*.mid"), "\"{x} [1]*\" new/{x} [1]*/a.mid;\n");
    EXPECT_EQ(matches("new/p{rest}/{keep}"), "\"lain\" new/plain/{keep}/a.mid;\n");
}

TEST_F(PathFields, UnclearPatternsAreRefused) {
    touch({"a1/a.mid"});
    for (const char* pattern : {"{system}{seed}", "a{seed}*", "*{seed}"})
        EXPECT_TRUE(holds(message_of<UsageError>([&] { matches(pattern); }), {"starts or ends"}));
    EXPECT_TRUE(holds(message_of<UsageError>([&] { matches("**/a{seed}"); }), {"'**'"}));
}

TEST_F(PathFields, WhatStandsBeforeThemNamesTheSystem) {
    EXPECT_EQ(corpus::before_fields("/no/rnn/seed{seed}/x"), "/no/rnn/");
    EXPECT_EQ(corpus::before_fields("/no/rnn_s{seed}"), "/no/rnn");
    EXPECT_EQ(corpus::before_fields("/no/big-rnn-{seed}"), "/no/big-rnn");
}

} // namespace
} // namespace rostrum::test
