#include "generators/rig/generator_rig.hpp"
#include "markov/chain.hpp"
#include "support/errors.hpp"

#include <registry/services.hpp>
#include <rostrum/builder.hpp>

#include <gtest/gtest.h>

#include <numeric>
#include <set>

namespace rostrum::generators {
namespace {

using test::GeneratorRig;
using test::notes_of;
using test::scale_tunes;

class Chains : public testing::Test {
protected:
    const registry::Services services;
    const rostrum_host lent = registry::lend(services);
    const Host host{lent};
};

TEST_F(Chains, KnownAnswer) {
    // The text is: start 0 1 0 1. Depth 0 has context tallies {0: 2, 1: 1}, so with one added to
    // each count of counts n1 = n2 = 2 and n3 = 1: the discounts are 1/3 and 3/2, and p = (0.5 +
    // 11/18, 2/3 + 11/18, 11/18) / 3. Depth 1 has occurrences {start 0: 1, 0 1: 2, 1 0: 1}, so n1 =
    // 3, n2 = 2, n3 = 1, and 2 is discounted by 19/14.
    const Chain chain(std::vector<Tokens>{{0, 1, 0, 1}}, 3, 1, host);
    std::array<float, 3> found{};
    chain.predict(Tokens{0}, found);
    const double spared = 19.0 / 28;
    EXPECT_NEAR(found[0], spared * 20 / 54, 1e-6);
    EXPECT_NEAR(found[1], 1 - spared + spared * 23 / 54, 1e-6);
    EXPECT_NEAR(found[2], spared * 11 / 54, 1e-6);
}

TEST_F(Chains, EveryOrderIsADistributionAndHasTheNllThatADeeperChainGivesIt) {
    Random random(3);
    const auto draw = [&](std::size_t count, int highest) {
        std::vector<Tokens> sequences(count, Tokens(30));
        for (Tokens& tokens : sequences)
            std::ranges::generate(tokens, [&] { return random.between(0, highest); });
        return sequences;
    };
    const std::vector<Tokens> sequences = draw(1000, 2); // enough to be counted in several blocks
    std::vector<Tokens> held_out = draw(1, 3);
    held_out.push_back(sequences[0]);
    const std::vector<double> nlls = Chain(sequences, 4, 9, host).nll_by_order(held_out, host);
    for (int order = 0; order <= 9; ++order) {
        const Chain exact(sequences, 4, order, host);
        double nll = 0;
        for (const Tokens& tokens : held_out) {
            for (Tokens history{no_token}; const Token token : tokens) {
                std::array<float, 4> found{};
                exact.predict(history, found);
                EXPECT_GT(std::ranges::min(found), 0);
                EXPECT_NEAR(std::reduce(found.begin(), found.end()), 1, 1e-5);
                nll -= std::log(found.at(token)) / 60;
                history.push_back(token);
            }
        }
        EXPECT_NEAR(nlls.at(order), nll, 1e-5);
    }
}

TEST(Markov, ChoosesItsOrderAndWritesInTheCorpussKeyTempoAndMetre) {
    GeneratorRig rig("markov");
    const Value figures =
        rig.train(scale_tunes(20, 1, 8, {0, 6, 8}), scale_tunes(4, 2, 8, {0, 6, 8}));
    const std::vector<double> nlls = figures["valid_nll_by_order"].numbers();
    EXPECT_EQ(figures["valid_nll"].number(), std::ranges::min(nlls));
    EXPECT_LT(figures["valid_nll"].number(), nlls[0] / 3);

    const test::Scores pieces = rig.sample(4, Value::object({{"temperature", 0.5}}));
    const std::set<int> d_major{62, 64, 66, 67, 69, 71, 73, 74};
    for (const Score& piece : pieces) {
        EXPECT_NEAR(60 / piece.tempos[0].seconds_per_quarter, 90, 1e-6);
        EXPECT_EQ(piece.metres[0].numerator, 6);
        EXPECT_EQ(piece.tracks[0].program, 40);
        EXPECT_EQ(piece.notes.back().end, 24 * piece.ticks_per_quarter);
        for (const Note& note : piece.notes) EXPECT_TRUE(d_major.contains(note.pitch));
    }
    EXPECT_NE(notes_of(pieces[0]), notes_of(pieces[1]));
    EXPECT_EQ(notes_of(rig.sample(2, Value::object({{"temperature", 0.5}}))[1]),
              notes_of(pieces[1]));
}

TEST(Markov, AContinuationKeepsItsPrimerAndReturnsToItsKey) {
    GeneratorRig rig("markov", Value::object({{"order", 4}}));
    rig.train(scale_tunes(20, 1));
    // Wider than the encoding's range, and ending within a bar.
    Score primer = PieceBuilder()
                       .tempo(150)
                       .metre(3, 4)
                       .melody({41, 89, 65, 67, 69, 70, 72, 74, 76, 77, 76}, 0.5)
                       .build();
    const Score piece =
        rig.sample(1, Value::object({{"bars", 3}, {"temperature", 0.3}}), "continue", {primer})[0];
    auto notes = notes_of(piece);
    EXPECT_EQ(std::get<1>(notes.back()), 15);
    const std::set<int> f_major{65, 67, 69, 70, 72, 74, 76, 77};
    for (; notes.size() > 11; notes.pop_back())
        EXPECT_TRUE(f_major.contains(std::get<2>(notes.back())));
    EXPECT_EQ(notes, notes_of(primer));
    EXPECT_EQ(piece.primer_end, 11 * piece.ticks_per_quarter / 2);
    EXPECT_NEAR(60 / piece.tempos[0].seconds_per_quarter, 150, 1e-6);
}

TEST(Markov, AShortPrimerIsContinuedInItsRegister) {
    GeneratorRig rig("markov", Value::object({{"order", 2}}));
    rig.train({PieceBuilder().melody({67, 69, 71, 72, 74, 76, 74, 72, 71, 69, 67, 76}).build()});
    rig.model.state["pitches"] = nullptr; // as in a model of 0.1.0
    const Score primer = PieceBuilder().melody({67, 69, 71, 72}).build();
    const Value sampling = Value::object({{"bars", 4}, {"temperature", 0.1}});
    for (const auto& note : notes_of(rig.sample(1, sampling, "continue", {primer})[0]))
        EXPECT_TRUE(std::get<2>(note) >= 67 && std::get<2>(note) <= 76) << std::get<2>(note);
}

TEST(Markov, SaysWhatItCouldNotUse) {
    GeneratorRig rig("markov");
    test::Scores corpus{PieceBuilder().drums().melody({36, 38}).build(),
                        PieceBuilder().note(60).build()};
    EXPECT_TRUE(test::message_of([&] { rig.train(corpus); })
                    .ends_with("none of the 2 training pieces is usable; left out: 1 without a "
                               "melody of two bars and four notes, 1 "
                               "without pitched notes. Needed: a pitched melody of at least two "
                               "bars and four notes"));
    corpus.push_back(scale_tunes(1, 1)[0]);
    const Value figures = rig.train(corpus);
    EXPECT_EQ(figures["pieces_used"], 1);
    EXPECT_EQ(figures["pieces_skipped"], 2);
    EXPECT_FALSE(figures.contains("valid_nll"));
}

} // namespace
} // namespace rostrum::generators
