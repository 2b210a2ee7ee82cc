#pragma once

#include "kit/tokenisers/tokeniser.hpp"

namespace rostrum::generators {

/// A piece's sequences. If there are none, `usage` is told why.
std::vector<Sequence> tokenise(const Piece& piece, const Tokeniser& tokeniser, Usage& usage);

/// A job's corpora, tokenised on all threads and packed.
class Dataset {
public:
    /// Reports the corpus's usage, and throws if there is nothing to train on. The tokeniser must
    /// outlive the dataset.
    Dataset(const TrainJob& job, const Tokeniser& tokeniser);

    /// An excerpt of a training sequence. All tokens are about as likely to be in it.
    Excerpt draw(Random& random, std::size_t length) const;

    std::vector<PackedSequence> train;
    std::vector<PackedSequence> held_out;
    /// The start of what training returns: what the tokeniser remembers, and the figures of usage.
    Trained trained;

private:
    const Tokeniser* tokeniser_;
    std::vector<std::size_t> ends_; ///< Running counts of training tokens
};

} // namespace rostrum::generators
