#pragma once

#include "kit/sampling/sampler.hpp"
#include "kit/tokens/style.hpp"
#include "kit/tokens/token.hpp"

#include <memory>
#include <span>
#include <vector>

namespace rostrum::generators {

/// A note on a grid of steps.
struct StepNote {
    int start = 0;
    int end = 0;
    int pitch = 0;

    bool operator==(const StepNote&) const = default;
};

/// One token a step: hold, rest, or the onset of a pitch.
struct MelodyEncoding {
    static constexpr Token hold = 0; ///< The note or the silence goes on
    static constexpr Token rest = 1; ///< The note ends
    static constexpr Token first_onset = 2;

    static constexpr int longest_note_bars = 4;
    /// A silence this long ends a melody.
    static constexpr int ending_rest_bars = 2;

    int lowest = 48;
    int highest = 83;
    int steps_per_quarter = 4;

    [[nodiscard]] int vocabulary() const { return first_onset + highest - lowest + 1; }

    /// `steps` tokens for notes in order of onset. A note is cut at the next; pitches fold into
    /// range by octaves.
    [[nodiscard]] Tokens encode(std::span<const StepNote> notes, int steps) const;
    [[nodiscard]] std::vector<StepNote> decode(std::span<const Token> tokens) const;
};

/// A normalised melody that starts on a barline.
struct Melody {
    Tokens tokens;
    Style style;
};

/// Allows only what a training melody can hold: a note in the first bar, a rest only after a note,
/// and no endless note or silence. The note that ends a primer of `primer_steps` is not held on.
std::shared_ptr<const Guide> melody_guide(int steps_per_bar, std::size_t primer_steps = 0);

/// Numbers the steps of a bar in each metre of a corpus, so that a model can be told where in the
/// bar it is.
class BarPositions {
public:
    BarPositions(std::span<const Style> styles, int steps_per_quarter);

    [[nodiscard]] int count() const { return count_; }
    /// A number below `count()`, or `no_token` in a metre that the corpus lacks.
    [[nodiscard]] Token at(const Style& style, std::size_t step) const;

private:
    struct Kind {
        int steps;
        bool compound;
        Token first;
    };

    [[nodiscard]] const Kind* find(const Style& style) const;

    std::vector<Kind> kinds_;
    int steps_per_quarter_ = 4;
    int count_ = 0;
};

} // namespace rostrum::generators
