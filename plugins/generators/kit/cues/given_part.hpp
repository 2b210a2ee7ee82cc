#pragma once

#include "kit/cues/tracker.hpp"
#include "kit/tokens/melody.hpp"

#include <vector>

namespace rostrum::generators {

/// The melody or chords that a sequence is written to, on the steps of its encoding.
class GivenPart {
public:
    /// The notes may come in any order; `shift` transposes them.
    GivenPart(std::vector<StepNote> notes, int shift, int steps_per_quarter);

    GivenPart transposed(int shift) const { return {notes_, shift, steps_per_quarter_}; }

    /// What sounds at this step, what comes in the next beats, and when.
    void describe(CueList& cues, int now) const;

private:
    struct Chord {
        int start = 0;
        int end = 0;
        int bottom = -1;
        int top = -1;
        unsigned classes = 0; ///< One bit for each pitch class
    };

    std::vector<StepNote> notes_;
    std::vector<Chord> chords_;
    int steps_per_quarter_;
};

} // namespace rostrum::generators
