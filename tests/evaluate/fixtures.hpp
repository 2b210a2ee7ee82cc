#pragma once

#include "evaluate/evaluate.hpp"
#include "formats/formats.hpp"
#include "support/places.hpp"
#include "support/plugins.hpp"

#include <rostrum/random.hpp>

#include <fmt/format.h>

namespace rostrum::test {

struct TuneStyle {
    int notes = 48;
    int widest_step = 4;
    double bpm = 120;
};

/// A random walk in C major on one track, in quarters and eighths.
inline Score random_tune(Random& random, const TuneStyle& style = {}) {
    constexpr std::array scale{0, 2, 4, 5, 7, 9, 11};
    Score score;
    score.add_track("Tune");
    score.add_tempo(0, style.bpm);
    int degree = 38;
    Tick now = 0;
    for (int left = style.notes + random.between(-6, 6); left > 0; --left) {
        degree = std::clamp(degree + random.between(-style.widest_step, style.widest_step), 28, 49);
        const Tick length = 240 * random.between(1, 2);
        score.add_note(0, now, now + length, 12 * (degree / 7) + scale[degree % 7]);
        now += length;
    }
    return score;
}

inline std::vector<Score> random_tunes(std::size_t count, std::uint64_t seed,
                                       const TuneStyle& style = {}) {
    Random random(seed);
    std::vector<Score> tunes(count);
    for (std::size_t i = 0; i < count; ++i) {
        tunes[i] = random_tune(random, style);
        tunes[i].name = fmt::format("{:03}.mid", i);
    }
    return tunes;
}

inline evaluate::LabelledSet saved_set(const Scratch& folder, const std::string& name,
                                       std::vector<Score> scores) {
    for (Score& score : scores)
        folder.write(name + "/" + score.name, formats::write_midi(score.view()));
    return {name, corpus::Corpus::open(folder / name)};
}

inline evaluate::LabelledSet shared_set(const std::string& glob) {
    return {glob, corpus::Corpus::open(shared("data/" + glob))};
}

/// The nine features, with no sets yet.
inline evaluate::Evaluation nine_features(const std::string& profile = {}) {
    evaluate::Evaluation evaluation{.metric_names = "yang_lerch"};
    for (const registry::Manifest* metric : builtins().group("yang_lerch"))
        evaluation.metrics.push_back({metric->name, configured(metric->name, {}, profile)});
    return evaluation;
}

} // namespace rostrum::test
