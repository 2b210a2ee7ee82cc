#pragma once

#include "kit/layers/lstm.hpp"
#include "kit/tokens/example.hpp"
#include "kit/torch.hpp"

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace rostrum::generators {

struct Embedding {
    torch::Tensor table; ///< [symbols, width]
    float scale = 1;
};

struct Dense {
    /// [outputs, inputs]. Rows beyond the bias's are not used, so an embedding can serve.
    torch::Tensor weight;
    torch::Tensor bias;
};

struct Norm {
    torch::Tensor gain;
    torch::Tensor bias;
};

/// Causal attention, in which a position sees its own block and the one before.
struct Attention {
    std::int64_t heads = 0;
    std::int64_t key_width = 0; ///< Of all heads' queries together, and of their keys
    std::int64_t block = 0;     ///< A multiple of 64
    /// [heads, distances, key size], the farthest first, for a multiple of 64 distances. Farther
    /// ones add nothing to a logit. Without it, the network needs `add_sinusoids`.
    torch::Tensor distances{};
};

/// Sequences laid end to end, without padding: a row for each position.
struct TokenBatch {
    std::vector<std::int64_t> lengths{};
    std::vector<std::int64_t> first_positions{}; ///< Empty if all are 0
    Inputs inputs{};
    Tokens targets{};

    void add(const Example& example);
};

/// Parameters as the kernels read them, each laid out at its first use. Many passes and threads may
/// share one, for as long as no parameter changes.
class Layouts;
std::shared_ptr<Layouts> make_layouts();

/// Picks these rows of a tensor on any device.
torch::Tensor rows_of(const torch::Tensor& tensor, std::span<const std::size_t> rows);

/// The operations that a network is written in. Each takes and gives a matrix with a row for each
/// position at hand: all those of some sequences, or the next one of each. So one function serves
/// training, scoring and sampling. On the CPU they are fused kernels behind autograd, and elsewhere
/// plain ATen.
///
/// Any of LibTorch's functions that works row by row, such as `torch::gelu`, may stand between
/// them. Only `attend` and `lstm` may look at other rows, and only `drop` may be random.
class Pass {
public:
    /// A pass over whole sequences. With a seed it is training, and dropout is on.
    explicit Pass(TokenBatch batch = {}, std::shared_ptr<Layouts> layouts = {},
                  std::optional<std::uint64_t> seed = {});

    /// Sums the embeddings of each position's cues, of which training leaves out a share.
    torch::Tensor embed(const Embedding& embedding, double cue_dropout = 0);
    /// Adds the sines, then the cosines, of each row's position.
    torch::Tensor add_sinusoids(const torch::Tensor& x, double scale = 1);
    torch::Tensor dense(const torch::Tensor& x, const Dense& layer);
    torch::Tensor dense(const torch::Tensor& x, const torch::nn::Linear& layer) {
        return dense(x, Dense{layer->weight, layer->bias});
    }
    /// Layer normalisation.
    torch::Tensor norm(const torch::Tensor& x, const Norm& layer);
    torch::Tensor relu(const torch::Tensor& x);
    torch::Tensor tanh(const torch::Tensor& x);
    torch::Tensor drop(const torch::Tensor& x, double rate);
    /// A residual connection: `x + drop(branch, dropout)`.
    torch::Tensor add(const torch::Tensor& x, const torch::Tensor& branch, double dropout = 0);
    /// A row of `qkv` holds all heads' queries, then their keys, then their values.
    torch::Tensor attend(const torch::Tensor& qkv, const Attention& layer, double dropout = 0);
    /// The top layer's output. If its shape has symbols, it reads the cues. The context and the
    /// first state have a row for each sequence (see `LstmInput`).
    torch::Tensor lstm(const LstmImpl& layers, const torch::Tensor& features = {},
                       const torch::Tensor& context = {}, const torch::Tensor& state = {});
    /// Cuts the rows into stretches of one length, and gives the top layer's last output in each,
    /// in each direction side by side. The LSTM reads the cues alone.
    torch::Tensor summarise(const LstmImpl& layers, std::int64_t stretch);
    /// Returns the first `vocabulary` outputs, with the one after them added to that of the
    /// position's echo.
    torch::Tensor add_echo(const torch::Tensor& outputs, std::int64_t vocabulary);

    /// The targets' negative log-likelihood in nats, summed.
    torch::Tensor nll(const torch::Tensor& logits);

    /// A pass that goes position by position through sequences of at most `length`.
    static Pass stepping(std::size_t length, std::shared_ptr<Layouts> layouts);
    /// Runs `forward` on the next position of each row, on the calling thread. Its result lasts
    /// until the next step.
    std::span<float> step(const Inputs& inputs, c10::function_ref<torch::Tensor()> forward);
    /// Row i becomes what row `rows[i]` was.
    void keep(std::span<const std::size_t> rows);
    /// The next step is the first of new sequences.
    void restart();

    [[nodiscard]] const TokenBatch& batch() const { return batch_; }

private:
    struct LstmFeed;

    [[nodiscard]] bool is_stepping() const { return longest_ > 0; }
    /// Returns the symbols of each row, having checked that a table of `symbols` rows has them all.
    [[nodiscard]] std::size_t cues_below(std::int64_t symbols) const;
    void check_rows(const torch::Tensor& x, const char* operation) const;
    /// A matrix for a kernel to fill. Steps reuse theirs, since they take less time than
    /// allocating.
    torch::Tensor blank(std::int64_t rows, std::int64_t columns);
    /// What the operation at this point of `forward` kept at the last step, a row for each
    /// sequence.
    torch::Tensor& memory();
    std::uint32_t next_seed();
    torch::Tensor drop_onto(const torch::Tensor& base, const torch::Tensor& x, double rate);

    torch::Tensor attend_by_kernel(const torch::Tensor& qkv, const Attention& layer, float dropout);
    torch::Tensor attend_by_aten(const torch::Tensor& qkv, const Attention& layer, double dropout);
    /// The top layer's output in each direction, before dropout. The second may be undefined.
    std::pair<torch::Tensor, torch::Tensor> lstm_directions(const LstmImpl& layers,
                                                            const torch::Tensor& features,
                                                            const torch::Tensor& context,
                                                            const torch::Tensor& state);
    torch::Tensor lstm_by_kernel(const LstmWeights& weights, const LstmFeed& feed, bool reverse);
    torch::Tensor lstm_by_aten(const LstmWeights& weights, const LstmFeed& feed, bool reverse);
    torch::Tensor lstm_step(const LstmWeights& weights, const LstmFeed& feed);

    TokenBatch batch_;
    std::int64_t rows_ = 0;
    std::shared_ptr<Layouts> layouts_;
    std::optional<std::uint64_t> seed_;
    std::uint64_t seeds_drawn_ = 0;

    std::size_t longest_ = 0;
    std::size_t position_ = 0;
    std::deque<torch::Tensor> memories_;
    std::size_t memories_used_ = 0;
    std::vector<torch::Tensor> blanks_;
    torch::Tensor result_;
};

} // namespace rostrum::generators
