#include <rostrum/csv.hpp>

#include <gtest/gtest.h>

#include "charts/axes.hpp"
#include "text/escape.hpp"
#include "text/numbers.hpp"

namespace rostrum::reports {
namespace {

TEST(ReportText, MarkupIsEscaped) {
    EXPECT_EQ(escape("<a b=\"c\">&'é", Language::xml), "&lt;a b=&quot;c&quot;&gt;&amp;&#39;é");
    EXPECT_EQ(escape("a|b\n[c](d)<e>", Language::markdown), R"(a\|b \[c\](d)\<e\>)");
    EXPECT_EQ(escape("_&%\\x{é}東", Language::latex),
              R"(\_\&\%\textbackslash{}x\{é\}\anychar{東}{6771})");
}

TEST(ReportText, LatexJoinsNoHyphens) {
    EXPECT_EQ(escape("--bars a-b", Language::latex), "-{}-bars a-b");
}

TEST(ReportText, StrayBytesAndControlsCannotBreakAFile) {
    EXPECT_EQ(escape("a\xFF b\x01", Language::xml), "a\uFFFD b ");
}

TEST(ReportText, SpreadsheetsSeeNoFormula) {
    EXPECT_EQ(csv_field("=1+1"), "\"'=1+1\"");
    EXPECT_EQ(csv_field("\t@x"), "\"'\t@x\"");
    EXPECT_EQ(csv_field("a \"b\", c"), R"("a ""b"", c")");
    EXPECT_EQ(csv_field("plain-name"), "plain-name");
}

TEST(ReportText, AbsolutePathsLoseTheirFolders) {
    EXPECT_EQ(without_paths("/home/ann/data/"), "data");
    EXPECT_EQ(without_paths("/home/Ann Lee/my data/a.mid"), "a.mid");
    EXPECT_EQ(without_paths("python /home/ann/run.py --model=/srv/m.pt -o out/x"),
              "python run.py --model=m.pt -o out/x");
    EXPECT_EQ(without_paths("cannot open '/home/Ann Lee/a.mid': gone"),
              "cannot open 'a.mid': gone");
    for (const auto* kept : {"jigs/1.mid", "6/8", "a / b", "</script>"})
        EXPECT_EQ(without_paths(kept), kept);
}

TEST(ReportText, NumbersKeepThreeDigits) {
    EXPECT_EQ(rounded(1538.9), "1539");
    EXPECT_EQ(rounded(-0.083333), "−0.0833");
    EXPECT_EQ(rounded(9.9999), "10.0");
    EXPECT_EQ(rounded(undefined), "–");
    EXPECT_EQ(fixed(-0.0001, 2), "0.00");
}

TEST(Axes, EveryRangeGetsDistinctTicksWithinIt) {
    for (const Range range : {Range{}, Range{0, 0}, Range{5, 5}, Range{-3, 1e-3},
                              Range{0.969, 0.971}, Range{1e-12, 3e-12}, Range{0, 4e15}}) {
        const Scale scale = Scale(range, 0, 100).rounded_out(4);
        const auto ticks = scale.ticks(4);
        ASSERT_GE(ticks.size(), 2U) << range.low;
        EXPECT_NE(ticks[0].text, ticks[1].text);
        EXPECT_GE(scale(ticks.front().value), -0.01);
        EXPECT_LE(scale(ticks.back().value), 100.01);
    }
}

TEST(Axes, LongNamesKeepBothEnds) {
    const std::string name = shortened("ééééééééééééééééééééééééééé=0.8", 100, 10);
    EXPECT_TRUE(name.starts_with("ééé") && name.ends_with("=0.8")) << name;
    EXPECT_LE(text_width(name, 10), 100);
}

} // namespace
} // namespace rostrum::reports
