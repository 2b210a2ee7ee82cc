#pragma once

#include "generators/rig/file_rig.hpp"

#include <rostrum/builder.hpp>

#include <gtest/gtest.h>

namespace rostrum::test {

inline bool is_built(const std::string& generator) {
    try {
        builtins().get(generator);
        return true;
    } catch (const Error&) {
        return false;
    }
}

/// One kind of model: a generator, with the parameters that change what it stores.
struct ModelKind {
    std::string label;
    std::string generator;
    Value params;
    Value sampling;                  ///< These keep the samples short.
    std::string primed = "continue"; ///< The operation that takes primers, if there is one.
    bool needs_primers = false;
};

inline void PrintTo(const ModelKind& kind, std::ostream* out) { // NOLINT(*-identifier-naming)
    *out << kind.label;
}

inline std::vector<ModelKind> model_kinds() {
    const auto brief = [](std::initializer_list<Value::Member> more = {}) {
        Value params = Value::object(more);
        params["steps"] = 1;
        return params;
    };
    const Value second = Value::object({{"seconds", 1}});
    const Value duet = Value::list({"Fiddle", "Chords"});
    const std::string transformer = "music_transformer";
    return {{"copier", "copier", {}, {}, ""},
            {"markov", "markov"},
            {"basic_rnn", "basic_rnn", brief()},
            {"performance_rnn", "performance_rnn", brief(), second},
            {"music_vae", "music_vae", brief({{"bars", 2}}), {}, "reconstruct"},
            {"tune", transformer, brief()},
            {"melody", transformer, brief({{"encoding", "melody"}})},
            {"voices", transformer, brief({{"encoding", "voices"}})},
            {"performance", transformer, brief({{"encoding", "performance"}}), second},
            {"arrangement", transformer, brief({{"encoding", "arrangement"}})},
            {"arrangement_to_melody",
             transformer,
             brief({{"given", "melody"}, {"encoding", "arrangement"}}),
             {},
             "accompany",
             true},
            {"over_chords", transformer, brief({{"given", "chords"}}), {}, "accompany", true},
            {"voices_to_melody",
             transformer,
             brief({{"given", "melody"}, {"encoding", "voices"}}),
             {},
             "accompany",
             true},
            {"performance_to_melody",
             transformer,
             brief({{"given", "melody"}, {"encoding", "performance"}}),
             {},
             "accompany",
             true},
            {"musegan", "musegan", brief({{"tracks", duet}, {"batch", 2}}), {}, "phrases"},
            {"musegan_given",
             "musegan",
             brief({{"tracks", duet}, {"batch", 2}, {"given", "Fiddle"}}),
             {},
             "accompany",
             true},
            {"deep_composer", "deep_composer", brief(), {}, ""},
            {"dshl", "dshl", brief(), {}, ""}};
}

/// Four bars of a fiddle's tune over block chords, which every generator can learn from.
inline Scores lead_sheets(std::size_t count) {
    Scores tunes = scale_tunes(count, 1, 4, {0, 4, 4}, 62, 240);
    for (Score& tune : tunes) {
        const std::uint32_t chords = tune.add_track("Chords");
        const Tick bar = 4 * tune.ticks_per_quarter;
        for (Tick at = 0; at < 4 * bar; at += bar) {
            for (const int pitch : {38, 42, 45}) tune.add_note(chords, at, at + bar, pitch);
        }
    }
    return tunes;
}

/// Trains a model of one kind for a single step.
class EveryKind : public testing::TestWithParam<ModelKind> {
protected:
    void SetUp() override {
        if (!is_built(kind.generator)) GTEST_SKIP() << "skipped: needs the neural generators";
        rig.train(lead_sheets(3));
    }

    Scores sample() const {
        return kind.needs_primers ? rig.sample(2, kind.sampling, kind.primed, lead_sheets(1))
                                  : rig.sample(2, kind.sampling);
    }

    const ModelKind& kind = GetParam();
    FileRig rig{kind.generator, kind.params};
};

} // namespace rostrum::test
