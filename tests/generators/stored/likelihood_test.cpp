// Scoring and fine-tuning, through the program.
#include "kinds.hpp"
#include "support/errors.hpp"
#include "support/program.hpp"

#include <support/json_text.hpp>

namespace rostrum::test {
namespace {

class Likelihoods : public testing::Test {
protected:
    Likelihoods() {
        save("scales", scale_tunes(12, 1, 4));
        save("leaps", Scores(3, PieceBuilder().melody({60, 67, 64, 72, 60, 69, 65, 71}).build()));
    }

    void save(const std::string& name, Scores pieces) const {
        for (int index = 0; Score& piece : pieces)
            folder.write(name + "/" + std::to_string(index++) + ".mid",
                         formats::write_midi(piece.view()));
    }

    Value json(std::vector<std::string> call) const {
        call.insert(call.end(), {"--format", "json"});
        const Outcome outcome = rostrum(folder, call);
        EXPECT_EQ(outcome.status, 0) << outcome.err;
        return outcome.json();
    }

    double nll(const char* model, const char* corpus) const {
        return json({"score", model, corpus})["nll"].number();
    }

    Scratch folder;
};

TEST_F(Likelihoods, AreThoseOfTrainingAndFollowFineTuning) {
    for (const std::string generator :
         {"markov", "basic_rnn", "performance_rnn", "music_transformer"}) {
        if (!is_built(generator)) continue;
        SCOPED_TRACE(generator);
        const auto train = [&](const char* corpus, const char* out,
                               const std::vector<std::string>& more) {
            std::vector<std::string> call{"train", generator, corpus, "--valid",
                                          corpus,  "--out",   out};
            // The base must learn enough for there to be something to keep.
            const char* steps = std::string_view(out) == "base" ? "steps=40" : "steps=8";
            if (generator != "markov")
                call.insert(call.end(), {"--set", steps, "--set", "batch=2"});
            call.insert(call.end(), more.begin(), more.end());
            return json(call);
        };
        const Value base =
            train("scales", "base", {"--set", generator == "markov" ? "order=3" : "width=64"});
        EXPECT_NEAR(nll("base", "scales"), base["valid_nll"].number(), 1e-4);
        const Value tuned = train("leaps", "tuned", {"--from", "base"});
        EXPECT_EQ(tuned["parameters"], base["parameters"]);
        EXPECT_EQ(tuned["order"], base["order"]);
        EXPECT_LT(nll("tuned", "leaps"), nll("base", "leaps"));
        train("leaps", "fresh", {});
        EXPECT_LT(nll("tuned", "scales"), nll("fresh", "scales"));
    }
}

TEST_F(Likelihoods, SayWhatTheyCannotDo) {
    json({"train", "markov", "scales", "--set", "order=3", "--out", "chain"});
    json({"train", "copier", "scales", "--out", "copier"});
    const auto refusal = [&](const std::vector<std::string>& call) {
        const Outcome outcome = rostrum(folder, call);
        EXPECT_EQ(outcome.status, 2);
        return outcome.err;
    };
    EXPECT_TRUE(holds(refusal({"score", "copier", "scales"}), {"copier gives no likelihood"}));
    EXPECT_TRUE(holds(refusal({"train", "markov", "leaps", "--from", "copier", "--out", "x"}),
                      {"cannot start from a model of copier"}));
    EXPECT_TRUE(holds(refusal({"train", "copier", "leaps", "--from", "copier", "--out", "x"}),
                      {"cannot fine-tune"}));
    EXPECT_TRUE(holds(
        refusal({"train", "markov", "leaps", "--from", "chain", "--set", "order=2", "--out", "x"}),
        {"cannot change 'order', which is 3"}));
    json({"train", "markov", "scales", "--set", "steps_per_quarter=2", "--out", "coarse"});
    EXPECT_TRUE(holds(refusal({"train", "markov", "leaps", "--from", "coarse", "--set",
                               "steps_per_quarter=4", "--out", "x"}),
                      {"cannot change 'steps_per_quarter', which is 2"}));

    save("mixed", {scale_tunes(1, 5, 4).front(), PieceBuilder().drums().note(36).build()});
    const Value scored = json({"score", "chain", "mixed"});
    ASSERT_EQ(scored["pieces"].size(), 1U);
    EXPECT_EQ(scored["pieces"].items()[0]["tokens"], 64);
    EXPECT_EQ(scored["skipped"].items().at(0)["name"], "1.mid");
}

TEST_F(Likelihoods, AreAMetricOfEachModelInAGraph) {
    folder.write("graph.json", R"({"format": 1, "nodes": {
        "scales": {"use": "corpus", "params": {"path": "scales"}},
        "leaps": {"use": "corpus", "params": {"path": "leaps"}},
        "base": {"use": "markov", "in": {"corpus": "scales"}},
        "tuned": {"use": "markov", "in": {"corpus": "leaps", "from": "base"}},
        "saved": {"use": "write_model", "in": {"model": "tuned"}, "params": {"path": "tuned"}},
        "before": {"use": "likelihood", "in": {"model": "base", "corpus": "leaps"}},
        "after": {"use": "likelihood", "in": {"model": "tuned", "corpus": "leaps"}}}})");
    const Outcome outcome = rostrum(folder, {"run", "graph.json", "--out", "out"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const Value features = read_json(folder / "out/results.json")["sets"].items().at(0)["features"];
    EXPECT_NEAR(features["after"]["mean"].number(), nll("tuned", "leaps"), 1e-5);
    EXPECT_GT(features["before"]["mean"].number(), 2 * features["after"]["mean"].number());
}

} // namespace
} // namespace rostrum::test
