#include "evaluate/fixtures.hpp"

#include <support/json_text.hpp>

#include <gtest/gtest.h>

#include <set>

namespace rostrum::test {
namespace {

double standard_tolerance(const std::string& figure, const Value& expected) {
    const double value = expected[figure].number();
    if (figure.ends_with("oa")) return 0.002;
    if (figure.ends_with("kld")) return std::max(0.002, 0.02 * value);
    return figure == "energy" ? 4e-5 * expected["inter_mean"].number() : 1e-5 * value;
}

template <class Tolerance>
void expect_figures(const Value& actual, const Value& expected, Tolerance tolerance,
                    const std::set<std::string>& outdated = {}) {
    ASSERT_EQ(actual.size(), expected.size());
    for (const std::string& feature : expected.keys()) {
        if (outdated.contains(feature)) continue;
        for (const std::string& figure : expected[feature].keys()) {
            EXPECT_NEAR(actual[feature][figure].number(), expected[feature][figure].number(),
                        tolerance(figure, expected[feature]))
                << feature << " " << figure;
        }
    }
}

TEST(Expected, ComparisonsOfAnIndependentImplementation) {
    SKIP_WITHOUT_SHARED();
    const Value expected = read_json(shared("expected/comparisons.json"));
    for (const std::string& sets : expected.keys()) {
        SCOPED_TRACE(sets);
        evaluate::Evaluation evaluation = nine_features();
        evaluation.method = "yang_lerch";
        evaluation.reference = shared_set(sets.substr(0, sets.find(' ')));
        evaluation.candidates = {shared_set(sets.substr(sets.rfind(' ') + 1))};
        const Value results = to_value(evaluate::evaluate(evaluation, {}));
        const Value& actual = results["comparisons"].items().at(0);
        EXPECT_NEAR(actual["score"].number(), expected[sets]["score"].number(), 0.002);
        // The expected figures keep a channel in one track when its program changes, as it does in
        // four pieces of `band`. That moves the features of steps within a track.
        const std::set<std::string> by_track{"pitch_interval", "pitch_class_transition_matrix",
                                             "note_length_transition_matrix"};
        expect_figures(actual["features"], expected[sets]["features"], standard_tolerance,
                       sets.find("band/") == std::string::npos ? std::set<std::string>()
                                                               : by_track);
    }
}

TEST(Expected, FiguresOfMgeval) {
    SKIP_WITHOUT_SHARED();
    const Value expected = read_json(shared("expected/mgeval.json"));
    const auto listed = [&](const std::string& side) {
        const auto keep = [names = texts_of(expected[side])](Score& score,
                                                             const corpus::Emit& emit) {
            if (std::ranges::find(names, score.name) != names.end()) emit(score);
        };
        return evaluate::LabelledSet{side, shared_set("nottingham-melody").pieces.then(side, keep)};
    };
    evaluate::Evaluation evaluation = nine_features("mgeval");
    evaluation.method = "mgeval";
    evaluation.tracks = "first";
    evaluation.reference = listed("reference");
    evaluation.candidates = {listed("candidate")};
    const Value results = to_value(evaluate::evaluate(evaluation, {}));
    expect_figures(results["comparisons"].items().at(0)["features"], expected["comparison"],
                   [](const std::string& figure, const Value& all) {
                       return std::max(0.005,
                                       figure.ends_with("kld") ? 0.02 * all[figure].number() : 0);
                   });
}

} // namespace
} // namespace rostrum::test
