#include "kit/training/runtime.hpp"
#include "kit/weights/weights.hpp"
#include "music_transformer/aten/network.hpp"
#include "music_transformer/cpu/cached.hpp"
#include "music_transformer/cpu/pass.hpp"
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
    const Heads heads{torch::randn({1, 2, length, 3}), torch::randn({1, 2, length, 3}),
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
                                         .echoes = true}};

Example random_example(const TransformerShape& shape, std::size_t length, std::uint64_t seed) {
    Random random(seed);
    Example example;
    for (std::size_t position = 0; position < length; ++position) {
        for (std::size_t cue = 0; cue < shape.cues; ++cue)
            example.inputs.symbols.push_back(random.below(shape.symbols));
        example.inputs.echoes.push_back(random.between(no_token, shape.vocabulary - 1));
        example.targets.push_back(random.below(shape.vocabulary));
    }
    return example;
}

class EachShape : public testing::TestWithParam<std::size_t> {
protected:
    /// A new network attends almost evenly, which would hide a wrong distance.
    EachShape() {
        const torch::NoGradGuard no_gradients;
        for (const auto& layer : network.tensors().layers) {
            layer.project.weight.mul_(2);
            layer.project.bias.normal_(0, 0.2);
            layer.merge.weight.mul_(3);
            layer.feed_norm.weight.normal_(1, 0.2);
            if (layer.distances.defined()) layer.distances.mul_(5);
        }
    }

    std::shared_ptr<SequenceNetwork> learner(const Dropout& dropout = {}) const {
        auto made = make_transformer(shape, dropout);
        copy_tensors(weights_of(network), weights_of(*made));
        return made;
    }

    Runtime runtime{"cpu", 1, 3};
    TransformerShape shape = shapes.at(GetParam());
    Network network{shape, torch::kCPU};
};
INSTANTIATE_TEST_SUITE_P(Transformer, EachShape, testing::Range<std::size_t>(0, shapes.size()));

TEST_P(EachShape, NoTokenSeesTheFuture) {
    const Weights weights(shape, pointers_to(shape, network.parameters()), false);
    const Example whole = random_example(shape, 200, 1);
    for (const std::size_t kept : {1, 63, 64, 65, 130}) {
        Example changed = random_example(shape, 200, 2);
        std::copy_n(whole.inputs.symbols.begin(), kept * shape.cues,
                    changed.inputs.symbols.begin());
        std::copy_n(whole.inputs.echoes.begin(), kept, changed.inputs.echoes.begin());
        const torch::Tensor both = network.logits(std::array{whole, changed});
        EXPECT_LT(largest_gap(both[0].slice(0, 0, kept), both[1].slice(0, 0, kept)), 1e-5);
        EXPECT_GT(largest_gap(both[0][kept], both[1][kept]), 0.01);

        // The kernels give only a loss. Its change with one target depends on that position's
        // logits alone.
        const auto preference = [&](Example example) {
            Pass pass(shape);
            example.targets[kept - 1] = 0;
            const double first = pass.forward(weights, example);
            example.targets[kept - 1] = 1;
            return first - pass.forward(weights, example);
        };
        EXPECT_NEAR(preference(whole), preference(changed), 1e-9);
    }
}

TEST_P(EachShape, CachedDecodingEqualsTheFullPass) {
    constexpr std::size_t length = 270;
    const std::array examples{random_example(shape, length, 1), random_example(shape, length, 2)};
    const torch::Tensor full = network.logits(examples).detach();
    const Weights weights(shape, pointers_to(shape, network.parameters()), false);
    const auto worst_gap = [&](std::unique_ptr<CachedNetwork> cached) {
        std::vector<std::size_t> rows{0, 1};
        float worst = 0;
        for (std::size_t position = 0; position < length; ++position) {
            if (position == 100) cached->keep(rows = {1, 0, 1});
            Inputs inputs;
            for (const std::size_t row : rows) {
                const auto first = examples.at(row).inputs.symbols.begin() + position * shape.cues;
                inputs.symbols.insert(inputs.symbols.end(), first, first + shape.cues);
                inputs.echoes.push_back(examples.at(row).inputs.echoes[position]);
            }
            float* logits = cached->step(inputs).data();
            for (const std::size_t row : rows) {
                worst = std::max(worst, largest_gap(torch::from_blob(logits, {full.size(2)}),
                                                    full[row][position]));
                logits += shape.vocabulary;
            }
        }
        return worst;
    };
    EXPECT_LT(worst_gap(network.cached(2, length)), 1e-4);
    EXPECT_LT(worst_gap(cached_on_kernels(weights, 2, length)),
              0.02 * full.abs().max().item<float>());
}

TEST_P(EachShape, KernelsGiveTheLossAndGradientsOfAutograd) {
    std::array examples{random_example(shape, 301, 1), random_example(shape, 1, 2),
                        random_example(shape, 128, 3)};
    examples[2].first_position = 40;
    const auto scorer = learner();
    const auto gradients = [&](bool kernels) {
        const ForcedKernels forced(kernels);
        return scorer->gradients(examples, 0);
    };
    const SequenceNetwork::Gradients expected = gradients(false);
    at::set_num_threads(2);
    gradients(true); // Whatever this leaves in the buffers must not matter
    const SequenceNetwork::Gradients actual = gradients(true);
    at::set_num_threads(1);
    EXPECT_NEAR(actual.nll, expected.nll, 0.005);
    for (std::size_t i = 0; const std::string& name : network.named_parameters().keys()) {
        const torch::Tensor error = actual.of_parameters[i] - expected.of_parameters[i];
        EXPECT_LT((error.norm() / expected.of_parameters[i++].norm()).item<float>(), 0.08) << name;
    }
}

TEST_P(EachShape, GradientsUnderDropoutPredictTheChangeInLoss) {
    const ForcedKernels forced(true);
    const torch::NoGradGuard no_gradients;
    const std::array examples{random_example(shape, 150, 1)};
    const auto gradients = [&] {
        return learner({0.3F, 0.3F, 0.3F, 0.3F})->gradients(examples, 7);
    };
    const SequenceNetwork::Gradients middle = gradients();
    EXPECT_NE(middle.nll, learner()->gradients(examples, 7).nll);
    for (std::size_t i = 0; const auto& parameter : network.named_parameters()) {
        const torch::Tensor& gradient = middle.of_parameters[i++];
        if (parameter.value().dim() == 1) continue;
        constexpr double change = 0.01;
        const torch::Tensor move = gradient * change / gradient.square().sum();
        parameter.value().add_(move);
        const double above = gradients().nll;
        parameter.value().sub_(move, 2);
        EXPECT_NEAR((above - gradients().nll) / (2 * change), 1, 0.15) << parameter.key();
        parameter.value().add_(move);
    }
}

} // namespace
} // namespace rostrum::generators::transformer
