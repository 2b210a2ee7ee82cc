#pragma once

#include "kit/params.hpp"
#include "kit/tokens/melody_reader.hpp"

#include <rostrum/generator.hpp>

#include <span>
#include <tuple>
#include <vector>

/// What the generators of melodies share between the host's jobs and their tokens.
namespace rostrum::generators {

struct MelodyData {
    std::vector<Melody> train;
    std::vector<Melody> valid;
    /// The start of what training returns: the encoding and the styles, and the figures of usage.
    Trained trained;
};

/// Reads both corpora and reports their usage. Throws if there is nothing to train on.
MelodyData read_melody_data(const TrainJob& job, const MelodyEncoding& encoding);

/// Makes a model's state for these training melodies.
Value melody_state(const MelodyEncoding& encoding, std::span<const Melody> melodies);

struct MelodyState {
    /// Throws unless the state is sound, and is in the encoding that the model's parameters imply.
    MelodyState(const Value& state, const MelodyEncoding& expected);

    MelodyEncoding encoding;
    std::vector<Style> styles;
};

template <class Generator> constexpr auto steps_per_quarter_param(int Generator::* member) {
    return param(member, "steps_per_quarter", "The grid: 4 for sixteenths, 12 to keep triplets too")
        .range(1, 24);
}

struct MelodySampling : Sampling {
    int bars = 0;

    static constexpr auto params = std::tuple_cat(
        sampling_params,
        std::tuple{param(&MelodySampling::bars, "bars",
                         "New bars to write; 0 for as many as a training piece drawn at random has")
                       .range(0, 4096)});
};

/// The job's primers, each as one line. Empty if it has none; throws if it has some and none is
/// usable.
std::vector<Line> read_primers(const SampleJob& job, const MelodyEncoding& encoding);

/// What to write for each piece of a job.
struct MelodyPrompts {
    /// A piece written from scratch has a primer without notes, in a style from the training set.
    std::vector<Line> primers;
    std::vector<Request> requests;
};

/// `bars` is the number of new bars; 0 takes that of a training piece.
MelodyPrompts melody_prompts(const SampleJob& job, const MelodyState& state, int bars);

/// The tokens in the key, tempo and metre of the primer, whose own notes stand for the first of
/// them.
Score write_melody(std::span<const Token> tokens, const Line& primer,
                   const MelodyEncoding& encoding);

/// Hands piece i of the job to the host, for each i.
void emit_melodies(const SampleJob& job, std::span<const Tokens> melodies,
                   std::span<const Line> primers, const MelodyEncoding& encoding);

} // namespace rostrum::generators
