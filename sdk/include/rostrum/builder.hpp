#pragma once

#include <rostrum/score.hpp>

#include <cmath>
#include <initializer_list>

namespace rostrum {

/// Writes small pieces for tests. Times are in quarters.
///
///     auto tune = PieceBuilder().melody({60, 62, 64}).rest(1).chord({48, 55}, 2).build();
class PieceBuilder {
public:
    explicit PieceBuilder(Tick ticks_per_quarter = 480) {
        score_.ticks_per_quarter = ticks_per_quarter;
    }

    /// Starts another track, from the beginning.
    PieceBuilder& track(std::string name = {}, int program = 0) {
        score_.add_track(std::move(name), program);
        return at(0);
    }
    PieceBuilder& drums() {
        score_.add_track("Drums", 0, true);
        return at(0);
    }
    PieceBuilder& at(double quarters) {
        now_ = quarters;
        return *this;
    }
    PieceBuilder& rest(double quarters) { return at(now_ + quarters); }
    PieceBuilder& chord(std::initializer_list<int> pitches, double quarters = 1,
                        int velocity = 100) {
        if (score_.tracks.empty()) score_.add_track();
        const auto last = static_cast<std::uint32_t>(score_.tracks.size() - 1);
        for (const int pitch : pitches) {
            score_.add_note(last, tick(now_), tick(now_ + quarters), pitch, velocity);
        }
        return rest(quarters);
    }
    PieceBuilder& note(int pitch, double quarters = 1, int velocity = 100) {
        return chord({pitch}, quarters, velocity);
    }
    PieceBuilder& melody(std::initializer_list<int> pitches, double quarters_each = 1) {
        for (const int pitch : pitches) note(pitch, quarters_each);
        return *this;
    }
    PieceBuilder& tempo(double quarters_per_minute) {
        score_.add_tempo(tick(now_), quarters_per_minute);
        return *this;
    }
    PieceBuilder& metre(int numerator, int denominator) {
        score_.metres.push_back({tick(now_), numerator, denominator});
        return *this;
    }
    PieceBuilder& marker(std::string text) {
        score_.markers.push_back({tick(now_), std::move(text)});
        return *this;
    }

    Score build() const { return score_; }

private:
    Tick tick(double quarters) const {
        return std::llround(quarters * static_cast<double>(score_.ticks_per_quarter));
    }

    Score score_;
    double now_ = 0;
};

} // namespace rostrum
