#pragma once

#include "kit/state_field.hpp"
#include "kit/tokens/melody.hpp"

#include <array>
#include <span>

namespace rostrum::generators {

/// How often some music strikes each pitch. A model stores those of its training tokens, so that a
/// primer can be moved to where the model met such notes.
class PitchCounts {
public:
    static constexpr int pitches = 128;

    PitchCounts() = default;
    /// Reads a model's. Those of release 0.1.0 have none, and so a total of 0.
    explicit PitchCounts(const Value& state);
    void store(Value& state) const;

    /// Passes over a pitch that MIDI lacks.
    void add(int pitch, double count = 1);
    [[nodiscard]] double total() const;

    /// The log-likelihood of the primer's notes, moved by `shift`, up to a constant.
    [[nodiscard]] double fit(const PitchCounts& primer, int shift) const;
    /// A short primer leaves its key open, and its compass need not be that of the whole tune. This
    /// is the shift that makes its notes likeliest, with a leaning to the key of `to_c`.
    [[nodiscard]] int likeliest_shift(std::span<const StepNote> primer, int to_c) const;

private:
    static bool exists(int pitch) { return pitch >= 0 && pitch < pitches; }

    std::array<double, pitches> counts_{};
};

} // namespace rostrum::generators
