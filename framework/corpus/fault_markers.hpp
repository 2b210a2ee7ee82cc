#pragma once

#include "corpus/corpus.hpp"

/// A piece that leaves a pass, as a score or as MIDI, carries its faults as markers. It then counts
/// as malformed in the next set too.
namespace rostrum::corpus {

void mark_faults(Score& score, const formats::Faults& faults);

/// Takes those markers off, so that nothing that is made from the piece inherits them.
formats::Faults unmark_faults(Score& score);

/// One pass that hands over each piece, normalised and marked, in order.
void for_each_marked(const Corpus& pieces, const std::function<void(Score)>& take);

} // namespace rostrum::corpus
