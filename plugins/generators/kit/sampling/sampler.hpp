#pragma once

#include "kit/tokens/token.hpp"

#include <rostrum/error.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace rostrum::generators {

/// A model that advances a batch of sequences, its rows, one token at a time. All rows are at the
/// same position.
class Decoder {
public:
    virtual ~Decoder() = default;

    /// Reads each row's latest token (`no_token` on the first call) and returns the logits of its
    /// next one, row after row. The sampler may overwrite them.
    virtual std::span<float> step(std::span<const Token> latest) = 0;

    /// Row i becomes what row `rows[i]` was. Finished rows are dropped and beams are copied this
    /// way.
    virtual void keep(std::span<const std::size_t> rows) = 0;
};

/// Picks these rows from a flat array whose rows are `width` long, as `Decoder::keep` needs.
template <class Array>
Array keep_rows(const Array& array, std::size_t width, std::span<const std::size_t> rows) {
    Array kept;
    kept.reserve(rows.size() * width);
    for (const std::size_t row : rows) {
        const auto values = std::span(array).subspan(row * width, width);
        kept.insert(kept.end(), values.begin(), values.end());
    }
    return kept;
}

/// The rules that one sequence obeys: which tokens may come next, and when it is complete.
class Guide {
public:
    virtual ~Guide() = default;
    [[nodiscard]] virtual std::unique_ptr<Guide> clone() const = 0;

    /// Sets the logits of forbidden tokens to minus infinity. Leaving only one forces it.
    virtual void forbid(std::span<float> logits) const = 0;

    /// Takes the next token, those of the prefix included. Returns false once the sequence is
    /// complete.
    virtual bool accept(Token token) = 0;
};

/// One sequence to write.
struct Request {
    std::uint64_t seed = 0;
    Tokens prefix{};                      ///< Kept as it is, and not scored
    std::size_t length = 0;               ///< The most tokens, prefix included
    std::shared_ptr<const Guide> guide{}; ///< Optional; the sampler works on copies
};

/// How tokens are drawn. A generator's sampling parameters derive from this (see
/// `sampling_params`).
struct Sampling {
    double temperature = 1.0;
    int beam_size = 1;
    int branch_factor = 1;
    int steps_per_iteration = 1;
    int top_k = 0;
    double top_p = 1;

    void check() const {
        if (steps_per_iteration > 1 && beam_size == 1 && branch_factor == 1)
            throw UsageError(
                "`steps_per_iteration` has no effect without `beam_size` or `branch_factor`");
    }
};

struct Batching {
    std::size_t rows = 128; ///< The most rows in one decoder, beams included
    int threads = 1;        ///< Decoders that run side by side
    /// Every decoding thread calls it often with the share that is done. It may throw to cancel.
    std::function<void(double)> poll{};
};

/// Makes a decoder with one row for each of these indices into the requests. Called from any of the
/// threads.
using DecoderFactory =
    std::function<std::unique_ptr<Decoder>(std::span<const std::size_t> requests)>;

/// Writes every request, prefix included, by stochastic beam search; the default settings make that
/// plain sampling. The random numbers of a sequence come from its own seed alone.
std::vector<Tokens> sample_sequences(const DecoderFactory& make_decoder,
                                     std::span<const Request> requests, const Sampling& sampling,
                                     const Batching& batching);

} // namespace rostrum::generators
