#pragma once

#include "kit/tokens/performance.hpp"
#include "kit/tokens/style.hpp"

#include <rostrum/generator.hpp>

#include <span>
#include <vector>

/// What the generators of performances share between the host's jobs and their tokens.
namespace rostrum::generators::performance {

/// A longer piece is left out: its silences alone would fill the memory.
inline constexpr int longest_piece_hours = 3;

/// Some of a piece's notes in seconds, in order of onset.
TimedNotes timed_notes(const Piece& piece, std::span<const Note> notes);

/// The notes of all pitched tracks, as the pedal lengthens them.
TimedNotes read_notes(const Piece& piece);

/// The mean tempo, the main metre and the first program of a piece that has pitched notes.
Style style_of(const Piece& piece);

struct Data {
    std::vector<TimedNotes> train;
    std::vector<TimedNotes> valid;
    /// The start of what training returns: the styles, and the figures of usage.
    Trained trained;
};

/// Reads both corpora and reports their usage. Throws if there is nothing to train on.
Data read_data(const TrainJob& job);

/// A training example of at most `length` events: from a random note of the corpus on, stretched by
/// up to 5% and transposed by up to a minor third.
class Examples {
public:
    explicit Examples(std::span<const TimedNotes> pieces);
    [[nodiscard]] Tokens draw(Random& random, std::size_t length) const;

private:
    std::span<const TimedNotes> pieces_;
    std::vector<std::size_t> ends_; ///< Running counts of notes
};

/// The pieces' events, cut into consecutive windows of at most `length`.
std::vector<Tokens> windows(std::span<const TimedNotes> pieces, std::size_t length);

/// A request for `seconds` more after the prefix, under the `guide`.
Request request_for(std::uint64_t seed, Tokens prefix, double seconds);

/// What to write for each piece of a job: `seconds` more after a primer, or from scratch in a
/// training piece's style.
struct Prompts {
    std::vector<Style> styles;
    std::vector<std::string> origins; ///< Each piece's primer is named here, if it has one.
    std::vector<Request> requests;
};
Prompts make_prompts(const SampleJob& job, double seconds);

/// An empty score in this style whose ticks are fine enough for a performance.
Score empty_score(const Style& style);
/// Adds notes to a track of a score that has one tempo.
void add_notes(Score& score, std::uint32_t track, std::span<const TimedNote> notes);

/// Hands piece i of the job to the host, for each i, cut `seconds` after its primer.
void emit(const SampleJob& job, std::span<const Tokens> pieces, const Prompts& prompts,
          double seconds);

} // namespace rostrum::generators::performance
