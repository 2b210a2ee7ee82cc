#include <rostrum/kit.hpp>

using namespace rostrum::generators;

/// A model stores this, so changing a default never breaks one that is already trained.
struct Architecture {
    int layers = 2;
    int width = 96;

    static constexpr std::tuple params{
        rostrum::param(&Architecture::layers, "layers", "").range(1, most_layers),
        rostrum::param(&Architecture::width, "width", "").range(32, widest_network)};

    void check() const {
        if (width % 32 != 0) throw rostrum::UsageError("width must be a multiple of 32");
    }
};

/// A small Transformer. The one `forward` serves training, scoring and sampling.
class Model final : public Network {
public:
    Model(const InputShape& inputs, std::size_t layers, std::size_t width)
        : embedding_(add_embedding("embedding", inputs.symbols, width)),
          final_norm_(add_norm("final_norm", width)),
          output_(add_output("output", width, inputs.vocabulary)) {
        for (std::size_t layer = 0; layer < layers; ++layer) {
            const std::string name = "block" + std::to_string(layer) + "_";
            blocks_.push_back({add_norm(name + "attention_norm", width),
                               add_dense(name + "qkv", width, 3 * width),
                               add_attention(name + "distances", width / 32, width, 64, 128),
                               add_dense(name + "merge", width, width),
                               add_norm(name + "feed_norm", width),
                               add_dense(name + "expand", width, 2 * width),
                               add_dense(name + "contract", 2 * width, width)});
        }
    }

    torch::Tensor forward(Pass& pass) const override {
        constexpr double dropout = 0.1;
        torch::Tensor x = pass.embed(embedding_, dropout);
        for (const Block& block : blocks_) {
            const auto qkv = pass.dense(pass.norm(x, block.attention_norm), block.qkv);
            x = pass.add(x, pass.dense(pass.attend(qkv, block.attention), block.merge), dropout);
            // Any of LibTorch's functions that works row by row may stand between the operations.
            const auto hidden =
                torch::gelu(pass.dense(pass.norm(x, block.feed_norm), block.expand));
            x = pass.add(x, pass.dense(hidden, block.contract), dropout);
        }
        return pass.dense(pass.norm(x, final_norm_), output_);
    }

private:
    struct Block {
        Norm attention_norm;
        Dense qkv;
        Attention attention;
        Dense merge;
        Norm feed_norm;
        Dense expand;
        Dense contract;
    };

    Embedding embedding_;
    Norm final_norm_;
    Dense output_;
    std::vector<Block> blocks_;
};

/// The kit tokenises, trains, resumes, fine-tunes, samples and scores.
struct MyPlugin : SequenceGenerator {
    static constexpr rostrum::About about{
        .name = "my_plugin", .version = 1, .summary = "A small Transformer."};

    void lay_out(rostrum::Value& state) const override {
        Architecture chosen;
        chosen.layers = layers.value_or(chosen.layers);
        chosen.width = width.value_or(chosen.width);
        chosen.check();
        state["architecture"] = store_architecture(chosen);
    }

    std::shared_ptr<SequenceNetwork> network(const rostrum::Value& state,
                                             const InputShape& inputs) const override {
        const auto stored = load_architecture<Architecture>(state);
        return std::make_shared<Model>(inputs, stored.layers, stored.width);
    }
};

ROSTRUM_PLUGINS(MyPlugin)
