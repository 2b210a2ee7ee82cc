#include "kit/tokens/key_shift.hpp"
#include "kit/tokens/melody.hpp"
#include "kit/tokens/performance_io.hpp"

#include <rostrum/builder.hpp>

#include <gtest/gtest.h>

namespace rostrum::generators {
namespace {

using performance::TimedNotes;

TEST(MelodyEncoding, KnownTokens) {
    const std::vector<StepNote> notes{{1, 3, 60}, {3, 4, 48}, {6, 9, 96}, {7, 8, 35}};
    // A rest token only where silence begins; outliers fold by octaves; an overlap is cut.
    EXPECT_EQ(MelodyEncoding().encode(notes, 8), (Tokens{0, 14, 0, 2, 1, 0, 26, 13}));
    EXPECT_EQ(MelodyEncoding().vocabulary(), 38);
}

TEST(MelodyEncoding, RoundTrips) {
    Random random(1);
    for (int trial = 0; trial < 300; ++trial) {
        const MelodyEncoding encoding = trial % 2 == 0 ? MelodyEncoding() : MelodyEncoding{21, 108};
        std::vector<StepNote> notes;
        int now = 0;
        for (int left = random.between(0, 40); left > 0; --left) {
            const int start = now + std::max(0, random.between(-6, 4));
            now = start + random.between(1, 9);
            notes.push_back({start, now, random.between(encoding.lowest, encoding.highest)});
        }
        ASSERT_EQ(encoding.decode(encoding.encode(notes, now + random.between(0, 3))), notes);
    }
}

TEST(MelodyEncoding, EveryKeyAndOctaveLandsOnTheSameNotes) {
    for (int tonic = 24; tonic < 100; ++tonic) {
        std::vector<Note> notes;
        for (const int degree : {0, 2, 4, 5, 7, 9, 11, 12, 7, 4, 0})
            notes.push_back({.end = 1, .pitch = static_cast<std::uint8_t>(tonic + degree)});
        for (const KeyBy rule : {KeyBy::scale, KeyBy::profile}) {
            EXPECT_EQ(tonic + shift_to_c(notes, 65.5, rule), 60);
            EXPECT_EQ(shift_to_c(notes, {}, rule), 5 - ((tonic + 5) % 12));
        }
    }
}

TEST(BarPositions, TellSixEightFromThreeFourButNotCutTimeFromCommonTime) {
    const auto metre = [](int top, int bottom) {
        return Style{.numerator = top, .denominator = bottom};
    };
    const BarPositions places(std::array{metre(4, 4), metre(6, 8), metre(2, 2), metre(3, 4)}, 4);
    EXPECT_EQ(places.count(), 16 + 12 + 12);
    EXPECT_EQ(places.at(metre(2, 2), 17), 1);
    EXPECT_EQ(places.at(metre(6, 8), 13), 16 + 1);
    EXPECT_EQ(places.at(metre(3, 4), 0), 28);
    EXPECT_EQ(places.at(metre(5, 4), 0), no_token);
}

TEST(PerformanceEncoding, KnownEvents) {
    const TimedNotes notes{{0, 0.5, 64, 100}, {0, 2.75, 60, 97}, {0.5, 0.501, 64, 1}};
    EXPECT_EQ(performance::encode(notes),
              (Tokens{380, 60, 64, 305, 192, 356, 64, 256, 192, 355, 355, 279, 188}));
}

TEST(PerformanceGuide, KeepsTheChanceOfARelease) {
    const auto guide = performance::guide(10)->clone();
    for (const Token token : {380, 60, 64, 300}) guide->accept(token);
    std::vector<float> logits(performance::vocabulary);
    guide->forbid(logits);
    for (int pitch = 0; pitch < 128; ++pitch) {
        EXPECT_NEAR(std::exp(logits[performance::first_off + pitch]),
                    pitch == 60 || pitch == 64 ? 64 : 0, 0.1);
    }
}

TEST(PerformanceEncoding, RoundTrips) {
    Random random(2);
    for (int trial = 0; trial < 200; ++trial) {
        TimedNotes notes;
        std::array<int, 128> free_from{};
        for (int step = 0; notes.size() < 60;
             step += random.below(9) == 0 ? 250 : random.between(1, 30)) {
            for (int pitch = random.between(0, 90); pitch < 128; pitch += random.between(1, 90)) {
                if (free_from[pitch] > step) continue;
                free_from[pitch] = step + random.between(1, 300);
                notes.push_back(
                    {step / 100.0, free_from[pitch] / 100.0, pitch, 1 + 4 * random.between(0, 31)});
            }
        }
        ASSERT_EQ(performance::decode(performance::encode(notes)), notes);
    }
}

TEST(PerformanceEncoding, ARestruckOrDoubledPitchSoundsOnce) {
    const TimedNotes notes{{0, 0.2, 60, 1}, {0, 3, 60, 1}, {1, 2, 60, 1}};
    EXPECT_EQ(performance::decode(performance::encode(notes)),
              (TimedNotes{{0, 1, 60, 1}, {1, 2, 60, 1}}));
}

TEST(PerformanceEncoding, ThePedalLengthensNotes) {
    Score score = PieceBuilder().melody({60, 62}).build();
    score.pedal = {{0, 0, 127}, {4 * 480, 0, 0}};
    EXPECT_EQ(performance::read_notes(score.view()),
              (TimedNotes{{0, 2, 60, 100}, {0.5, 2, 62, 100}}));
}

TEST(PerformanceEncoding, AnExcerptIsMovedStretchedAndBounded) {
    const TimedNotes notes{{0, 1, 50, 1}, {7, 7.2, 60, 1}, {7.4, 1e9, 127, 1}};
    EXPECT_EQ(performance::excerpt(notes, 1, 8, 1.05, 2),
              (Tokens{356, 62, 276, 190, 276, 127, 355, 355}));
}

} // namespace
} // namespace rostrum::generators
