#include "generators/rig/generator_rig.hpp"
#include "kit/tokens/melody_reader.hpp"
#include "support/errors.hpp"

#include <rostrum/builder.hpp>

#include <gtest/gtest.h>

namespace rostrum::generators {
namespace {

struct Reading {
    explicit Reading(Score score) {
        Usage usage;
        melodies = read_melodies(score.view(), {}, usage);
        usage.record(figures);
    }

    std::vector<Melody> melodies;
    Value figures;
};

/// Two bars of 4/4 in D major, whose long notes fall on the downbeats.
PieceBuilder& phrase(PieceBuilder& piece) {
    return piece.note(62, 2).melody({64, 66, 67, 69}, 0.5).note(71, 2).melody({73, 74});
}

Tokens phrase_tokens() {
    Tokens tokens(32, MelodyEncoding::hold);
    for (const auto [step, pitch] :
         {std::array{0, 60}, {8, 62}, {10, 64}, {12, 65}, {14, 67}, {16, 69}, {24, 71}, {28, 72}}) {
        tokens[step] = pitch - 46;
    }
    return tokens;
}

TEST(MelodyReader, NormalisesKeyAndRemembersTheStyle) {
    PieceBuilder piece;
    const Reading reading(phrase(piece.tempo(80).track("Flute", 73).rest(8)).build());
    ASSERT_EQ(reading.melodies.size(), 1);
    EXPECT_EQ(reading.melodies[0].tokens, phrase_tokens());
    const Style& style = reading.melodies[0].style;
    EXPECT_EQ(std::tuple(style.shift, style.program, style.bars), std::tuple(-2, 73, 2));
    EXPECT_NEAR(style.quarters_per_minute, 80, 1e-9);
    EXPECT_FALSE(reading.figures.contains("repaired"));
}

TEST(MelodyReader, TakesTheTopLineOfChordsAndTracks) {
    PieceBuilder piece;
    phrase(piece.track("Bass").melody({38, 45, 38, 45, 38, 45, 38, 45}).track("Right hand"));
    piece.at(0).chord({54, 57}, 2).at(4).chord({62, 66}, 2).drums().melody({81, 81, 81, 81});
    EXPECT_EQ(Reading(piece.build()).melodies.at(0).tokens, phrase_tokens());
}

TEST(MelodyReader, MendsAndReportsFalseBarlinesAndAShiftedGrid) {
    PieceBuilder piece;
    const Reading reading(phrase(piece.metre(1, 4).at(1.095)).build());
    EXPECT_EQ(reading.melodies.at(0).tokens, phrase_tokens());
    EXPECT_EQ(reading.figures["repaired"].size(), 2);
}

TEST(MelodyReader, AnUpbeatBarIsTheEndOfAFullOne) {
    for (const int numerator : {1, 4}) {
        PieceBuilder piece;
        const Reading reading(phrase(piece.metre(numerator, 4).note(69).metre(4, 4)).build());
        ASSERT_EQ(reading.melodies.size(), 1);
        Tokens expected(16, MelodyEncoding::hold);
        expected[12] = 67 - 46;
        std::ranges::copy(phrase_tokens(), std::back_inserter(expected));
        EXPECT_EQ(reading.melodies[0].tokens, expected);
    }
}

TEST(MelodyReader, SplitsAtLongRestsAndNewMetresOnly) {
    PieceBuilder piece;
    phrase(phrase(phrase(piece).rest(4).metre(4, 4)).rest(8))
        .metre(6, 8)
        .melody({62, 64, 66, 67}, 1.5);
    std::vector<std::pair<int, std::size_t>> found;
    for (const Melody& melody : Reading(piece.build()).melodies)
        found.emplace_back(melody.style.numerator, melody.tokens.size());
    EXPECT_EQ(found, (decltype(found){{4, 80}, {4, 32}, {6, 24}}));
}

TEST(MelodyReader, ANoteHeldForAMillionBarsCostsFour) {
    PieceBuilder piece;
    Score score = phrase(piece).note(74, 4e6).build();
    EXPECT_EQ(Reading(score).melodies.at(0).tokens.size(), 6 * 16);
    Usage usage;
    score.name = "drone.mid";
    EXPECT_TRUE(test::message_of([&] {
                    whole_melody_line(on_grid(score.view(), 4, usage).view(), {});
                }).starts_with("drone.mid is over"));
}

} // namespace
} // namespace rostrum::generators
