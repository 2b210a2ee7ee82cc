#include "generators/rig/generator_rig.hpp"
#include "kit/cues/cursor.hpp"
#include "music_vae/objective.hpp"
#include "music_vae/windows.hpp"
#include "performance_rnn/reminder.hpp"
#include "support/errors.hpp"

#include <corpus/corpus.hpp>
#include <rostrum/builder.hpp>

#include <gtest/gtest.h>

#include <numbers>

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
    const Inputs inputs = Cursor(std::make_unique<Reminder>(true)).read(events).inputs;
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

TEST(PaperSize, TheVaeHasThePublishedSizeAndAGradientForEveryWeight) {
    const Runtime runtime("cpu", 2, 1);
    VaeRecipe recipe = vae_recipe(true, 16, false);
    recipe.shape.steps_per_bar = 1; // No weight depends on it, and the step is 16 times shorter
    Vae network(recipe.shape);
    const auto lstm = [](std::int64_t inputs, std::int64_t hidden) {
        return 4 * hidden * (inputs + hidden + 1);
    };
    std::int64_t count = 0;
    for (const torch::Tensor& weight : network->parameters()) count += weight.numel();
    EXPECT_EQ(count, 2 * lstm(90, 2048) + 2 * lstm(4096, 2048) + 2 * 4097 * 512 + 513 * 4096 +
                         lstm(0, 1024) + lstm(1024, 1024) + 1025 * 4096 + lstm(90 + 1024, 1024) +
                         lstm(1024, 1024) + 1025 * 90);

    const std::vector<Tokens> window{Tokens(16, 40)};
    const torch::Tensor loss = VaePass(network, window).loss(recipe.beta, recipe.free_bits);
    const auto gradients = torch::autograd::grad({loss}, network->parameters());
    for (const torch::Tensor& norm : at::_foreach_norm(gradients))
        EXPECT_GT(norm.item<double>(), 0);
    {
        const torch::NoGradGuard no_gradients;
        at::_foreach_add_(network->parameters(), gradients, -1e-3);
        EXPECT_LT(VaePass(network, window).loss(recipe.beta, recipe.free_bits).item<double>(),
                  loss.item<double>());
    }
}

TEST(MusicVae, KnownKlFreeBitsAndSlerp) {
    const Posterior posterior{torch::tensor({{0.F, 2.F}}), torch::tensor({{0.5F, 1.F}})};
    EXPECT_NEAR(posterior.kl().item<double>(), 2 + std::numbers::ln2 - 0.375, 1e-6);

    Vae network(vae_recipe(false, 2, false).shape);
    VaePass pass(network, std::vector<Tokens>(2, Tokens(32, 5)));
    pass.nll = torch::tensor(10.F);
    pass.kl = torch::tensor({1.F, 5.F}) * std::numbers::ln2;
    EXPECT_NEAR(pass.loss(0.5, 2).item<double>(), 5 + 0.5 * 1.5 * std::numbers::ln2, 1e-6);

    const torch::Tensor east = torch::tensor({2.F, 0.F});
    EXPECT_TRUE(slerp(east, east.flip(0), 1.0 / 3).allclose(torch::tensor({std::sqrt(3.F), 1.F})));
    EXPECT_TRUE(slerp(east, east, 0.3).allclose(east));
}

TEST(MusicVae, TheFittedPriorHasThePosteriorsMeanAndCovariance) {
    const Runtime runtime("cpu", 1, 1);
    Vae network(vae_recipe(false, 2, false).shape);
    // Means of all 1 and all 3: each covariance is 1, and each variance 1 + 0.25.
    network->fit_prior({torch::tensor({{1.F}, {3.F}}).expand({2, 32}), torch::full({2, 32}, 0.5)});
    const torch::Tensor drawn = network->from_prior(torch::randn({20'000, 32}));
    EXPECT_LT((drawn.mean(0) - 2).abs().max().item<double>(), 0.05);
    EXPECT_LT((drawn.t().cov() - 1 - torch::eye(32) / 4).abs().max().item<double>(), 0.06);
}

TEST(MusicVae, WindowsHopByABarWithoutRepeatsOrTiedOverNotes) {
    const std::vector<Melody> melodies{{.tokens = {5, 0, 1, 6, 5, 0, 1, 6, 0, 0, 7, 0}}};
    EXPECT_EQ(cut_windows(melodies, 2, 2),
              (std::vector<Tokens>{{0, 6, 0, 0}, {0, 6, 5, 0}, {5, 0, 1, 6}}));
}

TEST(MusicVae, UsesItsLatentToReconstructAndInterpolate) {
    for (const char* decoder : {"hierarchical", "flat"}) {
        GeneratorRig rig("music_vae",
                         Value::object({{"bars", 2}, {"decoder", decoder}, {"steps", 80}}));
        // Two tunes that differ in rhythm, so that only the latent tells which one to write.
        const test::Scores tunes{PieceBuilder().melody({60, 64, 65, 71}, 2).build(),
                                 PieceBuilder().melody({74, 73, 71, 69, 67, 66, 64, 62}).build()};
        test::Scores corpus = tunes;
        corpus.push_back(scale_tunes(1, 1, 2, {0, 3, 4})[0]);
        const Value figures = rig.train(corpus, tunes);
        EXPECT_EQ(figures["pieces_skipped"], 1);
        EXPECT_GT(figures["sampled_accuracy"].number(),
                  figures["other_latent_accuracy"].number() + 0.1);

        const Value cold = Value::object({{"temperature", 0.05}, {"points", 3}});
        EXPECT_EQ(notes_of(rig.sample(2, cold, "reconstruct", tunes)[1]), notes_of(tunes[1]));
        const test::Scores path = rig.sample(3, cold, "interpolate", tunes);
        EXPECT_EQ(notes_of(path[0]), notes_of(tunes[0]));
        EXPECT_EQ(notes_of(path[2]), notes_of(tunes[1]));
        EXPECT_EQ(notes_of(rig.sample(2)[1]), notes_of(rig.sample(5)[1]));
        EXPECT_NE(test::message_of([&] {
                      rig.sample(1, {}, "reconstruct", {corpus[2]});
                  }).find("1 in 3/4"),
                  std::string::npos);
    }
}

} // namespace
} // namespace rostrum::generators
