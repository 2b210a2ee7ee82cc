#pragma once

#include "kit/tokenisers/encoding.hpp"
#include "kit/tokens/usage.hpp"

#include <rostrum/score.hpp>

#include <optional>
#include <string>
#include <vector>

/// What the encodings share: telling a piece's parts apart, reading corpora and cutting excerpts.
namespace rostrum::generators {

/// Whether the track plays one note at a time, but for a few.
bool is_single_line(const Track& track);

/// These take a piece that has pitched notes. They keep its melody track, or all its other pitched
/// tracks, and mark what they keep as given.
Score melody_of(const Piece& piece);
Score without_melody(const Piece& piece);

/// The shortest move that brings the notes to C major or A minor.
int shift_of_key(std::span<const Note> notes);

/// Calls `read(piece, usage)` for each piece that has pitched notes, and returns what it makes of
/// them. Where it makes nothing it tells `usage` why.
template <class Read> auto read_each(const Corpus& corpus, Usage& usage, Read read) {
    std::vector<typename std::invoke_result_t<Read, const Piece&, Usage&>::value_type> all;
    corpus.for_each([&](const Piece& piece) {
        if (piece.notes().empty()) {
            usage.skip("without pitched notes");
        } else if (auto made = read(piece, usage)) {
            all.push_back(std::move(*made));
            usage.use();
        }
    });
    return all;
}

/// `read_each` over a job's primers, which throws unless one is usable. Empty if the job has none.
template <class Read>
auto read_each_primer(const SampleJob& job, const std::string& needed, Read read) {
    Usage usage;
    decltype(read_each(*job.input("primers"), usage, read)) all;
    if (const auto corpus = job.input("primers")) {
        all = read_each(*corpus, usage, read);
        usage.report(job.host(), "primers", needed);
    }
    return all;
}

/// A dataset that so far holds the figures of usage and the styles of the training pieces.
template <class Pieces> Dataset start_dataset(const Pieces& train, const Usage& usage) {
    std::vector<Style> styles;
    styles.reserve(train.size());
    for (const auto& piece : train) styles.push_back(piece.setting.style);
    Dataset dataset;
    dataset.trained.state["styles"] = store_styles(styles);
    usage.record(dataset.trained.figures);
    return dataset;
}

/// Finds the sequence that holds a random one of all their items.
class WeightedSampler {
public:
    void add(std::size_t items) { ends_.push_back(total() + items); }
    std::size_t total() const { return ends_.empty() ? 0 : ends_.back(); }

    struct Draw {
        std::size_t sequence;
        std::size_t item;
    };
    Draw draw(Random& random) const;

private:
    std::vector<std::size_t> ends_;
};

/// Sets `draw` for sequences that have `tokens_per_step` tokens at each step.
void draw_from_grid(Dataset& dataset, std::vector<Sequence> sequences, std::size_t tokens_per_step);

/// The narrowest encoding that holds most of the corpus, and the commonest number of voices in it.
struct Texture {
    std::string encoding;
    int voices = 0;
};
Texture find_texture(const Corpus& corpus, bool melody_is_given);
/// Reads the texture that a model's training settled on.
Texture load_texture(const StateField& state);

} // namespace rostrum::generators
