#pragma once

#include "kit/tokens/token.hpp"

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace rostrum::generators {

/// The sizes of a network's input and output.
struct InputShape {
    std::size_t vocabulary = 0;
    std::size_t cues = 1;    ///< Symbols whose embeddings are summed at each position
    std::size_t symbols = 0; ///< Rows of the embedding, the tokens first
};

/// What the network reads at some positions. All of it follows from earlier tokens and from what
/// was given.
struct Inputs {
    std::vector<std::int32_t> symbols; ///< `InputShape::cues` for each position; negative for none
    /// For each position, the token that would carry on a repeat of an earlier passage, or
    /// `no_token`.
    Tokens echoes;

    std::size_t size() const { return echoes.size(); }
};

/// Consecutive positions of one sequence, and the token at each.
struct Example {
    Inputs inputs;
    Tokens targets;
    std::size_t first_position = 0;
};

/// A network that advances a batch of rows by one position, keeping what it needs of their past.
class CachedNetwork {
public:
    virtual ~CachedNetwork() = default;

    /// Takes one position for each row, and returns their logits row after row.
    virtual std::span<float> step(const Inputs& inputs) = 0;
    /// Row i becomes what row `rows[i]` was.
    virtual void keep(std::span<const std::size_t> rows) = 0;
};

/// Makes row i what row `rows[i]` was, copying only the rows that are wanted more than once.
template <class Row>
void keep_whole_rows(std::vector<Row>& all, std::span<const std::size_t> rows) {
    std::vector<std::size_t> wanted(all.size());
    for (const std::size_t row : rows) {
        ++wanted[row];
    }
    std::vector<Row> kept;
    kept.reserve(rows.size());
    for (const std::size_t row : rows) {
        kept.push_back(--wanted[row] == 0 ? std::move(all[row]) : Row(all[row]));
    }
    all = std::move(kept);
}

} // namespace rostrum::generators
