#include "music_transformer/network.hpp"

#include "kit/networks/ensemble.hpp"

namespace rostrum::generators::transformer {
namespace {

class Transformer final : public Network {
public:
    Transformer(const TransformerShape& shape, const Dropout& dropout)
        : shape_(shape), dropout_(dropout),
          embedding_(add_embedding("embedding", shape.symbols, shape.width)) {
        embedding_.scale = shape.embedding_scale;
        while (layers_.size() < shape.layers) {
            const std::string name = "layer" + std::to_string(layers_.size()) + "_";
            layers_.push_back(
                {add_norm(name + "attention_norm", shape.width),
                 add_dense(name + "project", shape.width, (2 * shape.key_width) + shape.width),
                 add_attention(name + "distances", shape.heads, shape.key_width, shape.block,
                               shape.distances),
                 add_dense(name + "merge", shape.width, shape.width),
                 add_norm(name + "feed_norm", shape.width),
                 add_dense(name + "expand", shape.width, shape.feed_forward),
                 add_dense(name + "contract", shape.feed_forward, shape.width)});
        }
        final_norm_ = add_norm("final_norm", shape.width);
        const auto outputs = static_cast<std::int64_t>(shape.outputs());
        output_ = shape.tied ? Dense{embedding_.table,
                                     register_parameter("output_bias", torch::zeros(outputs))}
                             : add_output("output", shape.width, shape.outputs());
    }

    torch::Tensor forward(Pass& pass) const override {
        torch::Tensor x = pass.embed(embedding_, dropout_.cues);
        if (shape_.sinusoid_scale > 0) x = pass.add_sinusoids(x, shape_.sinusoid_scale);
        x = pass.drop(x, dropout_.residual);

        for (const Layer& layer : layers_) {
            const torch::Tensor qkv = pass.dense(pass.norm(x, layer.attention_norm), layer.project);
            const torch::Tensor heads = pass.attend(qkv, layer.attention, dropout_.attention);
            x = pass.add(x, pass.dense(heads, layer.merge), dropout_.residual);

            torch::Tensor hidden = pass.dense(pass.norm(x, layer.feed_norm), layer.expand);
            hidden = pass.drop(pass.relu(hidden), dropout_.feed_forward);
            x = pass.add(x, pass.dense(hidden, layer.contract), dropout_.residual);
        }

        const torch::Tensor outputs = pass.dense(pass.norm(x, final_norm_), output_);
        const auto vocabulary = static_cast<std::int64_t>(shape_.vocabulary);
        return shape_.echoes ? pass.add_echo(outputs, vocabulary)
                             : outputs.narrow(1, 0, vocabulary);
    }

private:
    struct Layer {
        Norm attention_norm;
        Dense project;
        Attention attention;
        Dense merge;
        Norm feed_norm;
        Dense expand;
        Dense contract;
    };

    TransformerShape shape_;
    Dropout dropout_;
    Embedding embedding_;
    std::vector<Layer> layers_;
    Norm final_norm_;
    Dense output_;
};

} // namespace

std::shared_ptr<Network> make_transformer(const TransformerShape& shape, const Dropout& dropout) {
    std::vector<std::shared_ptr<Network>> members(shape.members);
    for (auto& member : members) member = std::make_shared<Transformer>(shape, dropout);
    return members.size() == 1 ? members.front() : std::make_shared<Ensemble>(members);
}

} // namespace rostrum::generators::transformer
