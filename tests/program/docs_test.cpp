#include "slurm/cluster.hpp"
#include "workspace.hpp"

#include <algorithm>
#include <cctype>
#include <set>
#include <sstream>

namespace rostrum::test {

/// Follows a tutorial: runs its `sh` blocks, and saves each `json` block that starts with `//
/// NAME`.
class Tutorial : public Program {
protected:
    Outcome follow(const std::string& page) const {
        write_tunes(here, "samples", 40, 500);
        std::istringstream lines(read_file(source_dir() / "docs/1-tasks" / page));
        std::string script;
        std::string block;
        for (std::string line; std::getline(lines, line);) {
            if (line.starts_with("```")) {
                if (block == "file") script += "END_OF_FILE\n";
                block = line.substr(3);
            } else if (block == "json" && line.starts_with("// ")) {
                script += "cat >" + line.substr(3) + " <<'END_OF_FILE'\n";
                block = "file";
            } else if (block == "sh" || block == "file") {
                script += line + "\n";
            }
        }
        const Outcome outcome = shell(script);
        EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
        return outcome;
    }

    std::ptrdiff_t pieces_in(const std::string& folder) const {
        return std::ranges::count_if(fs::directory_iterator(here / folder), [](const auto& file) {
            return file.path().extension() == ".mid";
        });
    }
};

TEST_F(Tutorial, WriteAMetric) {
    if (shell("type c++ make").status != 0)
        GTEST_SKIP() << "skipped: needs the system's compiler and make";
    EXPECT_TRUE(holds(follow("3-write-a-metric.md").out, {"0 tests failed out of 2"}));
    const Value figures = read_json(here / "rostrum-out/results.json")["comparisons"].items().at(
        0)["features"]["leap_rate"];
    EXPECT_EQ(figures["oa_interval"].size(), 2);
    EXPECT_TRUE(holds(read_file(here / "rostrum-out/report.html"), {"leap"}));
}

TEST_F(Tutorial, JudgePairs) {
    if (shell("type c++ make").status != 0)
        GTEST_SKIP() << "skipped: needs the system's compiler and make";
    EXPECT_TRUE(holds(follow("7-judge-pairs.md").out,
                      {"add --paired", "partial is ahead of shuffled", "0 tests failed out of 2"}));
    const Value first = read_json(here / "rostrum-out/results.json")["ranking"].items().at(0);
    EXPECT_EQ(first["paired_score"]["mean"], 0.9);
    EXPECT_EQ(read_json(here / "own/results.json")["settings"]["rank_by"],
              Value::list({"onset_recall"}));
}

TEST_F(Tutorial, RunOnSlurm) {
    const Cluster cluster;
    const std::string messages = follow("8-run-on-slurm.md").err;
    std::size_t jobs = 0;
    for (std::size_t at = 0; (at = messages.find(" submitted", at + 1)) != std::string::npos;)
        ++jobs;
    EXPECT_EQ(jobs, 8 + 4) << messages;
    EXPECT_TRUE(holds(read_file(here / "study/results.json"), {"order=2"}));
}

TEST_F(Tutorial, ComposeAGraph) {
    follow("4-compose-a-graph.md");
    EXPECT_EQ(read_json(here / "study/results.json")["ranking"].size(), 4);
}

TEST_F(Tutorial, RunAStudy) {
    follow("6-run-a-study.md");
    const Value systems = read_json(here / "study/results.json")["study"]["systems"];
    ASSERT_EQ(systems.size(), 2);
    for (const Value& system : systems.items()) {
        EXPECT_EQ(system["seeds"].integer(), 3);
        EXPECT_LT(system["labels"]["epoch"].integer(), 3);
    }
    EXPECT_TRUE(holds(read_file(here / "study/latex/tables/study.tex"), {"tab:study"}));
    EXPECT_EQ(read_json(here / "orders/results.json")["ranking"].size(), 3);
}

TEST_F(Tutorial, CompareFolders) {
    write_tunes(here, "train", 40, 900);
    follow("1-compare-folders.md");
    EXPECT_EQ(pieces_in("best"), 5);
    EXPECT_TRUE(read_json(here / "gate.json")["comparisons"].items().at(0)["score"].is_number());
}

TEST_F(Tutorial, TrainAGenerator) {
    follow("5-train-a-generator.md");
    EXPECT_EQ(pieces_in("tunes"), 50);
    EXPECT_EQ(pieces_in("continued"), 10);
}

/// The anchors that GitHub gives a page's headings.
std::set<std::string> anchors_of(const fs::path& page) {
    std::set<std::string> anchors;
    std::istringstream lines(read_file(page));
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with('#')) continue;
        std::string anchor;
        for (const unsigned char sign : line.substr(line.find(' ') + 1)) {
            if (sign == ' ') anchor += '-';
            if (std::isalnum(sign) != 0 || sign == '-' || sign == '_')
                anchor += static_cast<char>(std::tolower(sign));
        }
        anchors.insert(anchor);
    }
    return anchors;
}

TEST(Manual, EveryLinkLeadsSomewhere) {
    std::vector<fs::path> pages{source_dir() / "README.md", source_dir() / "CHANGELOG.md"};
    for (const auto& file : fs::recursive_directory_iterator(source_dir() / "docs")) {
        if (file.path().extension() == ".md") pages.push_back(file.path());
    }
    std::size_t links = 0;
    for (const fs::path& page : pages) {
        const std::string text = read_file(page);
        for (std::size_t at = 0; (at = text.find("](", at)) != std::string::npos; ++links) {
            at += 2;
            const std::string link = text.substr(at, text.find(')', at) - at);
            if (link.starts_with("https://")) continue;
            const std::size_t mark = link.find('#');
            const fs::path target = mark == 0 ? page : page.parent_path() / link.substr(0, mark);
            EXPECT_TRUE(fs::exists(target) && (mark == std::string::npos ||
                                               anchors_of(target).contains(link.substr(mark + 1))))
                << page << " links to " << link;
        }
    }
    EXPECT_GT(links, pages.size());
}

TEST_F(Program, TheReferencePagesAreCurrent) {
    if (!WITH_TORCH) GTEST_SKIP() << "skipped: built without LibTorch";
    ok({"reference", "--out", "reference"});
    const Outcome differences =
        shell("diff -r -x '.*' reference '" + (source_dir() / "docs/reference").string() + "'");
    EXPECT_EQ(differences.status, 0) << "run ./run reference\n" << differences.out.substr(0, 2000);
}

} // namespace rostrum::test
