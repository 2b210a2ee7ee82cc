#include "generators/rig/generator_rig.hpp"
#include "generators/rig/network_checks.hpp"
#include "kit/weights/architecture.hpp"
#include "migration/music_vae.hpp"
#include "music_vae/objective.hpp"
#include "support/errors.hpp"

#include <rostrum/builder.hpp>

#include <numbers>

namespace rostrum::generators {
namespace {

using test::GeneratorRig;
using test::notes_of;
using test::scale_tunes;

TEST(PaperSize, TheVaeHasThePublishedSizeAndAGradientForEveryWeight) {
    const Runtime runtime("cpu", 2, 1);
    VaeRecipe recipe = vae_recipe({.size = "paper"}, 16, false);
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

    Vae network(vae_recipe({}, 2, false).shape);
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
    Vae network(vae_recipe({}, 2, false).shape);
    // Means of all 1 and all 3: each covariance is 1, and each variance 1 + 0.25.
    network->fit_prior({torch::tensor({{1.F}, {3.F}}).expand({2, 32}), torch::full({2, 32}, 0.5)});
    const torch::Tensor drawn = network->from_prior(torch::randn({20'000, 32}));
    EXPECT_LT((drawn.mean(0) - 2).abs().max().item<double>(), 0.05);
    EXPECT_LT((drawn.t().cov() - 1 - torch::eye(32) / 4).abs().max().item<double>(), 0.06);
}

TEST(MusicVae, WindowsHopByABarWithoutRepeatsOrTiedOverNotes) {
    const Windows windows({{.tokens = {5, 0, 1, 6, 5, 0, 1, 6, 0, 0, 7, 0}}}, 2, 2);
    EXPECT_EQ(windows.size(), 3U);
    EXPECT_EQ(windows.at(std::array<std::size_t, 3>{0, 1, 2}),
              (std::vector<Tokens>{{0, 6, 0, 0}, {0, 6, 5, 0}, {5, 0, 1, 6}}));
}

TEST(MusicVae, UsesItsLatentToReconstructAndInterpolate) {
    for (const char* decoder : {"hierarchical", "flat"}) {
        GeneratorRig rig("music_vae",
                         Value::object({{"bars", 2}, {"decoder", decoder}, {"steps", 160}}));
        // Two tunes that differ in rhythm, so that only the latent tells which one to write.
        const test::Scores tunes{PieceBuilder().melody({60, 64, 65, 71}, 2).build(),
                                 PieceBuilder().melody({74, 73, 71, 69, 67, 66, 64, 62}).build()};
        test::Scores corpus = tunes;
        corpus.push_back(scale_tunes(1, 1, 2, {0, 3, 4})[0]);
        const Value figures = rig.train(corpus, tunes);
        EXPECT_EQ(figures["pieces_skipped"], 1);
        EXPECT_GT(figures["sampled_accuracy"].number(),
                  figures["other_latent_accuracy"].number() + 0.1);

        const Value cold = Value::object({{"temperature", 0.05}});
        EXPECT_EQ(notes_of(rig.sample(2, cold, "reconstruct", tunes)[1]), notes_of(tunes[1]));
        const test::Scores path = rig.sample(
            3, Value::object({{"temperature", 0.05}, {"points", 3}}), "interpolate", tunes);
        EXPECT_EQ(notes_of(path[0]), notes_of(tunes[0]));
        EXPECT_EQ(notes_of(path[2]), notes_of(tunes[1]));
        EXPECT_EQ(notes_of(rig.sample(2)[1]), notes_of(rig.sample(5)[1]));
        EXPECT_NE(test::message_of([&] {
                      rig.sample(1, {}, "reconstruct", {corpus[2]});
                  }).find("1 in 3/4"),
                  std::string::npos);
    }
}

TEST(MusicVae, TheKlFromAFittedPriorIsTheTextbooks) {
    // The prior's covariance is [[4, 2], [2, 2]]: its inverse is [[2, -2], [-2, 4]] / 4.
    const Prior prior(torch::tensor({1.F, 0.F}), torch::tensor({{2.F, 0.F}, {1.F, 1.F}}));
    const Posterior posterior{torch::tensor({{2.F, 2.F}}), torch::tensor({{0.5F, 1.F}})};
    const double trace = (0.5 * 0.25) + 1;
    const double distance = 0.5 - 2 + 4;
    EXPECT_NEAR(prior.kl(posterior).item<double>(), (trace + distance - 2 + std::log(4 / 0.25)) / 2,
                1e-5);
}

/// Loud enough that the latent and the bar matter to every token.
Vae loud_vae(const NeuralParams& params, bool flat) {
    const torch::NoGradGuard no_gradients;
    Vae network(vae_recipe(params, 2, flat).shape);
    for (const torch::Tensor& weights : network->parameters()) weights.normal_(0, 0.3);
    return network;
}

TEST(MusicVae, WritesWhatTeacherForcingFindsLikeliest) {
    const Runtime runtime("cpu", 2, 1);
    const torch::NoGradGuard no_gradients;
    for (const bool kernels : {true, false}) {
        for (const bool flat : {true, false}) {
            const ForcedKernels forced(kernels);
            const Vae network = loud_vae({.width = 32}, flat);
            const torch::Tensor latents = torch::randn({3, network->shape().latent});
            const std::vector<Tokens> windows = network->write(
                latents, std::array<std::uint64_t, 3>{1, 2, 3}, {.top_k = 1}, {.threads = 2});
            const torch::Tensor logits = network->decode(latents, windows).logits.contiguous();
            for (std::int64_t row = 0; const Tokens& window : windows) {
                const auto guide = melody_guide(16)->clone();
                for (const Token token : window) {
                    const std::span allowed(logits[row++].data_ptr<float>(), 38);
                    guide->forbid(allowed);
                    EXPECT_NEAR(allowed[token], std::ranges::max(allowed), 0.01) << row;
                    guide->accept(token);
                }
            }
            EXPECT_NE(windows[0], windows[1]);
        }
    }
}

TEST(MusicVae, KernelsAndMixedPrecisionGiveTheGradientsOfPlainAten) {
    const Runtime runtime("cpu", 2, 1);
    const Vae network = loud_vae({.width = 32}, false);
    const std::vector<Tokens> windows{test::random_example({38, 0, 0}, 32, 1).targets,
                                      test::random_example({38, 0, 0}, 32, 2).targets};
    const auto gradients = [&](bool kernels, torch::DeviceType mixed_on) {
        const ForcedKernels forced(kernels);
        std::optional<Autocast> mixed(std::in_place, torch::kCPU, mixed_on);
        torch::manual_seed(1);
        const torch::Tensor loss = VaePass(network, windows, make_layouts()).loss(1, 0);
        mixed.reset();
        return torch::autograd::grad({loss}, network->parameters());
    };
    const auto exact = gradients(false, torch::kCUDA);
    const auto fused = gradients(true, torch::kCUDA);
    const auto rounded = gradients(false, torch::kCPU);
    for (std::size_t i = 0; i < exact.size(); ++i) {
        EXPECT_LT(test::relative_error(fused[i], exact[i]), 0.003) << i;
        EXPECT_LT(test::relative_error(rounded[i], exact[i]), 0.08) << i;
        EXPECT_FALSE(rounded[i].equal(exact[i])) << i;
    }
}

TEST(MusicVae, TakesItsDesignApartFromItsSizeAndStoresIt) {
    GeneratorRig rig(
        "music_vae",
        Value::object(
            {{"bars", 2}, {"steps", 1}, {"design", "published"}, {"layers", 3}, {"width", 64}}));
    EXPECT_EQ(rig.train(scale_tunes(2, 1))["design"], "published");
    const auto shape = load_architecture<VaeShape>(rig.model.state);
    EXPECT_FALSE(shape.shortcuts);
    EXPECT_EQ((std::array{shape.decoder_layers, shape.decoder_hidden, shape.encoder_hidden,
                          shape.conductor_hidden, shape.latent}),
              (std::array<std::int64_t, 5>{3, 64, 48, 32, 32}));
    EXPECT_EQ(rig.sample(2).size(), 2U);
    EXPECT_TRUE(vae_recipe({.size = "paper", .design = "own"}, 16, false).shape.shortcuts);
    EXPECT_EQ(vae_recipe({.batch = 5}, 16, false).batch, 5U);

    const auto refusal = [](const Value& params) {
        return test::message_of(
            [&] { GeneratorRig("music_vae", params).train(scale_tunes(1, 1)); });
    };
    EXPECT_NE(refusal(Value::object({{"width", 100}})).find("multiple of 16"), std::string::npos);
    EXPECT_NE(refusal(Value::object({{"beta", 0}, {"free_bits", 8}})).find("no effect"),
              std::string::npos);
    EXPECT_NE(test::message_of([&] {
                  rig.sample(1, Value::object({{"points", 3}}));
              }).find("points has no effect"),
              std::string::npos);
}

TEST(MusicVae, TheFirstReleasesPaperSizeIsTodays) {
    for (const int bars : {2, 16}) {
        for (const bool flat : {false, true}) {
            Value state = Value::object({{"steps_per_bar", 16}});
            complete_music_vae(state, true, bars, flat);
            EXPECT_EQ(state["architecture"],
                      store_architecture(vae_recipe({.size = "paper"}, bars, flat).shape));
        }
    }
}

TEST(MusicVae, ScoresWholeWindowsByReconstructionPlusKl) {
    const Runtime runtime("cpu", 1, 1);
    const torch::NoGradGuard no_gradients;
    Vae network(vae_recipe({}, 2, false).shape);
    network->eval();
    // Every token is then equally likely, and every posterior is N(1, softplus(0)).
    for (const auto& weights : network->named_parameters())
        weights.value().fill_(weights.key() == "to_mean.bias" ? 1 : 0);
    const auto score = vae_scorer(network);
    Score tune = scale_tunes(1, 1, 5)[0];
    const Likelihood found = score(tune.view());
    const double deviation = std::numbers::ln2;
    EXPECT_EQ(found.tokens, 64U);
    EXPECT_NEAR(found.nats, 64 * (std::log(38) + (deviation * deviation / 2) - std::log(deviation)),
                0.01);
    Score waltz = scale_tunes(1, 1, 5, {0, 3, 4})[0];
    EXPECT_EQ(score(waltz.view()).tokens, 0U);
}

} // namespace
} // namespace rostrum::generators
