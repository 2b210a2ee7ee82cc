#pragma once

#include "kit/cues/given_part.hpp"
#include "kit/sampling/sampler.hpp"
#include "kit/tokens/style.hpp"

#include <rostrum/generator.hpp>

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace rostrum::generators {

/// What is known of a sequence before its first token.
struct Setting {
    Style style{};
    int first_step = 0;
    std::shared_ptr<const GivenPart> given{};
    int given_from = 0; ///< The given part's step that is step 0 of the sequence
};

struct Sequence {
    Tokens tokens;
    Setting setting;
};

/// A training example, after `lead` tokens that only bring its cues up to date.
struct Excerpt {
    Sequence sequence;
    std::size_t lead = 0;
    std::size_t first_position = 0;
};

struct Dataset {
    /// Draws at most `length` tokens from a random place in the training set.
    std::function<Excerpt(Random&, std::size_t length)> draw;
    std::vector<Sequence> held_out;
    /// The start of what training returns: what `prepare` needs, and the figures of usage.
    Trained trained;
};

/// How much to write when no part is given.
struct Length {
    int bars = 0; ///< 0 for as many as a training piece has
    double seconds = 0;
};

/// The pieces of one sampling job.
struct SamplingTask {
    std::vector<Request> requests;
    std::vector<Setting> settings;
    /// Hands the pieces to the host, given the tokens written for each request. The encoding must
    /// still be alive.
    std::function<void(std::span<const Tokens>)> emit;
};

/// Turns pieces into tokens, and tokens back into pieces.
class Encoding {
public:
    virtual ~Encoding() = default;

    virtual int vocabulary() const = 0;
    virtual std::unique_ptr<Tracker> track(const Setting& setting) const = 0;
    /// Reports the corpus's usage, and throws if there is nothing to train on.
    virtual Dataset read(const TrainJob& job) const = 0;
    virtual SamplingTask prepare(const SampleJob& job, const Length& length) const = 0;
};

/// With `given`, it writes a melody to given chords.
std::unique_ptr<Encoding> melody_encoding(int steps_per_quarter, bool given);
/// With `given`, it writes `voices` voices to a given melody.
std::unique_ptr<Encoding> voices_encoding(int voices, int steps_per_quarter, bool given);
/// With `given`, it accompanies a given melody.
std::unique_ptr<Encoding> performance_encoding(bool given);

} // namespace rostrum::generators
