#include "musegan/phrase_sampler.hpp"
#include "musegan/windows.hpp"

#include <gtest/gtest.h>

namespace rostrum::generators::musegan {
namespace {

torch::Tensor random_rolls(const GanConfig& config, std::int64_t phrases, torch::ScalarType type) {
    return torch::rand(
        {phrases, config.grid.patches_per_phrase(), config.tracks, config.grid.patch_size()}, type);
}

torch::Tensor random_latents(const GanConfig& config, std::int64_t phrases) {
    return torch::randn({phrases, config.latent_streams(), 2, config.latent_width()});
}

/// A narrow critic in double precision, with kernels that overlap and kernels that do not.
class Penalty : public testing::Test {
protected:
    Penalty() {
        torch::manual_seed(1);
        config.grid = {.steps_per_bar = 4, .patch_steps = 1};
        critic =
            Critic(std::vector<Layer>{{5, 1}, {6, octaves}, {4, 2, 1, 4}, {3, 6, 3, 12}, {4, 3}},
                   config.grid.patch_size());
        critic->to(torch::kDouble);
        real = random_rolls(config, 2, torch::kDouble).round();
        fake = random_rolls(config, 2, torch::kDouble);
    }

    [[nodiscard]] torch::Tensor penalty() const { return critic->loss(real, fake, share).penalty; }

    static constexpr double nudge = 1e-7;
    GanConfig config = small_config(Variant::hybrid, 1);
    Critic critic{nullptr};
    torch::Tensor real;
    torch::Tensor fake;
    torch::Tensor share = torch::tensor({0.25, 0.75}, torch::kDouble);
};

TEST_F(Penalty, MatchesFiniteDifferencesOfTheScore) {
    const torch::NoGradGuard no_gradients;
    double expected = 0;
    for (int phrase = 0; phrase < 2; ++phrase) {
        const torch::Tensor mixed =
            share[phrase] * real[phrase] + (1 - share[phrase]) * fake[phrase];
        const torch::Tensor nudges =
            nudge * torch::eye(mixed.numel(), torch::kDouble).unflatten(1, mixed.sizes());
        const torch::Tensor gradient =
            (critic(mixed + nudges) - critic(mixed - nudges)) / (2 * nudge);
        expected += std::pow(std::sqrt(gradient.square().sum().item<double>() + 1e-8) - 1, 2) / 2;
    }
    EXPECT_NEAR(penalty().item<double>(), expected, 1e-7);
    EXPECT_NEAR(critic->loss(real, fake, share).distance.item<double>(),
                (critic(real) - critic(fake)).mean().item<double>(), 1e-12);
}

TEST_F(Penalty, HasTheGradientOfFiniteDifferences) {
    penalty().backward();
    const torch::NoGradGuard no_gradients;
    for (auto& item : critic->named_parameters()) {
        torch::Tensor& weights = item.value();
        const torch::Tensor direction = torch::randn_like(weights);
        weights += nudge * direction;
        const auto above = penalty().item<double>();
        weights -= 2 * nudge * direction;
        const double slope = (above - penalty().item<double>()) / (2 * nudge);
        weights += nudge * direction;
        EXPECT_NEAR(weights.grad().defined() ? (weights.grad() * direction).sum().item<double>()
                                             : 0,
                    slope, 1e-6)
            << item.key();
        EXPECT_EQ(std::abs(slope) > 1e-4, item.key().starts_with("matrix")) << item.key();
    }
}

TEST(Windows, AreConvolutionsAndTheirTransposes) {
    const Layer layer{5, 4, 2, 10};
    const torch::Tensor rows = torch::randn({20, 3});
    const torch::Tensor kernels = torch::randn({5, 3, 4});
    const torch::Tensor matrix = kernels.transpose(1, 2).flatten(1);
    const torch::Tensor down = torch::conv1d(rows.view({2, 10, 3}).transpose(1, 2), kernels, {}, 2);
    const auto as_rows = [](const torch::Tensor& maps) {
        return maps.transpose(1, 2).flatten(0, 1);
    };
    EXPECT_TRUE(gather_windows(rows, layer).mm(matrix.t()).allclose(as_rows(down), 1e-4, 1e-4));
    EXPECT_TRUE(scatter_windows(as_rows(down).mm(matrix), layer)
                    .allclose(as_rows(torch::conv_transpose1d(down, kernels, {}, 2)), 1e-4, 1e-4));
}

TEST(Networks, PaperSizeHasThePublishedShapeAndTakesAStep) {
    GanConfig config = paper_config(Variant::hybrid, 5);
    config.critic_updates = 1;
    Gan gan(config);
    const torch::Tensor real = random_rolls(config, 2, torch::kFloat).round();
    EXPECT_EQ(gan.imitate(real).rolls.sizes(), real.sizes());
    EXPECT_EQ(real[0].numel(), 4 * 96 * 84 * 5);
    const auto weights = gan.named_parameters();
    const torch::Tensor generator = weights["generator.bar4.stage0.matrix"].clone();
    const torch::Tensor critic = weights["critic0.matrix6"].clone();
    EXPECT_EQ(generator.sizes(), (std::vector<std::int64_t>{128, 1024}));
    EXPECT_EQ(critic.sizes(), (std::vector<std::int64_t>{512, 2 * 5 * 512}));
    EXPECT_TRUE(std::isfinite(GanTrainer(gan).train_step([&] { return real.alias(); }, 0.5)));
    EXPECT_FALSE(generator.equal(weights["generator.bar4.stage0.matrix"]));
    EXPECT_FALSE(critic.equal(weights["critic0.matrix6"]));
}

TEST(Networks, SharedLatentsReachEveryTrackAndPrivateOnesTheirOwn) {
    const auto reach = [](Variant variant) {
        const GanConfig config = small_config(variant, 2);
        Generator generator(config);
        generator->eval();
        const torch::Tensor latents = random_latents(config, 1);
        std::string tracks;
        for (int part = 0; part < 2 * config.latent_streams(); ++part) {
            const torch::Tensor other = latents.clone();
            other[0][part / 2][part % 2] += 1;
            const torch::Tensor moved =
                generator->logits(other, {}).pitches != generator->logits(latents, {}).pitches;
            for (int track = 0; track < 2; ++track)
                tracks += moved.select(2, track).any().item<bool>() ? "x" : "-";
            tracks += " ";
        }
        return tracks;
    };
    EXPECT_EQ(reach(Variant::jamming), "x- x- -x -x ");
    EXPECT_EQ(reach(Variant::composer), "xx xx ");
    EXPECT_EQ(reach(Variant::hybrid), "xx xx x- x- -x -x ");
}

TEST(Networks, EveryVariantCopiesTheGivenTrackAndTrainsAllItsWeights) {
    for (const Variant variant : {Variant::jamming, Variant::composer, Variant::hybrid}) {
        GanConfig config = small_config(variant, 3);
        config.given_track = 1;
        Gan gan(config);
        const torch::Tensor real = random_rolls(config, 2, torch::kFloat).round();
        const Music fake = gan.imitate(real, /*rounds_pitches=*/true);
        for (const View view : {View::rolls, View::rhythm, View::chroma})
            EXPECT_TRUE(
                fake.in(view).select(2, 1).equal(music_of(real, config).in(view).select(2, 1)));
        gan.score(fake).backward();
        for (const auto& item : gan.named_parameters())
            EXPECT_GT(item->grad().abs().sum().item<double>(), 0) << item.key();
        EXPECT_EQ(gan.named_parameters().contains("critic3.matrix0"), variant == Variant::jamming);
    }
}

TEST(Networks, FreezingChangesNoOutput) {
    const GanConfig config = small_config(Variant::hybrid, 2);
    Generator generator(config);
    const torch::NoGradGuard no_gradients;
    for (torch::Tensor& weights : generator->parameters())
        weights += 0.1 * torch::randn_like(weights);
    const torch::Tensor latents = random_latents(config, 4);
    generator->logits(latents, {}); // moves the running statistics
    generator->eval();
    const Logits before = generator->logits(latents, {});
    generator->freeze(torch::kFloat);
    const Logits after = generator->logits(latents, {});
    EXPECT_TRUE(after.pitches.allclose(before.pitches, 1e-3, 1e-3));
    EXPECT_TRUE(after.rhythm.allclose(before.rhythm, 1e-3, 1e-3));
}

TEST(Latents, AreTruncatedAndInterpolateOnAGrid) {
    const GanConfig config = small_config(Variant::hybrid, 5);
    const torch::Tensor drawn = latents_of(config, {}, 1, 0, 30);
    EXPECT_LE(drawn.abs().max().item<double>(), 2.0001);
    EXPECT_NEAR(drawn.select(2, 1).std().item<double>(), 0.88, 0.03);
    EXPECT_TRUE(drawn[7].select(1, 0).equal(drawn[0].select(1, 0)));

    const auto at = [&](std::size_t index) {
        return latents_of(config, {.mode = "interpolation", .grid = 3}, 1, index, 1);
    };
    EXPECT_TRUE(at(1).allclose((at(0) + at(2)) / 2, 1e-5, 1e-5));
    EXPECT_TRUE(at(8).allclose(at(2) + at(6) - at(0), 1e-5, 1e-5));
    EXPECT_FALSE(at(2).allclose(at(6)));
    EXPECT_FALSE(at(9).allclose(at(0)));
}

} // namespace
} // namespace rostrum::generators::musegan
