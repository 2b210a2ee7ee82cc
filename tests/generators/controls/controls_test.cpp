#include "generators/rig/file_rig.hpp"
#include "support/errors.hpp"

#include <rostrum/builder.hpp>

#include <gtest/gtest.h>

#include <set>

namespace rostrum::test {
namespace {

using Notes = decltype(notes_of(Score()));

std::set<Notes> distinct(const Scores& scores) {
    std::set<Notes> all;
    for (const Score& score : scores) all.insert(notes_of(score));
    return all;
}

Scores sample_control(const std::string& name, const Scores& corpus, std::size_t count,
                      const Value& params = {}) {
    FileRig rig(name);
    rig.train(corpus);
    return rig.sample(count, params);
}

Value fault(const char* name, double degree) {
    return Value::object({{"fault", name}, {"degree", degree}});
}

TEST(Controls, TheCopierUsesEachPieceBeforeItRepeatsOne) {
    const Scores tunes = scale_tunes(6, 1);
    EXPECT_EQ(distinct(sample_control("copier", tunes, 6)), distinct(tunes));
    EXPECT_EQ(distinct(sample_control("copier", tunes, 15)), distinct(tunes));
}

TEST(Controls, KeepAtMostTheirLimitAndNeedANote) {
    FileRig rig("copier", Value::object({{"max_pieces", 3}}));
    EXPECT_EQ(rig.train(scale_tunes(20, 1))["pieces"], Value(3));
    EXPECT_EQ(distinct(rig.sample(10)).size(), 3);
    EXPECT_NE(message_of([] { FileRig("copier").train({Score()}); }).find("no piece with a note"),
              std::string::npos);
}

TEST(Controls, APieceDependsOnTheSeedAndNotOnTheCount) {
    FileRig rig("random_notes");
    rig.train(scale_tunes(4, 1));
    const Notes second = notes_of(rig.sample(2)[1]);
    EXPECT_EQ(notes_of(rig.sample(7)[1]), second);
    rig.seed = 2;
    EXPECT_NE(notes_of(rig.sample(2)[1]), second);
}

TEST(Controls, ShuffledBarsMoveWholeAndKeepTheirMetre) {
    PieceBuilder piece;
    for (int bar = 0; bar < 8; ++bar) piece.melody({60 + bar, 72 + bar}, 2);
    piece.metre(3, 4).note(90, 3).track();
    for (int bar = 0; bar < 8; ++bar) piece.note(36 + bar, 4);
    const Score shuffled = sample_control("shuffled_bars", {piece.build()}, 1)[0];
    ASSERT_EQ(shuffled.notes.size(), 25);
    std::vector<int> order;
    for (std::size_t bar = 0; bar < 8; ++bar) {
        order.push_back(shuffled.notes[2 * bar].pitch - 60);
        EXPECT_EQ(shuffled.notes[2 * bar + 1].pitch, 72 + order.back());
        EXPECT_EQ(shuffled.notes[17 + bar].pitch, 36 + order.back());
    }
    EXPECT_FALSE(std::ranges::is_sorted(order));
    EXPECT_TRUE(std::ranges::is_permutation(order, std::array{0, 1, 2, 3, 4, 5, 6, 7}));
    EXPECT_EQ(shuffled.notes[16].pitch, 90);
}

TEST(Controls, RandomNotesKeepTheFrameAndLoseTheKey) {
    const Score noise = sample_control("random_notes", scale_tunes(1, 1, 32), 1)[0];
    EXPECT_EQ(noise.notes.size(), 256);
    EXPECT_EQ(measure("pitch_range", noise).at(0), 12);
    EXPECT_LT(measure("scale_consistency", noise).at(0), 0.75);
    for (const auto& [start, end, pitch] : notes_of(noise)) EXPECT_TRUE(start < end && end <= 128);
}

TEST(Damage, OfNoDegreeChangesNothing) {
    const Scores tunes = scale_tunes(4, 1);
    for (const char* name : {"wrong_pitches", "timing", "shuffled_bars", "collapse"}) {
        EXPECT_EQ(distinct(sample_control("damage", tunes, 4, fault(name, 0))), distinct(tunes))
            << name;
    }
}

TEST(Damage, TouchesTheShareAskedFor) {
    const Scores tune = scale_tunes(1, 1, 125);
    const Notes clean = notes_of(tune[0]);
    const Notes wrong = notes_of(sample_control("damage", tune, 1, fault("wrong_pitches", 0.3))[0]);
    ASSERT_EQ(wrong.size(), 1000);
    int changed = 0;
    for (std::size_t i = 0; i < wrong.size(); ++i) changed += wrong[i] != clean[i] ? 1 : 0;
    EXPECT_NEAR(changed, 300, 45);

    const Score loose = sample_control("damage", tune, 1, fault("timing", 0.3))[0];
    EXPECT_NEAR(
        std::ranges::count_if(loose.notes, [](const Note& note) { return note.start % 240 != 0; }),
        300, 45);
    EXPECT_EQ(distinct(sample_control("damage", scale_tunes(5, 1), 5, fault("collapse", 1))).size(),
              1);
}

TEST(Controls, StructureTellsRealTunesFromTheirShuffledBars) {
    SKIP_WITHOUT_SHARED();
    Scores real;
    corpus::Corpus::open(shared("data/nottingham/jigs1*.mid")).for_each([&](const Piece& piece) {
        real.emplace_back(piece);
    });
    const Scores shuffled = sample_control("shuffled_bars", real, real.size());
    for (const char* metric : {"structureness_short", "structureness_middle", "structureness_long",
                               "compression_ratio"}) {
        // The chance that a real tune scores above a shuffled one: 0.5 +- 0.04 if the metric were
        // blind.
        const auto values_of = [&](const Scores& scores) {
            std::vector<double> values;
            for (const Score& score : scores)
                std::ranges::copy(measure(metric, score), std::back_inserter(values));
            return values;
        };
        const auto ours = values_of(real);
        const auto theirs = values_of(shuffled);
        ASSERT_GT(ours.size(), 100);
        std::ptrdiff_t wins = 0;
        for (const double value : ours)
            wins += std::ranges::count_if(theirs, [&](double other) { return value > other; });
        EXPECT_GT(static_cast<double>(wins) / static_cast<double>(ours.size() * theirs.size()), 0.9)
            << metric;
    }
}

} // namespace
} // namespace rostrum::test
