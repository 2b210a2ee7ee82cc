// What release 0.1.0 stored must still open, and give what it gave then.
#include "kinds.hpp"
#include "support/program.hpp"

#include <support/json_text.hpp>

#include <cmath>
#include <ranges>
#include <set>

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

/// Fine-tuning by next to nothing on a model's own corpus holds out the pieces that its training
/// did.
TEST(Released, EveryNetworkGivesItsHeldOutPiecesTheLikelihoodThatItDid) {
    SKIP_WITHOUT_RELEASE();
    if (!is_built("basic_rnn")) GTEST_SKIP() << "skipped: needs the neural generators";
    const Scratch folder;
    const auto gather = [&](const char* corpus, const std::string& prefix, std::size_t count) {
        std::set<fs::path> files(fs::directory_iterator(shared("data") / corpus), {});
        std::erase_if(files, [&](const fs::path& file) {
            return !file.filename().string().starts_with(prefix);
        });
        fs::create_directories(folder / corpus);
        for (const fs::path& file : files | std::views::take(count))
            fs::copy(file, folder / corpus);
        return corpus;
    };
    const char* tunes = gather("nottingham", "reelsa-c", 60);
    const char* piano = gather("piano", "", 12);
    for (const auto& [name, corpus] : {std::pair("basic_rnn", tunes),
                                       {"music_vae", tunes},
                                       {"transformer-melody", tunes},
                                       {"transformer-given-chords", tunes},
                                       {"transformer-voices", gather("chorales/valid", "", 76)},
                                       {"transformer-performance", piano},
                                       {"performance_rnn", piano}}) {
        const fs::path model = released / "models" / name;
        const Value stored = read_json(model / "model.json");
        const Outcome tuned = rostrum(folder, {"train", stored["generator"].text(), corpus,
                                               "--from", model, "--out", name, "--set", "steps=1",
                                               "--set", "learning_rate=1e-8", "--format", "json"});
        ASSERT_EQ(tuned.status, 0) << name << tuned.err;
        const double nll = stored["figures"]["valid_nll"].number();
        // The VAE's figure draws its latents at random.
        const double share = stored["generator"] == "music_vae" ? 0.02 : 0.001;
        EXPECT_NEAR(tuned.json()["valid_nll"].number(), nll, share * nll) << name;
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
