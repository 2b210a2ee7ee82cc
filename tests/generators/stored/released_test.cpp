// What release 0.1.0 stored must still open, and give what it gave then.
#include "kinds.hpp"
#include "support/program.hpp"

#include <support/json_text.hpp>

#include <cmath>

namespace rostrum::test {
namespace {

const fs::path released = shared("released/0.1.0");

#define SKIP_WITHOUT_RELEASE() \
    if (!fs::exists(released)) GTEST_SKIP() << "skipped: needs ../shared/released"

TEST(Released, EveryModelSamplesAsItDid) {
    SKIP_WITHOUT_RELEASE();
    const Value expected = read_json(released / "expected.json");
    const Scratch folder;
    for (const fs::path& model : fs::directory_iterator(released / "models")) {
        const std::string name = model.filename();
        SCOPED_TRACE(name);
        const Value stored = read_json(model / "model.json");
        if (!is_built(stored["generator"].text())) continue;
        std::vector<std::string> call{"generate", model, "--count", "100", "--out", name};
        if (stored["params"]["given"] == "chords")
            call.insert(call.end(), {"--primers", shared("data/nottingham/reelsa-c*.mid")});
        const Outcome sampled = rostrum(folder, call);
        ASSERT_EQ(sampled.status, 0) << sampled.err;
        const Value features = rostrum(folder, {"features", name, "--metrics", "pitch_interval",
                                                "--tracks", "melody", "--format", "json"})
                                   .json();
        ASSERT_EQ(features["pieces"].size(), 100U);
        double sum = 0;
        double squares = 0;
        double count = 0;
        for (const Value& piece : features["pieces"].items()) {
            const Value& interval = piece["features"]["pitch_interval"];
            if (interval.is_null()) continue;
            sum += interval.number();
            squares += interval.number() * interval.number();
            ++count;
        }
        // Another processor rounds differently and so draws other samples, whose mean differs by
        // chance. This allows three standard errors of the difference between two means.
        const double mean = sum / count;
        EXPECT_NEAR(mean, expected[name].number(),
                    3 * std::sqrt(2 * (squares / count - mean * mean) / count));
    }
}

/// Numbers may differ by rounding alone.
void expect_same(const Value& found, const Value& stored, const std::string& path) {
    if (stored.is_number() && found.is_number()) {
        EXPECT_NEAR(found.number(), stored.number(), 1e-9) << path;
    } else if (stored.items().empty()) {
        EXPECT_EQ(to_json(found), to_json(stored)) << path;
    } else {
        ASSERT_EQ(found.keys(), stored.keys()) << path;
        ASSERT_EQ(found.items().size(), stored.items().size()) << path;
        for (std::size_t index = 0; index < stored.items().size(); ++index) {
            expect_same(found.items()[index], stored.items()[index],
                        path + "/" +
                            (stored.is_object() ? stored.keys()[index] : std::to_string(index)));
        }
    }
}

TEST(Released, TheSurveyAnalysesAsItDid) {
    SKIP_WITHOUT_RELEASE();
    const Scratch folder;
    const fs::path survey = released / "survey";
    const Outcome outcome = rostrum(folder, {"survey", "analyze", survey / "answers", "--key",
                                             survey / "key.json", "--format", "json"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    expect_same(outcome.json(), read_json(survey / "analysis.json"), "");
}

} // namespace
} // namespace rostrum::test
