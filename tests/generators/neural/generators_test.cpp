#include "generators/rig/generator_rig.hpp"
#include "kit/cues/cursor.hpp"
#include "kit/torch.hpp"
#include "performance_rnn/reminder.hpp"
#include "support/errors.hpp"

#include <corpus/corpus.hpp>
#include <rostrum/builder.hpp>

#include <gtest/gtest.h>

namespace rostrum::generators {
namespace {

using test::GeneratorRig;
using test::notes_of;
using test::scale_tunes;

TEST(BasicRnn, LearnsAndContinuesInAnyMetreAndRepeatsForASeed) {
    GeneratorRig rig("basic_rnn", Value::object({{"steps", 50}}));
    const Value figures =
        rig.train(scale_tunes(20, 1, 4, {0, 6, 8}), scale_tunes(4, 2, 4, {0, 6, 8}));
    EXPECT_LT(figures["valid_nll"].number(), 0.7) << "the rhythm alone gives 1.0";

    const test::Scores pieces = rig.sample(60);
    EXPECT_EQ(pieces[0].metres[0].numerator, 6);
    EXPECT_NE(notes_of(pieces[0]), notes_of(pieces[1]));
    rig.services.threads = 2;
    EXPECT_EQ(notes_of(rig.sample(3)[2]), notes_of(pieces[2]));

    const test::Scores primers = scale_tunes(1, 3, 2, {0, 5, 4}, 55);
    const Value beam = Value::object({{"bars", 2}, {"beam_size", 2}, {"branch_factor", 2}});
    auto notes = notes_of(rig.sample(1, beam, "continue", primers)[0]);
    EXPECT_GT(std::get<0>(notes.back()), 15);
    notes.resize(20);
    EXPECT_EQ(notes, notes_of(primers[0]));
}

TEST(BasicRnn, BeatsTheBestMarkovOrderOnNottinghamByATenth) {
    SKIP_WITHOUT_SHARED();
    test::Scores train;
    test::Scores valid;
    corpus::Corpus::open(test::shared("data/nottingham-melody")).for_each([&](const Piece& piece) {
        (train.size() > 9 * valid.size() ? valid : train).emplace_back(piece);
    });
    const double markov = std::ranges::min(
        GeneratorRig("markov").train(train, valid)["valid_nll_by_order"].numbers());
    GeneratorRig rig("basic_rnn", Value::object({{"steps", 300}}));
    rig.services.threads = 2;
    EXPECT_LT(rig.train(train, valid)["valid_nll"].number(), 0.9 * markov);
}

TEST(BasicRnn, RefusesAGpuThatIsNotThere) {
    if (torch::cuda::is_available()) GTEST_SKIP() << "skipped: there is one";
    GeneratorRig rig("basic_rnn", Value::object({{"device", "cuda"}}));
    EXPECT_NE(test::message_of([&] { rig.train(scale_tunes(1, 1)); }).find("CUDA build"),
              std::string::npos);
}

TEST(PerformanceRnn, ContinuesAPrimerForTheTimeAskedWithNoHangingNote) {
    GeneratorRig rig("performance_rnn", Value::object({{"steps", 20}}));
    const Value figures = rig.train(scale_tunes(4, 1, 1), scale_tunes(1, 2, 1));
    EXPECT_LT(figures["valid_nll"].number(), 3) << "uniform odds give 6";

    const Score primer = PieceBuilder().tempo(60).chord({48, 64}, 1.5).note(67, 0.5).build();
    Score piece = rig.sample(1, Value::object({{"seconds", 12}}), "continue", {primer})[0];
    const Piece view = piece.view();
    EXPECT_DOUBLE_EQ(view.seconds(view.primer_end()), 2);
    EXPECT_GT(view.seconds(view.end()), 8);
    EXPECT_LE(view.seconds(view.end()), 14);
    for (const Note& note : view.notes()) EXPECT_LE(view.quarters(length(note)), 5);
    auto notes = notes_of(piece);
    notes.resize(3);
    EXPECT_EQ(notes, notes_of(primer));
}

TEST(PerformanceRnn, IsRemindedOfTheNoteThatHasSoundedLongest) {
    const Tokens events{64, 60, 300, 128 + 50, 128 + 64, 128 + 60, 300};
    const Inputs inputs = Cursor(std::make_unique<Reminder>("oldest")).read(events).inputs;
    Tokens reminders;
    for (std::size_t i = 1; i < inputs.symbols.size(); i += 2)
        reminders.push_back(inputs.symbols[i]);
    EXPECT_EQ(reminders, (Tokens{no_token, 452, 452, 452, 452, 448, no_token}));
}

TEST(PaperSize, TheRnnsHaveThePublishedSizeAndTakeAStep) {
    const auto lstm = [](int inputs, int hidden) { return 4 * hidden * (inputs + hidden + 1); };
    for (const auto& [name, parameters] :
         {std::pair("basic_rnn", lstm(38, 128) + lstm(128, 128) + 129 * 38),
          {"performance_rnn", lstm(388, 512) + 2 * lstm(512, 512) + 513 * 388}}) {
        const Value figures = GeneratorRig(name, Value::object({{"size", "paper"}, {"steps", 1}}))
                                  .train({PieceBuilder().melody({60, 62, 64, 65, 67}).build()});
        EXPECT_EQ(figures["parameters"], parameters);
        EXPECT_GT(figures["curve"]["train_loss"].numbers().at(0), 0.5);
    }
}

} // namespace
} // namespace rostrum::generators
