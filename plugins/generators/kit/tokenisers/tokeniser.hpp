#pragma once

#include "kit/cues/tracker.hpp"
#include "kit/tokenisers/brief.hpp"
#include "kit/tokenisers/sequence.hpp"
#include "kit/tokens/usage.hpp"

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace rostrum::generators {

/// The pieces of one sampling job.
struct SamplingTask {
    std::vector<Request> requests;
    std::vector<Setting> settings;
    /// Hands the pieces to the host, given the tokens written for each request. The tokeniser must
    /// still be alive.
    std::function<void(std::span<const Tokens>)> emit;
};

/// Turns pieces into tokens, and tokens back into pieces, for every model of sequences. Many
/// threads may use one at once.
class Tokeniser {
public:
    virtual ~Tokeniser() = default;

    /// The number of tokens, 65,536 at most.
    [[nodiscard]] virtual int vocabulary() const = 0;
    /// What a piece must have, such as "pitched notes".
    [[nodiscard]] virtual std::string needs() const = 0;

    /// The sequences of a piece that has pitched notes. If there are none, `usage` is told why.
    virtual std::vector<Sequence> encode(const Piece& piece, Usage& usage) const = 0;
    /// A training example of at most `length` tokens from a random place, perhaps augmented.
    virtual Excerpt excerpt(const PackedSequence& sequence, Random& random,
                            std::size_t length) const;
    /// Follows a sequence, to tell a network the beat, the sounding notes and the like.
    [[nodiscard]] virtual std::unique_ptr<Tracker> track(const Setting& setting) const = 0;

    /// What `prepare` needs to know of the training set. By default, its styles.
    [[nodiscard]] virtual Value remember(std::span<const PackedSequence> train) const;
    /// Reads the job's primers, if it has any. `state` holds what `remember` returned.
    [[nodiscard]] virtual SamplingTask prepare(const SampleJob& job, const Value& state,
                                               const Brief& brief) const = 0;
};

/// `Tokeniser::excerpt` for sequences that have `tokens_per_step` tokens at each step of a grid.
Excerpt excerpt_on_grid(const PackedSequence& sequence, std::size_t tokens_per_step, Random& random,
                        std::size_t length);

std::vector<Style> styles_of(std::span<const PackedSequence> sequences);

} // namespace rostrum::generators
