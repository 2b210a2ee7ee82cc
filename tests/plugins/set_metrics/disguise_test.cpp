#include "copy_audit.hpp"
#include "corpus/selector.hpp"

#include <rostrum/music/edit.hpp>

#include <gtest/gtest.h>

#include <numbers>

namespace rostrum::test {
namespace {

struct Disguise {
    const char* name;
    bool swings = false;
    /// The standard deviation of each note's start, in seconds.
    double jitter = 0;
    double dropped_share = 0;
    double changed_share = 0;
    /// To another key, tempo and resolution.
    bool moves = false;
};

constexpr std::array disguises{
    Disguise{.name = "swung", .swings = true},
    Disguise{.name = "10 ms", .jitter = 0.01},
    Disguise{.name = "40 ms", .jitter = 0.04},
    Disguise{.name = "thinned", .dropped_share = 0.125},
    Disguise{.name = "changed", .changed_share = 0.1},
    Disguise{"all", true, 0.02, 0.125, 0.1, true},
};

Score disguised(Score score, const Disguise& disguise, Random& random) {
    const Piece piece = score.view();
    const auto quarter = static_cast<double>(score.ticks_per_quarter);
    const double stretch = disguise.moves ? (0.75 + random.uniform() / 2) * 384 / quarter : 1;
    std::vector<Note> notes;
    for (Note note : score.notes) {
        if (random.uniform() < disguise.dropped_share) continue;
        if (random.uniform() < disguise.changed_share)
            note.pitch += random.between(1, 2) * (random.below(2) == 0 ? 1 : -1);
        double start = piece.quarters(note.start);
        if (disguise.swings) start += (0.5 - std::abs(start - std::floor(start) - 0.5)) / 3;
        const double normal = std::sqrt(-2 * std::log(1 - random.uniform())) *
                              std::cos(2 * std::numbers::pi * random.uniform());
        start +=
            normal * disguise.jitter / in_force(piece.tempos(), note.start).seconds_per_quarter;
        const Tick tick = std::llround(std::max(start, 0.0) * quarter * stretch);
        note.end = tick + std::llround(static_cast<double>(length(note)) * stretch);
        note.start = tick;
        notes.push_back(note);
    }
    score.notes = notes;
    if (disguise.moves) {
        score.ticks_per_quarter = 384;
        for (Tempo& tempo : score.tempos)
            tempo.tick = std::llround(static_cast<double>(tempo.tick) * stretch);
        transpose(score, random.between(-5, 6));
    }
    return score;
}

Scores scores_of(const std::string& glob) {
    Scores scores;
    shared_set(glob).pieces.for_each([&](const Piece& piece) { scores.emplace_back(piece); });
    return scores;
}

Scores every(std::size_t stride, const Scores& scores, std::size_t first = 0) {
    Scores kept;
    for (std::size_t i = first; i < scores.size(); i += stride) kept.push_back(scores[i]);
    return kept;
}

Scores with_tracks(const char* tracks, Scores scores) {
    for (Score& score : scores) corpus::Selector(tracks).apply(score);
    return scores;
}

/// Audits disguised copies of at most `count` of the training pieces.
void expect_disguises_seen(const std::string& name, const Scores& train, std::size_t count) {
    fmt::print("{:22}", name);
    for (const Disguise& disguise : disguises) {
        Random random(1);
        Scores copies = every((train.size() + count - 1) / count, train);
        for (Score& copy : copies) copy = disguised(copy, disguise, random);
        const double share = audit(train, copies)["copied_share"].number();
        fmt::print("  {} {:.1f}%", disguise.name, 100 * share);
        EXPECT_GE(share, 0.8) << name << ", " << disguise.name;
    }
    fmt::print("\n");
}

/// Audits every other piece against the rest.
Value audit_halves(const std::string& name, const Scores& scores, const char* tracks = "all") {
    Value result = audit(every(2, scores), with_tracks(tracks, every(2, scores, 1)));
    fmt::print("{:22} {}: {} of {} accused, {:.2f}% copied\n", name, tracks, accused(result),
               result["pieces"].size(), 100 * result["copied_share"].number());
    return result;
}

TEST(Disguise, DISABLED_Tune) {
    for (const char* glob : {"nottingham/[a-j]*", "nottingham-melody/[a-j]*", "chorales/train",
                             "pop909/[01]*", "piano/Ba*"})
        expect_disguises_seen(glob, scores_of(glob), glob[0] == 'p' ? 30 : 150);
    expect_disguises_seen("band", every(2, scores_of("band")), 60);
}
TEST(Disguise, DISABLED_False) {
    for (const char* glob : {"nottingham/[a-j]*", "nottingham-melody/[a-j]*", "chorales/train",
                             "pop909/[01]*", "piano/Ba*"})
        audit_halves(glob, scores_of(glob));
    audit_halves("band", every(2, scores_of("band")));
    audit_halves("folk-rnn", every(2, scores_of("folk-rnn/training.abc")));
}
TEST(Disguise, DISABLED_Backing) {
    for (auto [glob, tracks] : {std::pair("band", "drums"),
                                {"nottingham/[a-j]*", "1"},
                                {"band", "guitar"},
                                {"band", "bass"}}) {
        const Scores scores = scores_of(glob);
        audit_halves(glob, scores, tracks);
        fmt::print("exact {}\n",
                   audit(scores, with_tracks(tracks, scores))["copied_share"].number());
    }
}
TEST(Disguise, DISABLED_Study) {
    for (const char* glob : {"nottingham", "nottingham-melody", "chorales", "pop909", "piano",
                             "band", "folk-rnn/training.abc", "js-fakes"})
        audit_halves(glob, scores_of(glob));
}

} // namespace
} // namespace rostrum::test
