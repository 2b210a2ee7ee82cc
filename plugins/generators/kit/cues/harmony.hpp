#pragma once

#include "kit/cues/repeats.hpp"
#include "kit/cues/tracker.hpp"
#include "kit/tokens/voices.hpp"

#include <array>
#include <vector>

namespace rostrum::generators {

/// What a listener makes of several voices so far: the key, the chords, the phrase, and whether the
/// top voice is singing something again.
class Harmony {
public:
    explicit Harmony(const VoicesEncoding& encoding);

    /// The next voice's pitch; negative for a rest.
    void accept(int pitch);
    void describe(CueList& cues) const;

private:
    /// The likeliest of the 24 keys, when each pitch weighs `memory` times the one after it.
    struct KeyGuess {
        float memory = 1;
        std::array<float, 24> fits{};

        void accept(int pitch);
        void describe(CueList& cues, int pitch) const;
    };

    /// The pitch of the token so many before the next; negative for none.
    [[nodiscard]] int pitch_before(int tokens) const;
    /// A bit for each pitch class that these tokens sound, counted from `root`.
    [[nodiscard]] unsigned classes_of(int farthest, int nearest, int root) const;
    [[nodiscard]] int voice() const { return static_cast<int>(pitches_.size()) % voices_; }

    void describe_key(CueList& cues) const;
    void describe_chords(CueList& cues) const;
    void describe_repeats(CueList& cues) const;

    int voices_;
    int quarter_;
    std::vector<int> pitches_;
    std::array<KeyGuess, 2> keys_;
    std::array<std::size_t, 12> last_heard_{};
    std::vector<Repeats> lines_;
    int unchanged_ = 0;    ///< Tokens in a row that held their pitch
    int phrase_start_ = 0; ///< The token after the latest chord of two quarters or more
    int pause_bass_ = -1;  ///< That chord's lowest voice
};

} // namespace rostrum::generators
