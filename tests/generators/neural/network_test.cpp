// What an author gets from `Network`, shown on one that mixes every layer, at awkward sizes.
#include "generators/rig/network_checks.hpp"

namespace rostrum::generators {
namespace {

constexpr InputShape mixed_inputs{.vocabulary = 7, .cues = 2, .symbols = 19};

class Mixture final : public Network {
public:
    explicit Mixture(double dropout = 0) : dropout_(dropout) {}

    torch::Tensor forward(Pass& pass) const override {
        torch::Tensor x = pass.add_sinusoids(pass.embed(embedding_, dropout_), 0.1);
        const torch::Tensor qkv = 3 * pass.dense(pass.norm(x, norm_), project_);
        x = pass.add(x, torch::gelu(pass.attend(qkv, attention_, dropout_)), dropout_);
        if (spoils) {
            const torch::Tensor normed = pass.norm(x, norm_);
            x += normed;
        }
        return pass.dense(pass.lstm(*lstm_, x), output_) * 4;
    }

    bool spoils = false; ///< Changes in place what the way back needs

private:
    double dropout_;
    Embedding embedding_ = add_embedding("embedding", mixed_inputs.symbols, 30);
    Norm norm_ = add_norm("norm", 30);
    Dense project_ = add_dense("project", 30, 21 + 21 + 30);
    Attention attention_ = add_attention("attention", 3, 21, 64, 64);
    Lstm lstm_ = add_lstm(
        "lstm", {.symbols = 19, .features = 30, .hidden = 16, .layers = 2, .dropout = dropout_});
    Dense output_ = add_output("output", 16, mixed_inputs.vocabulary);
};

TEST(AuthorsNetwork, LearnsByTheGradientsOfPlainAten) {
    const Runtime runtime("cpu", 1, 1);
    Mixture network;
    test::expect_gradients_of_aten(network, mixed_inputs, 0.003);
    EXPECT_EQ(network.hidden_matrices().size(), 5U);
}

TEST(AuthorsNetwork, GoesBackThroughTheSameDropout) {
    const Runtime runtime("cpu", 1, 1);
    Mixture network(0.3);
    test::expect_gradients_predict_loss(network, mixed_inputs);
}

TEST(AuthorsNetwork, StepsAndScoresAsTheWholePassDoes) {
    const Runtime runtime("cpu", 2, 1);
    test::expect_steps_equal_whole_pass(Mixture(0.3), mixed_inputs);
}

TEST(AuthorsNetwork, TrainsInMixedPrecisionOnThePathOfAGpu) {
    const Runtime runtime("cpu", 1, 1);
    Mixture network;
    test::expect_autocast_is_close(network, mixed_inputs);
}

TEST(AuthorsNetwork, MistakesAreErrorsAndNotWrongGradients) {
    const Runtime runtime("cpu", 1, 1);
    Mixture network;
    std::array batch{test::random_example(mixed_inputs, 5, 1)};
    const auto error = [&]() -> std::string {
        try {
            network.gradients(batch, 0);
        } catch (const c10::Error& failure) {
            return failure.msg();
        }
        return {};
    };
    network.spoils = true;
    EXPECT_NE(error().find("modified by an inplace operation"), std::string::npos);
    network.spoils = false;
    batch[0].targets[2] = 7;
    EXPECT_NE(error().find("gives 7 logits"), std::string::npos);
    batch[0].inputs.symbols[3] = 19;
    EXPECT_NE(error().find("only 19 rows"), std::string::npos);
}

} // namespace
} // namespace rostrum::generators
