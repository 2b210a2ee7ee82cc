#include "kit/cues/cursor.hpp"
#include "kit/cues/repeats.hpp"
#include "kit/tokenisers/tokenisation.hpp"
#include "kit/tokens/performance.hpp"
#include "kit/tokens/voices.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <numeric>

namespace rostrum::generators {
namespace {

Tokens random_tokens(Random& random, std::size_t count, int low, int high) {
    Tokens tokens(count);
    for (Token& token : tokens) token = random.between(low, high);
    return tokens;
}

TEST(Voices, NotesAndTokensRoundTrip) {
    Random random(1);
    for (int trial = 0; trial < 200; ++trial) {
        const VoicesEncoding encoding{.voices = random.between(1, VoicesEncoding::most_voices)};
        const int steps = random.between(0, 40);
        const Tokens tokens =
            random_tokens(random, steps * encoding.voices, 126, VoicesEncoding::rest);
        EXPECT_EQ(encoding.encode(encoding.decode(tokens), steps), tokens);

        Voices lines(encoding.voices);
        for (std::vector<StepNote>& notes : lines) {
            for (int start = random.between(0, 3); start < steps;
                 start = notes.back().end + random.between(0, 1)) {
                const int pitch =
                    ((notes.empty() ? 0 : notes.back().pitch) + random.between(1, 127)) % 128;
                notes.push_back({start, std::min(steps, start + random.between(1, 6)), pitch});
            }
        }
        EXPECT_EQ(encoding.decode(encoding.encode(lines, steps)), lines);
    }
}

TEST(Voices, TakeTurnsAndTieRepeatedPitches) {
    const VoicesEncoding duet{.voices = 2};
    const Tokens tokens = duet.encode({{{0, 1, 72}, {1, 2, 72}}, {{0, 9, 48}, {1, 2, 50}}}, 3);
    EXPECT_EQ(tokens, (Tokens{72, 48, 72, 50, VoicesEncoding::rest, VoicesEncoding::rest}));
    EXPECT_EQ(duet.decode(tokens).front(), (std::vector<StepNote>{{0, 2, 72}}));
}

TEST(Voices, MayStrikeAPitchAgain) {
    constexpr Token again = VoicesEncoding::again;
    const VoicesEncoding solo{.voices = 1, .repeats = true};
    const Voices lines{{{0, 2, 72}, {2, 4, 72}, {5, 6, 72}}};
    Tokens tokens = solo.encode(lines, 6);
    EXPECT_EQ(tokens, (Tokens{72, 72, again, 72, VoicesEncoding::rest, 72}));
    EXPECT_EQ(solo.decode(tokens), lines);
    transpose_voices(tokens, 2);
    EXPECT_EQ(tokens[2], again);
}

TEST(VoicesGuide, SharpensNewPitchesAndKeepsTheChanceOfHoldingOrResting) {
    const auto guide = VoicesEncoding{.voices = 1}.guide(8, 2)->clone();
    guide->accept(60);
    std::vector<float> logits(VoicesEncoding::rest + 1, -INFINITY);
    const std::map<Token, float> given{
        {60, 0.5}, {62, 0.3}, {63, 0.1}, {VoicesEncoding::rest, 0.1}};
    for (const auto [token, chance] : given) logits[token] = std::log(chance);
    guide->forbid(logits);
    const std::map<Token, float> drawn{
        {60, 0.5}, {62, 0.36}, {63, 0.04}, {VoicesEncoding::rest, 0.1}};
    for (const auto [token, chance] : drawn) EXPECT_NEAR(std::exp(logits[token]), chance, 1e-4);
}

TEST(Voices, TransposingKeepsRestsAndMidisRange) {
    Tokens tokens{60, VoicesEncoding::rest, 126, 0};
    transpose_voices(tokens, 2);
    EXPECT_EQ(tokens, (Tokens{62, VoicesEncoding::rest, 116, 2}));
    transpose_voices(tokens, -3);
    EXPECT_EQ(tokens, (Tokens{59, VoicesEncoding::rest, 113, 11}));
}

TEST(Repeats, ExpectWhatFollowedTheLongestMatch) {
    Random random(2);
    for (const std::size_t stride : {1, 3}) {
        const Tokens tokens = random_tokens(random, 700, 0, 1);
        Repeats repeats(stride);
        for (std::size_t next = 0; next < tokens.size(); repeats.accept(tokens[next++])) {
            Token expected = no_token;
            std::size_t longest = 0;
            for (std::size_t back = stride; back <= std::min(next, stride * Repeats::reach);
                 back += stride) {
                std::size_t run = 0;
                while (back + run < next && tokens[next - 1 - run] == tokens[next - 1 - run - back])
                    ++run;
                if (run > longest || expected == no_token) {
                    longest = run;
                    expected = tokens[next - back];
                }
            }
            ASSERT_EQ(repeats.expected(), expected) << next;
            ASSERT_EQ(repeats.strength(), static_cast<int>(2 * std::log2(1 + longest))) << next;
        }
    }
}

TEST(Cues, FitTheEmbeddingAndNeverGiveAwayTheirOwnToken) {
    Random random(3);
    for (const char* encoding : {"melody", "voices", "performance"}) {
        for (const bool given : {false, true}) {
            const auto tokeniser = make_tokeniser(
                {.encoding = encoding, .voices = 4, .given = given, .repeats = true});
            const Cues cues = cues_of(*tokeniser);
            const InputShape shape = input_shape(*tokeniser, cues, given);
            Setting setting{.style = {.numerator = 7, .denominator = 8}};
            if (given)
                setting.given = std::make_shared<GivenPart>(
                    std::vector<StepNote>{{-3, 9, 0}, {5, 6, 127}, {900, 901, 60}}, -6, 4);
            Tokens tokens = random_tokens(random, 500, 0, shape.vocabulary - 1);
            const Inputs inputs = Cursor(cues(setting)).read(tokens).inputs;
            ASSERT_EQ(inputs.symbols.size(), tokens.size() * shape.cues);
            EXPECT_GE(std::ranges::min(inputs.symbols), 0);
            EXPECT_LT(std::ranges::max(inputs.symbols), shape.symbols);
            EXPECT_LT(std::ranges::max(inputs.echoes), static_cast<Token>(shape.vocabulary));

            tokens.back() = (tokens.back() + 1) % shape.vocabulary;
            const Inputs changed = Cursor(cues(setting)).read(tokens).inputs;
            EXPECT_EQ(changed.symbols, inputs.symbols);
            EXPECT_EQ(changed.echoes, inputs.echoes);
        }
    }
}

TEST(Excerpts, StartOnAStepAndReachBothEnds) {
    Sequence counting{Tokens(6000), {}};
    std::iota(counting.tokens.begin(), counting.tokens.end(), 0);
    const PackedSequence packed(counting);
    Random random(4);
    std::vector<std::size_t> starts;
    for (int trial = 0; trial < 500; ++trial) {
        const Excerpt excerpt = excerpt_on_grid(packed, 3, random, 512);
        const Tokens& tokens = excerpt.sequence.tokens;
        ASSERT_EQ(tokens.size(), excerpt.lead + 510);
        ASSERT_EQ(tokens.front(), 3 * excerpt.sequence.setting.first_step);
        ASSERT_EQ(tokens[excerpt.lead], excerpt.first_position);
        starts.push_back(excerpt.first_position);
    }
    EXPECT_EQ(std::ranges::min(starts), 0);
    EXPECT_EQ(std::ranges::max(starts), 6000 - 510);
}

TEST(Excerpts, OfAnAccompanimentAreItsOwnNotesAtTheirOwnTimes) {
    Random random(5);
    performance::TimedNotes notes;
    for (int index = 0; index < 500; ++index) {
        notes.push_back({index * 0.5, (index * 0.5) + (0.01 * random.between(1, 400)),
                         30 + (index % 60), 1 + (4 * random.between(0, 2))});
    }
    const PackedSequence packed({performance::encode(notes), {}});
    const auto tokeniser = make_tokeniser({.encoding = "performance", .given = true});
    for (int trial = 0; trial < 200; ++trial) {
        const Sequence excerpt = tokeniser->excerpt(packed, random, 64).sequence;
        ASSERT_EQ(excerpt.setting.first_step % 50, 0);
        ASSERT_EQ(excerpt.tokens,
                  performance::excerpt(notes, excerpt.setting.first_step / 50, 64, 1, 0));
    }
}

} // namespace
} // namespace rostrum::generators
