#pragma once

#include "kit/sampling/sampler.hpp"
#include "kit/tokens/token.hpp"

#include <memory>
#include <span>
#include <vector>

/// The performance encoding: note on, note off, time shift and velocity events at 100 steps a
/// second.
namespace rostrum::generators::performance {

inline constexpr Token first_on = 0;
inline constexpr Token first_off = 128;
inline constexpr Token first_shift = 256;
inline constexpr Token first_velocity = 356;
inline constexpr int vocabulary = 388;
inline constexpr int steps_per_second = 100;
/// A generated note ends within this time.
inline constexpr int longest_note_seconds = 5;

struct TimedNote {
    double start = 0; ///< Seconds
    double end = 0;
    int pitch = 0;
    int velocity = 0;

    bool operator==(const TimedNote&) const = default;
};
using TimedNotes = std::vector<TimedNote>;

/// Events for notes in order of onset, from second 0. A note is cut at the next onset of its pitch.
Tokens encode(std::span<const TimedNote> notes);

/// Notes in order of onset, then pitch. Stray offs and empty notes are dropped; open notes close at
/// the end.
TimedNotes decode(std::span<const Token> tokens);

/// The seconds that the events span.
double duration(std::span<const Token> tokens);

/// At most `length` events from note `first` on, moved to second 0, stretched and transposed: a
/// training example.
Tokens excerpt(std::span<const TimedNote> notes, std::size_t first, std::size_t length,
               double stretch, int semitones);

/// Ends a sequence after `seconds`, primer included, and forbids stray offs, doubled onsets and
/// hanging notes. If it `redirects`, the chance of a stray off goes to the notes that sound.
std::shared_ptr<const Guide> guide(double seconds, bool redirects = true);

} // namespace rostrum::generators::performance
