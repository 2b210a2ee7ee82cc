// The reports of real comparisons, made by the program.
#include "support/program.hpp"

#include <support/files.hpp>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

namespace rostrum::test {
namespace {

TEST(ComparisonReport, EveryFormatFollowsFromOneGraph) {
    const Scratch folder;
    const std::string scale = "CDEFGABcdefg";
    for (std::size_t tune = 0; tune < 24; ++tune) {
        std::string notes;
        for (std::size_t i = 0; i < 32 + tune; ++i)
            notes += fmt::format("{}{}", scale[(i * i * (tune + 1) + i) % 11],
                                 1 + (i % (2 + (tune % 3))));
        folder.write(fmt::format("tunes/=<b>_&%{}.abc", tune), "X:1\nL:1/8\nK:C\n" + notes + "\n");
    }
    folder.write("graph.json", R"({"format": 1, "nodes": {
        "tunes": {"use": "corpus", "params": {"path": "tunes"}},
        "chain": {"use": "markov", "in": {"corpus": "tunes"}},
        "samples": {"use": "sample", "in": {"model": "chain"}, "params": {"count": 8}, "sweep": {"temperature": [0.5, 2]}},
        "scores": {"use": "compare", "in": {"reference": "tunes", "candidates": "samples"}},
        "text": {"use": "markdown_report", "in": {"results": "scores"}},
        "tables": {"use": "latex_report", "in": {"results": "scores"}},
        "sheets": {"use": "csv_report", "in": {"results": "scores"}},
        "figures": {"use": "svg_report", "in": {"results": "scores"}}}})");
    const Outcome outcome = rostrum(folder, {"run", "graph.json", "--out", "out"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    for (const auto* file :
         {"report.md", "latex/tables/features.tex", "csv/copying.csv",
          "figures/sweep-temperature.svg", "figures/feature-note-length-transition-matrix.svg"}) {
        EXPECT_TRUE(fs::exists(folder.path() / "out" / file)) << file;
    }
    const std::string page = read_file(folder / "out/report.html");
    EXPECT_NE(page.find("=&lt;b&gt;_&amp;%"), std::string::npos);
    EXPECT_EQ(page.find(folder.path().string()), std::string::npos);
    EXPECT_NE(page.find("data-track="), std::string::npos);

    const Outcome silent =
        rostrum(folder, {"compare", "a=tunes", "b=tunes", "--set", "html_report.pieces=0", "--set",
                         "html_report.title=No. 5", "--out", "out"});
    ASSERT_EQ(silent.status, 0) << silent.err;
    EXPECT_EQ(read_file(folder / "out/report.html").find("data-track="), std::string::npos);
    EXPECT_NE(read_file(folder / "out/report.html").find("<h1>No. 5<"), std::string::npos);
}

TEST(ComparisonReport, TenSystemsOfDensePianoFitInFiveMegabytes) {
    SKIP_WITHOUT_SHARED();
    const Scratch folder;
    std::vector<fs::path> pieces;
    for (const auto& entry : fs::recursive_directory_iterator(shared("data/piano"))) {
        if (entry.is_regular_file()) pieces.push_back(entry);
    }
    std::ranges::sort(pieces);
    std::vector<std::string> arguments{"compare", "--train", shared("data/piano"), "--out", "out"};
    for (std::size_t set = 0; set < 11; ++set) {
        arguments.push_back(folder / std::to_string(set));
        for (std::size_t i = set; i < 55; i += 11)
            folder.write(fmt::format("{}/{}.mid", set, i), read_file(pieces.at(i)));
    }
    const Outcome outcome = rostrum(folder, arguments);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const std::string page = read_file(folder / "out/report.html");
    RecordProperty("bytes", static_cast<int>(page.size()));
    EXPECT_LT(page.size(), 5'000'000U);
    EXPECT_NE(page.find("Its source."), std::string::npos);
    EXPECT_EQ(page.find(shared("data").string()), std::string::npos);
}

} // namespace
} // namespace rostrum::test
