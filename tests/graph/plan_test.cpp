#include "graph/plan.hpp"
#include "support/errors.hpp"
#include "support/places.hpp"
#include "support/plugins.hpp"

#include <support/json_text.hpp>

namespace rostrum::test {
namespace {

using Ids = std::vector<std::string>;

/// `nodes` follow a corpus `folk` and its split `data`.
Ids schedule_of(const std::string& nodes, const Ids& only = {}) {
    static const graph::Installation installation{
        builtins(), read_json(source_dir() / "framework/engine/defaults.json")};
    const Scratch scratch;
    const std::string file = scratch.write(
        "graph.json", R"({"nodes": {"folk": {"use": "corpus", "params": {"path": "folk"}},
        "data": {"use": "split", "in": {"corpus": "folk"}}, )" +
                          nodes + "}}");
    const graph::Plan plan(graph::read_description(file), installation);
    Ids ids;
    for (const graph::Vertex* vertex : plan.schedule(only)) ids.push_back(vertex->id);
    return {ids.begin() + 2, ids.end()};
}

std::string fault_in(const std::string& nodes) {
    return message_of<UsageError>([&] { schedule_of(nodes); });
}

const std::string two_models =
    R"("a": {"use": "markov", "in": {"corpus": "data.train"}}, "b": {"use": "copier", "in": {"corpus": "data.train"}},
    "s": {"use": "sample", "in": {"model": ["a", "b"]}, "sweep": {"temperature": [0.8, 1.2]}},
    "c": {"use": "compare", "in": {"reference": "data.test", "candidates": "s"}})";

} // namespace

TEST(Plan, SweepsEachModelOverTheParametersThatItHas) {
    EXPECT_EQ(schedule_of(two_models),
              (Ids{"a", "b", "s[model=a,temperature=0.8]", "s[model=a,temperature=1.2]",
                   "s[model=b]", "c", "json_report", "html_report"}));
}

TEST(Plan, RunsOneVertexWithWhatItNeeds) {
    EXPECT_EQ(schedule_of(two_models, {"s[model=a,temperature=1.2]"}),
              (Ids{"a", "s[model=a,temperature=1.2]"}));
}

TEST(Plan, PairsInputsThatDescendFromOneSweep) {
    EXPECT_EQ(
        schedule_of(
            R"("cut": {"use": "excerpt", "in": {"corpus": "data.test"}, "sweep": {"bars": [4, 8]}},
                             "up": {"use": "transpose", "in": {"corpus": "cut"}, "params": {"semitones": 1}},
                             "c": {"use": "compare", "in": {"reference": "cut", "candidates": "up"}})",
            {"c[bars=8]"}),
        (Ids{"cut[bars=8]", "up[bars=8]", "c[bars=8]", "json_report", "html_report"}));
}

TEST(Plan, ShowsEveryMetricNodeAndMeasuresThoseOfOneCorpusTogether) {
    const std::string nodes = R"("n": {"use": "note_count", "in": {"corpus": "data.test"}},
        "r": {"use": "pitch_range", "in": {"corpus": "data.test"}},
        "page": {"use": "html_report", "in": {"results": "r"}})";
    const Ids all{"n", "r", "measure[n,r]", "page", "json_report"};
    EXPECT_EQ(schedule_of(nodes), all);
    EXPECT_EQ(schedule_of(nodes, {"r"}), all);
}

TEST(Plan, PairsMetricNodesWithTheSweepThatTheyMeasure) {
    EXPECT_EQ(
        schedule_of(
            R"("cut": {"use": "excerpt", "in": {"corpus": "data.test"}, "sweep": {"bars": [4, 8]}},
        "up": {"use": "transpose", "in": {"corpus": "cut"}, "params": {"semitones": 1}},
        "n": {"use": "note_count", "in": {"corpus": "up"}},
        "c": {"use": "compare", "in": {"reference": "cut", "candidates": "n"}})",
            {"c[bars=8]"})
            .at(1),
        "up[bars=8]");
}

TEST(Plan, RefusesAMetricNodeThatMeasuresNothingHere) {
    EXPECT_TRUE(holds(fault_in(R"("n": {"use": "note_count"})"),
                      {"node 'n'", "'corpus' is not connected"}));
    EXPECT_TRUE(holds(fault_in(R"("n": {"use": "note_count", "in": {"corpus": "folk"}},
        "c": {"use": "compare", "in": {"reference": "data.test", "candidates": "data.train", "metrics": "n"}})"),
                      {"node 'c'", "'n' measures 'folk'"}));
    EXPECT_TRUE(holds(fault_in(R"("n": {"use": "note_count", "in": {"corpus": "folk"}},
        "m": {"use": "markov", "in": {"corpus": "n"}})"),
                      {"node 'm'", "takes a corpus", "gives a metric"}));
}

TEST(Plan, NamesTheNodeTheFaultAndTheNearestName) {
    EXPECT_TRUE(
        holds(fault_in(R"("m": {"use": "markof"})"), {"node 'm'", "did you mean 'markov'"}));
    EXPECT_TRUE(holds(fault_in(R"("m": {"use": "markov", "parms": {}})"),
                      {"node 'm'", "did you mean 'params'"}));
    EXPECT_TRUE(
        holds(fault_in(R"("m": {"use": "markov"})"), {"node 'm'", "'corpus' is not connected"}));
    EXPECT_TRUE(holds(fault_in(R"("m": {"use": "markov", "in": {"corpos": "folk"}})"),
                      {"node 'm'", "did you mean 'corpus'"}));
    EXPECT_TRUE(holds(fault_in(R"("m": {"use": "markov", "in": {"corpus": "flok"}})"),
                      {"node 'm'", "did you mean 'folk'"}));
    EXPECT_TRUE(holds(fault_in(R"("m": {"use": "markov", "in": {"corpus": "data.tran"}})"),
                      {"node 'm'", "did you mean 'train'"}));
    EXPECT_TRUE(holds(fault_in(R"("m": {"use": "markov", "in": {"corpus": "data"}})"),
                      {"node 'm'", "data.train"}));
    EXPECT_TRUE(holds(
        fault_in(
            R"("m": {"use": "markov", "in": {"corpus": "folk"}, "sweep": {"order": [2, -1]}})"),
        {"node 'm'", "'order'", "-1"}));
    EXPECT_TRUE(holds(fault_in(R"("s": {"use": "sample", "in": {"model": "folk"}})"),
                      {"node 's'", "takes a model", "gives a corpus"}));
    EXPECT_TRUE(holds(
        fault_in(
            R"("c": {"use": "compare", "in": {"reference": "folk", "candidates": "folk"}, "params": {"metrics": ["yang_lerh"]}})"),
        {"node 'c'", "did you mean 'yang_lerch'"}));
    EXPECT_TRUE(holds(
        fault_in(
            R"("x": {"use": "sustain", "in": {"corpus": "y"}}, "y": {"use": "sustain", "in": {"corpus": "x"}})"),
        {"cycle: x -> y -> x"}));
    EXPECT_TRUE(holds(fault_in(R"("x": {"use": )"), {"graph.json", "line 2"}));
}

TEST(Plan, RefusesAHugeSweep) {
    std::string values = "1";
    for (int value = 2; value <= 1000; ++value) values += "," + std::to_string(value);
    EXPECT_TRUE(holds(
        fault_in(R"("f": {"use": "filter", "in": {"corpus": "folk"}, "sweep": {"min_notes": [)" +
                 values + R"(], "max_notes": [)" + values + R"(], "min_bars": [)" + values + "]}}"),
        {"node 'f'", "more than 10000"}));
}

} // namespace rostrum::test
