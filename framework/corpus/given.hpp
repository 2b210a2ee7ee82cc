#pragma once

#include "corpus/corpus.hpp"

#include <optional>

/// Material that a model was given and did not write: an opening, or whole tracks.
namespace rostrum::corpus {

bool has_given_track(const Score& score);

/// Removes the opening, and moves what follows to the start.
void drop_primer(Score& score);

/// Removes the given tracks. The piece keeps its length.
void drop_given(Score& score);

/// The primers that outputs were made from. It is cheap to copy, and many threads may use it.
class Primers {
public:
    explicit Primers(const Corpus& primers);

    std::size_t size() const;
    const std::string& name(std::size_t primer) const;

    /// Finds the primer that an output holds, and sets its `origin`, and its `primer_end` or its
    /// tracks' `is_given`. Given notes that share a track with new ones move to a track of their
    /// own. Marks that the output already bears stay. Of primers that fit equally, `expected` wins,
    /// or else the one that is named like the output. False if it holds none.
    bool mark(Score& output, std::optional<std::size_t> expected = {}) const;
    /// `outputs`, with each piece marked.
    Corpus mark(const Corpus& outputs) const;

private:
    struct Library;

    std::shared_ptr<const Library> library_;
};

} // namespace rostrum::corpus
