#include "program/workspace.hpp"

namespace rostrum::test {

class MetricNodes : public Program {
protected:
    /// The results of `nodes`, which follow the split `data` and two sets of `samples`.
    Value results_of(const std::string& nodes) const {
        here.write("study.json", R"({"nodes": {
            "folk":    {"use": "corpus", "params": {"path": "folk"}},
            "data":    {"use": "split", "in": {"corpus": "folk"}, "params": {"test": 0.3}},
            "chain":   {"use": "markov", "in": {"corpus": "data.train"}},
            "samples": {"use": "sample", "in": {"model": "chain"}, "params": {"count": 12}, "sweep": {"temperature": [0.8, 1.2]}},)" +
                                     nodes + "}}");
        return parse_json(ok({"run", "study.json", "--format", "json"}).out);
    }
};

TEST_F(MetricNodes, EveryWiringGivesWhatTheListGives) {
    const Value listed = results_of(R"(
        "scores": {"use": "compare", "in": {"reference": "data.test", "candidates": "samples"}, "params": {"metrics":
            [{"use": "note_count", "label": "notes"}, {"use": "pitch_range", "label": "range"}]}})");
    ASSERT_EQ(listed["comparisons"].size(), 2);
    ASSERT_EQ(listed["features"].size(), 2);
    for (
        const char* nodes : {
            R"("notes": {"use": "note_count", "in": {"corpus": "samples"}},
                "range": {"use": "pitch_range", "in": {"corpus": "samples"}},
                "scores": {"use": "compare", "in": {"reference": "data.test", "candidates": ["notes", "range"]}})",
            R"("notes": {"use": "note_count"}, "range": {"use": "pitch_range"}, "audit": {"use": "copying"},
                "scores": {"use": "compare", "in": {"reference": "data.test", "candidates": "samples", "metrics": ["notes", "range", "audit"]}})",
            R"("notes": {"use": "note_count", "in": {"corpus": ["data.test", "samples"]}},
                "range": {"use": "pitch_range", "in": {"corpus": ["data.test", "samples"]}},
                "scores": {"use": "compare", "in": {"reference": "data.test", "metrics": ["notes", "range"]}})",
            R"("notes": {"use": "note_count", "in": {"corpus": "data.test"}},
                "range": {"use": "pitch_range", "in": {"corpus": "samples"}},
                "scores": {"use": "compare", "in": {"reference": "notes", "candidates": "range"}})"}) {
        const Value wired = results_of(nodes);
        EXPECT_TRUE(wired["comparisons"] == listed["comparisons"]) << nodes;
        EXPECT_TRUE(holds(ok({"check", "study.json"}).out, {"notes", "range", "scores"}));
        EXPECT_TRUE(holds(ok({"check", "study.json", "--dot"}).out,
                          {"\"notes\"", "\"range\"", "[label=\"metrics\"]"}));
    }
}

TEST_F(MetricNodes, ThoseThatFeedNothingShareOneReport) {
    const Value results = results_of(R"("notes": {"use": "note_count", "in": {"corpus": "samples"}},
        "range": {"use": "pitch_range", "in": {"corpus": "samples"}})");
    EXPECT_EQ(results["sets"].items().at(1)["features"].keys(), (Arguments{"notes", "range"}));
    EXPECT_TRUE(fs::exists(here / "rostrum-out/report.html"));
    EXPECT_FALSE(fs::exists(here / "rostrum-out/range"));
}

} // namespace rostrum::test
