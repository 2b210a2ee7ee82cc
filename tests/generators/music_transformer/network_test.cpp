#include "generators/rig/network_checks.hpp"
#include "kit/layers/skewing.hpp"
#include "kit/networks/ensemble.hpp"
#include "music_transformer/network.hpp"

#include <gtest/gtest.h>

namespace rostrum::generators::transformer {
namespace {

float largest_gap(const torch::Tensor& a, const torch::Tensor& b) {
    return (a - b).abs().max().item<float>();
}

/// [head, query, key] logits for keys that are `offset` before the queries, each looked up by its
/// distance.
torch::Tensor looked_up(const torch::Tensor& queries, const torch::Tensor& table,
                        std::int64_t offset) {
    const torch::Tensor positions = torch::arange(queries.size(1));
    const torch::Tensor distance = positions.unsqueeze(1) + offset - positions;
    const torch::Tensor known = (distance >= 0) & (distance < table.size(1));
    const torch::Tensor vectors = table.flip(1).index({torch::indexing::Slice(), distance * known});
    return (vectors * queries.unsqueeze(2)).sum(-1) * known;
}

TEST(Skewing, BothSkewsEqualALookUpByDistance) {
    torch::manual_seed(1);
    for (const std::int64_t block : {1, 2, 7}) {
        for (const std::int64_t distances : {1, 5, 20}) {
            const torch::Tensor queries = torch::randn({2, block, 3});
            const torch::Tensor table = torch::randn({2, distances, 3});
            const torch::Tensor own =
                skew_own_block(queries.matmul(nearest_distances(table, block).mT()));
            EXPECT_LT(largest_gap(own.tril(), looked_up(queries, table, 0)), 1e-5);
            const torch::Tensor far = nearest_distances(table, 2 * block).slice(1, 0, -1);
            EXPECT_LT(largest_gap(skew_previous_block(queries.matmul(far.mT())),
                                  looked_up(queries, table, block)),
                      1e-5);
        }
    }
}

TEST(Skewing, BlockAttentionEqualsMaskedAttentionOverEverything) {
    torch::manual_seed(2);
    constexpr std::int64_t length = 23;
    const HeadTensors heads{torch::randn({1, 2, length, 3}), torch::randn({1, 2, length, 3}),
                            torch::randn({1, 2, length, 4}), torch::randn({2, 8, 3})};
    const torch::Tensor logits =
        heads.queries.matmul(heads.keys.mT()) + looked_up(heads.queries[0], heads.distances, 0);
    const torch::Tensor key = torch::arange(length);
    const torch::Tensor query = key.unsqueeze(1);
    for (const std::int64_t block : {3, 5, 12, 23, 64}) {
        const torch::Tensor hidden = (key > query) | (key < query - query % block - block);
        const torch::Tensor expected =
            logits.masked_fill(hidden, -1e9).softmax(-1).matmul(heads.values);
        EXPECT_LT(largest_gap(attend_in_blocks(heads, block, 0), expected), 1e-5) << block;
    }
}

/// Local attention with cues; global attention past its table, as published; and plain attention.
const std::array shapes{TransformerShape{.vocabulary = 11,
                                         .cues = 3,
                                         .symbols = 30,
                                         .layers = 2,
                                         .heads = 2,
                                         .width = 64,
                                         .key_width = 64,
                                         .feed_forward = 96,
                                         .block = 64,
                                         .distances = 128,
                                         .echoes = true},
                        TransformerShape{.vocabulary = 11,
                                         .cues = 1,
                                         .symbols = 12,
                                         .layers = 1,
                                         .heads = 2,
                                         .width = 128,
                                         .key_width = 64,
                                         .feed_forward = 32,
                                         .block = 512,
                                         .distances = 64,
                                         .embedding_scale = 8,
                                         .sinusoid_scale = 1,
                                         .tied = true},
                        TransformerShape{.vocabulary = 12,
                                         .cues = 2,
                                         .symbols = 30,
                                         .layers = 1,
                                         .heads = 1,
                                         .width = 32,
                                         .key_width = 32,
                                         .feed_forward = 32,
                                         .block = 128,
                                         .sinusoid_scale = 0.3F,
                                         .echoes = true},
                        TransformerShape{.vocabulary = 12,
                                         .cues = 2,
                                         .symbols = 30,
                                         .members = 2,
                                         .layers = 1,
                                         .heads = 1,
                                         .width = 32,
                                         .key_width = 32,
                                         .feed_forward = 32,
                                         .block = 64,
                                         .distances = 64}};

class EachShape : public testing::TestWithParam<std::size_t> {
protected:
    /// A new network attends almost evenly, which would hide a wrong distance.
    std::shared_ptr<Network> make(const Dropout& dropout = {}) const {
        const torch::NoGradGuard no_gradients;
        std::shared_ptr<Network> network = make_transformer(shape, dropout);
        for (const auto& parameter : network->named_parameters()) {
            const std::string& name = parameter.key();
            const torch::Tensor& values = parameter.value();
            if (name.ends_with("project_weight")) values.mul_(2);
            if (name.ends_with("project_bias")) values.normal_(0, 0.2);
            if (name.ends_with("merge_weight")) values.mul_(3);
            if (name.ends_with("feed_norm_gain")) values.normal_(1, 0.2);
            if (name.ends_with("distances")) values.mul_(5);
            // A unit that rounding carries across ReLU's kink has quite another gradient. So each
            // is made plainly on or plainly off.
            if (name.ends_with("expand_bias")) values.normal_().sign_().mul_(4);
            if (name.ends_with("contract_weight")) values.mul_(0.3);
        }
        return network;
    }

    Runtime runtime{"cpu", 1, 3};
    TransformerShape shape = shapes.at(GetParam());
    InputShape inputs{shape.vocabulary, shape.cues, shape.symbols};
};
INSTANTIATE_TEST_SUITE_P(Transformer, EachShape, testing::Range<std::size_t>(0, shapes.size()));

TEST_P(EachShape, NoTokenSeesTheFuture) {
    const auto network = make();
    const Example whole = test::random_example(inputs, 200, 1);
    for (const std::int64_t kept : {1, 63, 64, 65, 130}) {
        Example changed = test::random_example(inputs, 200, 2);
        std::copy_n(whole.inputs.symbols.begin(), kept * shape.cues,
                    changed.inputs.symbols.begin());
        std::copy_n(whole.inputs.echoes.begin(), kept, changed.inputs.echoes.begin());
        for (const bool kernels : {false, true}) {
            const ForcedKernels forced(kernels);
            const torch::Tensor one = test::logits_of(*network, whole);
            const torch::Tensor other = test::logits_of(*network, changed);
            EXPECT_LE(largest_gap(one.slice(0, 0, kept), other.slice(0, 0, kept)),
                      kernels ? 0 : 1e-5);
            EXPECT_GT(largest_gap(one.slice(0, kept), other.slice(0, kept)), 0.01);
        }
    }
}

TEST(Ensemble, PredictsByTheMeanProbabilityAndLearnsByEachMembersLoss) {
    const Runtime runtime("cpu", 1, 3);
    const TransformerShape& shape = shapes.front();
    const auto one = make_transformer(shape, {});
    const auto other = make_transformer(shape, {});
    Ensemble both({one, other});
    const std::array batch{
        test::random_example({shape.vocabulary, shape.cues, shape.symbols}, 100, 1)};
    const auto chances = [&](const Network& network) {
        return test::logits_of(network, batch[0]).softmax(1);
    };
    EXPECT_LT(largest_gap(chances(both), (chances(*one) + chances(*other)) / 2), 1e-5);
    EXPECT_NEAR(both.gradients(batch, 1).nll,
                (one->gradients(batch, 1).nll + other->gradients(batch, 1).nll) / 2, 1e-5);
}

TEST_P(EachShape, CachedDecodingEqualsTheFullPass) {
    test::expect_steps_equal_whole_pass(*make(), inputs);
}

TEST_P(EachShape, KernelsGiveTheLossAndGradientsOfAutograd) {
    test::expect_gradients_of_aten(*make(), inputs, 0.002);
}

TEST_P(EachShape, GradientsUnderDropoutPredictTheChangeInLoss) {
    test::expect_gradients_predict_loss(*make({0.3F, 0.3F, 0.3F, 0.3F}), inputs);
}

TEST_P(EachShape, TrainsInMixedPrecisionOnThePathOfAGpu) {
    test::expect_autocast_is_close(*make(), inputs);
}

} // namespace
} // namespace rostrum::generators::transformer
