#include "musegan/gan.hpp"
#include "musegan/latents.hpp"
#include "musegan/phrase_writer.hpp"
#include "musegan/windows.hpp"

#include <gtest/gtest.h>

namespace rostrum::generators::musegan {
namespace {

torch::Tensor random_rolls(const GanConfig& config, std::int64_t phrases, torch::ScalarType type) {
    return torch::rand(
        {phrases, config.grid.patches_per_phrase(), config.tracks, config.grid.patch_size()}, type);
}

std::vector<Phrase> random_phrases(const Grid& grid, int tracks) {
    Random random(1);
    std::vector phrases(2, Phrase(tracks, Roll(grid.steps_per_phrase())));
    for (Phrase& phrase : phrases) {
        for (Roll& roll : phrase) {
            for (Pitches& step : roll) step[random.below(pitch_count)] = random.below(3) > 0;
        }
    }
    return phrases;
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
                   config.grid.patch_size(), false);
        critic->to(torch::kDouble);
        real = random_rolls(config, 2, torch::kDouble).round();
        fake = random_rolls(config, 2, torch::kDouble);
    }

    [[nodiscard]] torch::Tensor penalty() const { return critic->loss(real, fake, share).penalty; }

    static constexpr double nudge = 1e-7;
    GanConfig config{Shape{.tracks = 1}};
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

TEST_F(Penalty, AndTheScoreHaveTheGradientsOfFiniteDifferences) {
    const torch::NoGradGuard no_gradients;
    const auto expect_slope = [](torch::Tensor numbers, const torch::Tensor& gradient,
                                 const auto& value) {
        const torch::Tensor direction = torch::randn_like(numbers);
        numbers += nudge * direction;
        const torch::Tensor above = value();
        numbers -= 2 * nudge * direction;
        const torch::Tensor slope = (above - value()) / (2 * nudge);
        numbers += nudge * direction;
        EXPECT_NEAR((gradient * direction).sum().item<double>(), slope.item<double>(), 1e-6);
    };
    const std::vector<torch::Tensor> gradients = critic->loss(real, fake, share).gradients;
    ASSERT_EQ(gradients.size(), critic->parameters().size());
    EXPECT_GT(gradients[0].norm().item<double>(), 1e-2);
    for (std::size_t index = 0; index < gradients.size(); ++index) {
        SCOPED_TRACE(index);
        expect_slope(critic->parameters()[index], gradients[index], [&] {
            return penalty_weight * penalty() - critic->loss(real, fake, share).distance;
        });
    }
    expect_slope(fake, critic->view_gradient(fake, 3), [&] { return 3 * critic(fake).mean(); });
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
    MuseGan paper;
    paper.size = "paper";
    const GanConfig config(paper.shape());
    Gan gan(config);
    const Music real = music_of(random_phrases(config.grid, 5), config.grid);
    EXPECT_EQ(gan.imitate(real, false).rolls.sizes(), real.rolls.sizes());
    EXPECT_EQ(real.rolls[0].numel(), 4 * 96 * 84 * 5);
    const auto weights = gan.named_parameters();
    const torch::Tensor generator = weights["generator.bar4.stage0.matrix"].clone();
    const torch::Tensor critic = weights["critic0.matrix6"].clone();
    EXPECT_EQ(generator.sizes(), (std::vector<std::int64_t>{128, 1024}));
    EXPECT_EQ(critic.sizes(), (std::vector<std::int64_t>{512, 2 * 5 * 512}));
    EXPECT_TRUE(std::isfinite(
        GanTrainer(gan, {.critic_updates = 1}).train_step([&] { return Music(real); }, 0.5)));
    EXPECT_FALSE(generator.equal(weights["generator.bar4.stage0.matrix"]));
    EXPECT_FALSE(critic.equal(weights["critic0.matrix6"]));
}

TEST(Networks, SharedLatentsReachEveryTrackAndPrivateOnesTheirOwn) {
    const auto reach = [](const char* model) {
        const GanConfig config({.model = model, .tracks = 2});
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
    EXPECT_EQ(reach("jamming"), "x- x- -x -x ");
    EXPECT_EQ(reach("composer"), "xx xx ");
    EXPECT_EQ(reach("hybrid"), "xx xx x- x- -x -x ");
}

TEST(Networks, EveryVariantCopiesTheGivenTrackAndTrainsAllItsWeights) {
    for (const std::string model : {"jamming", "composer", "hybrid"}) {
        torch::manual_seed(1);
        const GanConfig config({.model = model, .tracks = 3, .given_track = 1});
        Gan gan(config);
        const Music real = music_of(random_phrases(config.grid, 3), config.grid);
        const Music fake = gan.imitate(real, /*rounds_pitches=*/false);
        for (const auto view : Music::views)
            EXPECT_TRUE((fake.*view).select(2, 1).equal((real.*view).select(2, 1)));
        const std::vector<torch::Tensor> gradients = gan.generator_gradients(fake);
        for (std::size_t index = 0; const auto& item : gan.generator()->named_parameters())
            EXPECT_GT(gradients.at(index++).abs().sum().item<double>(), 0) << item.key();
        EXPECT_EQ(gan.critic_loss(real, fake).gradients.size(), gan.critic_parameters().size());
        EXPECT_EQ(gan.named_parameters().contains("critic4.matrix0"), model == "jamming");
    }
}

TEST(PhraseWriter, WritesTheRollsThatTheCriticsSee) {
    for (const Shape& shape :
         std::vector<Shape>{{.tracks = 2},
                            {.model = "composer", .tracks = 3, .given_track = 1},
                            {.model = "jamming", .tracks = 2, .has_compass = false, .width = 50},
                            {.tracks = 3,
                             .given_track = 0,
                             .published = true,
                             .has_compass = false,
                             .width = 64}}) {
        torch::manual_seed(1);
        const GanConfig config(shape);
        Generator generator(config);
        const torch::NoGradGuard no_gradients;
        for (auto& item : generator->named_parameters()) {
            if (item.key().ends_with("bias")) item->normal_(0, 0.1);
        }
        const auto given =
            shape.given_track < 0 ? std::vector<Phrase>() : random_phrases(config.grid, 1);
        const Music heard = given.empty() ? Music() : music_of(given, config.grid);
        const torch::Tensor latents = random_latents(config, 2);
        for (int pass = 0; pass < 20; ++pass)
            generator->logits(latents, heard.rolls); // moves the statistics
        generator->eval();
        const torch::Tensor seen = generator(latents, heard, true).rolls.round();
        if (!given.empty()) seen.select(2, shape.given_track).zero_();
        const std::span<const float> numbers(latents.data_ptr<float>(), latents.numel());
        const torch::Tensor written =
            music_of(PhraseWriter(*generator).write(numbers, given), config.grid).rolls;
        EXPECT_GT(seen.sum().item<double>(), 1000) << shape.model;
        EXPECT_LT((written - seen).abs().sum().item<double>(), 0.002 * seen.sum().item<double>())
            << shape.model;
    }
}

TEST(Latents, AreTruncatedAndInterpolateOnAGrid) {
    const GanConfig config({.tracks = 5});
    const auto latents_of = [&](const MuseGan::Sampling& sampling, std::size_t index, int phrases) {
        std::vector<float> latents;
        add_latents(config, sampling, 1, index, phrases, latents);
        return torch::tensor(latents).view({phrases, config.latent_streams(), 2, -1});
    };
    const torch::Tensor drawn = latents_of({}, 0, 30);
    EXPECT_NEAR(drawn.flatten()[0].item<double>(),
                truncated_normal(torch::tensor(Random(mix_seed(1, 0)).uniform())).item<double>(),
                1e-5);
    EXPECT_LE(drawn.abs().max().item<double>(), 2.0001);
    EXPECT_NEAR(drawn.select(2, 1).std().item<double>(), 0.88, 0.03);
    EXPECT_TRUE(drawn[7].select(1, 0).equal(drawn[0].select(1, 0)));

    const auto at = [&](std::size_t index) {
        return latents_of({.mode = "interpolation", .grid = 3}, index, 1);
    };
    EXPECT_TRUE(at(1).allclose((at(0) + at(2)) / 2, 1e-5, 1e-5));
    EXPECT_TRUE(at(8).allclose(at(2) + at(6) - at(0), 1e-5, 1e-5));
    EXPECT_FALSE(at(2).allclose(at(6)));
    EXPECT_FALSE(at(9).allclose(at(0)));
}

} // namespace
} // namespace rostrum::generators::musegan
