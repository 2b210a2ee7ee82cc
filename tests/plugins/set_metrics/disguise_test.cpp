#include "copy_audit.hpp"
#include "corpus/selector.hpp"

#include <rostrum/music/edit.hpp>

#include <gtest/gtest.h>

#include <numbers>
#include <regex>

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
    /// Drops and changes notes at even distances, so that no long run is left whole.
    bool is_regular = false;
};

constexpr std::array disguises{
    Disguise{.name = "swung", .swings = true},
    Disguise{.name = "10 ms", .jitter = 0.01},
    Disguise{.name = "40 ms", .jitter = 0.04},
    Disguise{.name = "thinned", .dropped_share = 0.125},
    Disguise{.name = "changed", .changed_share = 0.1},
    Disguise{"all", true, 0.02, 0.125, 0.1, true},
    Disguise{.name = "every 8th", .dropped_share = 0.125, .is_regular = true},
    Disguise{.name = "every 10th", .changed_share = 0.1, .is_regular = true},
    Disguise{"all, regular", true, 0.02, 0.125, 0.1, true, true},
};

Score disguised(Score score, const Disguise& disguise, Random& random) {
    const Piece piece = score.view();
    const auto quarter = static_cast<double>(score.ticks_per_quarter);
    const double stretch = disguise.moves ? (0.75 + random.uniform() / 2) * 384 / quarter : 1;
    std::vector<Note> notes;
    long index = 0;
    const auto strikes = [&](double share) {
        if (!disguise.is_regular) return random.uniform() < share;
        return share > 0 && index % std::lround(1 / share) == 0;
    };
    for (Note note : score.notes) {
        ++index;
        if (strikes(disguise.dropped_share)) continue;
        if (strikes(disguise.changed_share))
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
    fmt::print("{:22}  {}: {} of {} accused, {:.2f}% copied\n", name, tracks, accused(result),
               result["pieces"].size(), 100 * result["copied_share"].number());
    return result;
}

/// Random tunes over random triads, all on one track.
Scores harmonised_tunes(std::size_t count, std::uint64_t seed) {
    Scores tunes = random_tunes(count, seed, {.notes = 150});
    Random random(seed);
    for (Score& tune : tunes) {
        const Tick end = tune.view().end();
        for (Tick start = 0; start < end; start += 960) {
            const int root = random.between(30, 40);
            for (const int third : {0, 4, 7}) tune.add_note(0, start, start + 960, root + third);
        }
    }
    return tunes;
}

TEST(Disguise, WholeCopiesShow) {
    expect_disguises_seen("tunes", random_tunes(60, 1, {.notes = 120}), 30);
    expect_disguises_seen("tunes over chords", harmonised_tunes(60, 1), 30);
}

TEST(Disguise, OtherMusicInDisguiseIsNoCopy) {
    Random random(1);
    for (const Disguise& disguise : disguises) {
        Scores others = harmonised_tunes(30, 2);
        for (Score& other : others) other = disguised(other, disguise, random);
        EXPECT_EQ(accused(audit(harmonised_tunes(100, 1), others)), 0) << disguise.name;
    }
}

TEST(Disguise, NamesTheSourceAndKey) {
    const Scores train = random_tunes(5, 1, {.notes = 120});
    Random random(1);
    Score copy = disguised(train[3], disguises.front(), random);
    transpose(copy, 5);
    const Value result = audit(train, {copy});
    const Value& piece = result["pieces"].items().at(0);
    EXPECT_EQ(piece["source"], Value("003.mid"));
    EXPECT_EQ(piece["semitones"], Value(5));
    EXPECT_EQ(piece["notes"], Value(copy.notes.size()));
    EXPECT_EQ(piece["source_ticks"], Value::list({0, train[3].notes.back().start}));
    EXPECT_EQ(result["flagged"], Value(true));
}

TEST(Disguise, WrongNotesMakeNoTuneOfAScale) {
    Score scale;
    scale.add_track();
    constexpr std::array degrees{60, 62, 64, 65, 67, 69, 71, 72, 71, 69, 67, 65, 64, 62};
    for (Tick i = 0; i < 280; ++i) scale.add_note(0, 240 * i, 240 * (i + 1), degrees[i % 14]);
    Random random(1);
    for (const Disguise& disguise : disguises)
        EXPECT_EQ(accused(audit({scale}, {disguised(scale, disguise, random)})), 0)
            << disguise.name;
}

TEST(Disguise, CopiesOfRealMusicShow) {
    SKIP_WITHOUT_SHARED();
    for (const char* glob : {"nottingham/reelsa*", "nottingham-melody/reelsa*", "chorales/test"})
        expect_disguises_seen(glob, scores_of(glob), 40);
    for (const char* glob : {"pop909/90*", "piano/Haydn*", "band/d_e2*"})
        expect_disguises_seen(glob, scores_of(glob), 8);
}

TEST(Disguise, IndependentRealMusicIsNotAccused) {
    SKIP_WITHOUT_SHARED();
    const Scores train = scores_of("nottingham");
    for (const char* glob : {"chorales", "pop909/8*", "band/d_e2*"})
        EXPECT_EQ(accused(audit(train, scores_of(glob))), 0) << glob;
}

TEST(Copying, RealDrumsAndChordsShowWhenSelected) {
    SKIP_WITHOUT_SHARED();
    for (const auto& [glob, tracks] : {std::pair("band", "drums"), {"nottingham", "1"}}) {
        const Scores scores = scores_of(glob);
        const double share = audit(scores, with_tracks(tracks, scores))["copied_share"].number();
        fmt::print("{:22}  {}: {:.1f}% of exact copies\n", glob, tracks, 100 * share);
        EXPECT_GE(share, 0.95) << glob;
        EXPECT_LE(audit_halves(glob, scores, tracks)["copied_share"].number(), 0.05) << glob;
    }
}

/// The piano corpus holds some works twice, with and without their repeats.
void expect_same_works(const Value& result) {
    const std::regex take("(_no)?(_2)?(_repeat)?-[^-]*$");
    const auto work = [&](const Value& name) { return std::regex_replace(name.text(), take, ""); };
    for (const Value& piece : result["pieces"].items()) {
        if (piece["copied_share"].number() > 0) {
            EXPECT_EQ(work(piece["name"]), work(piece["source"])) << piece["copied_share"].number();
        }
    }
}

// The figures of docs/2-concepts/copy-audit.md.
TEST(Disguise, DISABLED_Study) {
    SKIP_WITHOUT_SHARED();
    for (const char* glob : {"nottingham", "nottingham-melody", "chorales", "pop909", "piano",
                             "band", "folk-rnn/training.abc", "js-fakes"}) {
        const Scores scores = scores_of(glob);
        expect_disguises_seen(glob, scores, 250);
        const Value halves = audit_halves(glob, scores);
        if (std::string_view(glob) == "piano")
            expect_same_works(halves);
        else
            EXPECT_LE(halves["copied_share"].number(), 0.07) << glob;
    }
}

} // namespace
} // namespace rostrum::test
