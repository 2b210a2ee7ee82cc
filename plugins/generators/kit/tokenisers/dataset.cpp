#include "kit/tokenisers/dataset.hpp"

#include <algorithm>
#include <iterator>

namespace rostrum::generators {
namespace {

std::vector<PackedSequence> pack(const Corpus& corpus, const Tokeniser& tokeniser, Usage& usage) {
    using Made = std::pair<std::vector<PackedSequence>, Usage>;
    std::vector<PackedSequence> all;
    corpus.map(
        [&](const Piece& piece) {
            Made made;
            for (const Sequence& sequence : tokenise(piece, tokeniser, made.second))
                made.first.emplace_back(sequence);
            return made;
        },
        [&](Made made) {
            std::ranges::move(made.first, std::back_inserter(all));
            usage += made.second;
        });
    return all;
}

} // namespace

std::vector<Sequence> tokenise(const Piece& piece, const Tokeniser& tokeniser, Usage& usage) {
    if (piece.notes().empty()) {
        usage.skip("without pitched notes");
        return {};
    }
    std::vector<Sequence> sequences = tokeniser.encode(piece, usage);
    if (!sequences.empty()) usage.use();
    return sequences;
}

Dataset::Dataset(const TrainJob& job, const Tokeniser& tokeniser) : tokeniser_(&tokeniser) {
    Usage usage;
    train = pack(job.corpus(), tokeniser, usage);
    usage.report(job.host(), "training pieces", tokeniser.needs());
    usage.record(trained.figures);
    trained.state = tokeniser.remember(train);
    held_out = pack(job.valid(), tokeniser, usage);
    for (const PackedSequence& sequence : train)
        ends_.push_back((ends_.empty() ? 0 : ends_.back()) + sequence.tokens.size());
}

Excerpt Dataset::draw(Random& random, std::size_t length) const {
    // A sequence that is taken whole already weighs by its length, and must not do so twice.
    if (ends_.back() < length * train.size())
        return tokeniser_->excerpt(train[random.below(train.size())], random, length);
    const auto end = std::ranges::upper_bound(ends_, random.below(ends_.back()));
    return tokeniser_->excerpt(train[static_cast<std::size_t>(end - ends_.begin())], random,
                               length);
}

} // namespace rostrum::generators
