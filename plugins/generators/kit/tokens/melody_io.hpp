#pragma once

#include "kit/params.hpp"
#include "kit/tokens/melody_reader.hpp"
#include "kit/tokens/pitch_counts.hpp"

#include <rostrum/generator.hpp>

#include <span>
#include <tuple>
#include <vector>

/// What the generators of melodies share between the host's jobs and their tokens.
namespace rostrum::generators {

/// Counts the onsets in each melody's `tokens`.
PitchCounts count_pitches(const MelodyEncoding& encoding, const auto& melodies) {
    PitchCounts counts;
    for (const auto& melody : melodies) {
        for (const Token token : melody.tokens) {
            if (token >= MelodyEncoding::first_onset)
                counts.add(token - MelodyEncoding::first_onset + encoding.lowest);
        }
    }
    return counts;
}

/// Makes a model's state for the styles and pitches of its training melodies.
Value melody_state(const MelodyEncoding& encoding, std::vector<Style> styles,
                   const PitchCounts& pitches);

struct MelodyState {
    /// Throws unless the state is sound, and is in the encoding that the model's parameters imply.
    MelodyState(const Value& state, const MelodyEncoding& expected);

    MelodyEncoding encoding;
    std::vector<Style> styles;
    PitchCounts pitches;
};

template <class Generator> constexpr auto steps_per_quarter_param(int Generator::* member) {
    return param(member, "steps_per_quarter", "The grid: 4 for sixteenths, 12 to keep triplets too")
        .range(1, 24);
}

/// The job's primers, each as one line with the shift that suits the model. Empty if it has none;
/// throws if it has some and none is usable.
std::vector<Line> read_primers(const SampleJob& job, const MelodyState& state);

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
