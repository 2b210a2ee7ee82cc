#include "invented.hpp"
#include "support/program.hpp"

#include <rostrum/random.hpp>
#include <rostrum/results.hpp>
#include <support/files.hpp>
#include <support/json_text.hpp>

#include <gtest/gtest.h>
#include <pugixml.hpp>

namespace rostrum::test::invented {
namespace {

TEST(JsonReport, ReadsBackAsTheSameTree) {
    const Value results = invented_results(hostile);
    EXPECT_TRUE(parse_json(run_report("json_report", results).at("results.json")) == results);
}

TEST(JsonReport, PackedNumbersKeepEveryBit) {
    Random random(3);
    std::vector<double> numbers{0, -1, 5e-324, -1.7976931348623157e308, -2.2250738585072014e-308};
    // More distinct values than the writer remembers, and many repeats.
    for (int i = 0; i < 20'000; ++i)
        numbers.push_back(random.between(0, 99) / static_cast<double>(random.between(1, 300)));
    const Value results = Value::object({{"values", numbers},
                                         {"gaps", std::vector<double>{NAN, 1}},
                                         {"none", std::vector<double>{}}});
    const Value read = parse_json(run_report("json_report", results).at("results.json"));
    EXPECT_TRUE(read["values"].numbers() == numbers);
    EXPECT_EQ(to_json(read["gaps"]) + to_json(read["none"]), "[null,1][]");
}

TEST(MarkdownReport, GivesTheAnswerFirstAndTheFiguresInTables) {
    const std::string page = run_report("markdown_report", invented_results("a|b")).at("report.md");
    EXPECT_TRUE(
        holds(page.substr(0, 200), "a\\|b cold scores 0.812. It leads. No verdict on a\\|b."));
    for (const auto* expected : {
             "Form is not measured.",
             "| 1 | a\\|b cold (flagged) | 2 | 40.0% | 0.812 \\[0.750, 0.875\\] | 0.970 |",
             "| A\\|b scalar | 14.2 ± 4.50 | 9.00 ± 1.00 | – |",
             "| Cube 2 → a\\|b → x | 3.00 ± 1.00 |",
             "| A\\|b scalar | **0.500** | – |",
             "| a\\|b.mid | 1–2 | a\\|b source | 3–4 | 48 | −2 |",
             "| System | Overall | A\\|b form | Detection |",
             "| **0.55** \\[0.51, 0.59\\] | 0.93 \\[0.90, 0.96\\] |",
             "| a\\|b cold | 2 unreadable, 1 too short | 40.0% |",
             "| Baseline | 0.500 | – |",
             "cannot open 'lost.mid'",
             "9007199254740993",
         }) {
        EXPECT_TRUE(holds(page, expected));
    }
}

TEST(Reports, GoFromTheRankingThroughTheFaultsToTheStatistics) {
    for (const auto& [plugin, file] :
         {std::pair("html_report", "report.html"), std::pair("markdown_report", "report.md"),
          std::pair("latex_report", "latex/report.tex")}) {
        const std::string page = run_report(plugin, invented_results("n")).at(file);
        std::size_t at = 0;
        for (const auto* part :
             {"the ceiling is what real music itself scores", "aspect", "What is wrong",
              "It copies from its training set.", "n never returns.", "n has 1 in 9.",
              "Its pieces are all alike.", "n is higher.", "Differences", "Features"}) {
            at = page.find(part, at);
            ASSERT_NE(at, std::string::npos) << plugin << ": " << part;
        }
        // Statistics do not repeat what the causes have said.
        EXPECT_FALSE(holds(page, "n is lower.")) << plugin;
    }
}

TEST(Reports, WithoutMusicNameThePassages) {
    const auto* where = "Hear n.mid, bar 6, n. Compare the real b.mid, bars 1–4.";
    const Value results = invented_results("n");
    EXPECT_TRUE(holds(run_report("markdown_report", results).at("report.md"), where));
    const std::string page =
        run_report("html_report", results, Value::object({{"pieces", 0}})).at("report.html");
    EXPECT_TRUE(holds(page, where));
    EXPECT_FALSE(holds(page, "data-track="));
}

TEST(HtmlReport, ALargeSetKeepsTheLowestOfEachColumn) {
    results::Results all = results::from_value(invented_results("n"));
    std::vector<std::string> names;
    std::vector<double> scores;
    for (int i = 0; i < 5000; ++i) {
        names.push_back("p" + std::to_string(i) + ".mid");
        scores.push_back(i / 5000.0);
    }
    std::vector<double> form = scores;
    form[2500] = 0;
    all.sets[1].names = names;
    all.sets[1].scores = scores;
    all.sets[1].aspects = {{"n form", form}};
    const std::string page = run_report("html_report", to_value(all)).at("report.html");
    for (const auto* name : {">p0.mid", ">p2500.mid", ">p4999.mid"}) EXPECT_TRUE(holds(page, name));
    EXPECT_FALSE(holds(page, ">p2501.mid"));
}

TEST(MarkdownReport, OnlyAGapWithinNoiseCountsAsLevel) {
    Value results = invented_results("n");
    const auto page_with = [&](double p_adjusted) {
        results["verdicts"].mutable_items()[0]["p_adjusted"] = p_adjusted;
        return run_report("markdown_report", results).at("report.md");
    };
    EXPECT_TRUE(holds(page_with(0.4), "| 0.970 | 2 |"));
    EXPECT_TRUE(holds(page_with(0.4), "| cannot be told |"));
    EXPECT_TRUE(holds(page_with(0.001), "| 0.970 |  |"));
    EXPECT_TRUE(holds(page_with(0.001), "| neither: flagged |"));
}

TEST(HtmlReport, ListsEverySystemAndDetailsOnlyTheBest) {
    const auto page_with = [](std::size_t systems) {
        std::vector<std::string> names(systems);
        for (std::size_t i = 0; i < systems; ++i) names[i] = "system" + std::to_string(i);
        return run_report("html_report", with_more_systems(names)).at("report.html");
    };
    const std::string page = page_with(1000);
    EXPECT_TRUE(holds(page, "system999"));
    EXPECT_TRUE(holds(page, "Distances between pieces: system17"));
    EXPECT_FALSE(holds(page, "Distances between pieces: system18"));
    // By 900 systems the passages have run out, and a further system costs only its text.
    EXPECT_LT(page.size() - page_with(900).size(), 100U * 1500);
    EXPECT_LT(page.size(), 3'000'000U);
}

TEST(MarkdownReport, ManySystemsBecomeRows) {
    const std::string page =
        run_report("markdown_report", with_more_systems({"p", "q", "r"})).at("report.md");
    EXPECT_TRUE(holds(page, "| Set | N scalar | Signed (n) | Cube (2 → n → x) |"));
    EXPECT_TRUE(holds(page, "| r | 9.00 ± 1.00 | 0 ± 0 | 0 ± 0 |"));
}

TEST(CsvReport, HoldsFullFiguresAndNoFormula) {
    const Files files = run_report("csv_report", invented_results("=a"));
    EXPECT_EQ(files.at("csv/ranking.csv"), "part,rank,candidate,score,score_interval_low,score_"
                                           "interval_high,ceiling,flagged,valid_share\n"
                                           ",1,\"'=a cold\",0.8125,0.75,0.875,0.97,true,0.4\n"
                                           ",2,\"'=a hot\",,,,,false,\n"
                                           "track =a,1,\"'=a cold\",0.25,,,,false,\n");
    EXPECT_TRUE(holds(files.at("csv/pieces.csv"), "\n\"'=a real\",b.mid,18.5,-1,1,1,,,,,0.75,\n"));
    EXPECT_TRUE(holds(files.at("csv/statistics.csv"), ",-0.125,"));
    EXPECT_TRUE(holds(files.at("csv/aspects.csv"), "form\",0.55,0.51,0.59,0.96\n"));
    EXPECT_TRUE(holds(files.at("csv/detection.csv"), "cold\",0.93,0.9,0.96\n"));
    EXPECT_TRUE(holds(files.at("csv/sets.csv"), "cold\",candidate,2,0.4,1,2\n"));
    EXPECT_EQ(files.size(), 10U);
    for (const auto& [name, text] : files) {
        for (const auto* formula : {",=", ",\"=", "\n=", "\n\"="})
            EXPECT_FALSE(holds(text, formula)) << name;
    }
}

TEST(SvgReport, EachFigureIsWellFormedAndHoldsNamesAsText) {
    const Files files = run_report("svg_report", invented_results(hostile));
    // Ranking, bars, heatmaps, densities, sweep, training, and ten piano rolls.
    EXPECT_EQ(files.size(), 16U);
    for (const auto& [name, text] : files) {
        pugi::xml_document svg;
        ASSERT_TRUE(svg.load_string(text.c_str())) << name;
        EXPECT_FALSE(svg.select_node("//img | //script")) << name;
        EXPECT_TRUE(svg.select_node("//path")) << name;
        EXPECT_EQ(name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-./"),
                  std::string::npos)
            << name;
    }
    pugi::xml_document bars;
    bars.load_string(files.at("figures/feature-signed.svg").c_str());
    EXPECT_EQ(bars.select_node("/svg/svg[last()]/title").node().child_value(), hostile + " hot");
}

TEST(SvgReport, HeatmapsShareOneScale) {
    // The largest cell is 8, in the second set. The first set's largest, 3, must be lighter.
    pugi::xml_document svg;
    svg.load_string(
        run_report("svg_report", invented_results("n")).at("figures/feature-cube.svg").c_str());
    const auto darkest = [&](const std::string& panel) -> std::string {
        return svg
            .select_node(
                ("//svg[title='" + panel + "']/path[@class='cell'][last()]/@color").c_str())
            .attribute()
            .value();
    };
    EXPECT_EQ(darkest("n cold"), darkest("Colour scale"));
    EXPECT_NE(darkest("n real"), darkest("Colour scale"));
    EXPECT_FALSE(darkest("n real").empty());
}

TEST(LatexReport, CompilesWithHostileNames) {
    const Scratch folder;
    for (const auto& [name, text] : run_report("latex_report", invented_results(hostile)))
        folder.write(name.substr(name.find('/') + 1), text);
    EXPECT_TRUE(holds(read_file(folder / "tables/ranking.tex"), R"(\_\&\%\#\$)"));
    if (run_program(folder, {"/bin/sh", "-c", "kpsewhich booktabs.sty lmodern.sty"}).status != 0) {
        GTEST_SKIP() << "skipped: compiling needs pdflatex with booktabs and lmodern";
    }
    const Outcome latex =
        run_program(folder, {"/usr/bin/env", "pdflatex", "-halt-on-error", "-no-shell-escape",
                             "-interaction=nonstopmode", "report.tex"});
    EXPECT_EQ(latex.status, 0) << latex.out;
}

TEST(Reports, ShowNoPathAndNoNan) {
    for (const auto* plugin :
         {"html_report", "markdown_report", "latex_report", "svg_report", "csv_report"}) {
        for (const auto& [name, text] : run_report(plugin, invented_results("n"))) {
            for (const auto* unwanted : {"home/ann", " nan", ">nan", "-nan", ",nan", " inf "})
                EXPECT_FALSE(holds(text, unwanted)) << name;
        }
    }
}

TEST(HtmlReport, MeasurementsAloneNeedNoComparison) {
    Value results = invented_results("n");
    results["comparisons"] = results["ranking"] = results["verdicts"] = Value::list();
    const std::string page =
        run_report("html_report", results, Value::object({{"pieces", 0}})).at("report.html");
    EXPECT_TRUE(holds(page, "id=\"figure-feature-cube\""));
    EXPECT_FALSE(holds(page, "<h2>Ranking"));
    EXPECT_FALSE(holds(page, "data-track="));
}

} // namespace
} // namespace rostrum::test::invented
