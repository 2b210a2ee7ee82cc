#pragma once

#include "kit/state_field.hpp"

#include <array>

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
    void add(int pitch);
    [[nodiscard]] double total() const;

    /// The log-likelihood of the primer's notes, moved by `shift`, up to a constant.
    [[nodiscard]] double fit(const PitchCounts& primer, int shift) const;

private:
    static bool exists(int pitch) { return pitch >= 0 && pitch < pitches; }

    std::array<double, pitches> counts_{};
};

} // namespace rostrum::generators
