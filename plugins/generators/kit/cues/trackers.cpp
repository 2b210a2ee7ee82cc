#include "kit/cues/trackers.hpp"

#include "kit/cues/repeats.hpp"
#include "kit/tokens/performance.hpp"

#include <array>
#include <utility>

namespace rostrum::generators {
namespace {

constexpr int none = -1;
constexpr int longest_hold = 32;

/// How long the repeat has lasted, and whether it expects something new.
void add_repeat(CueList& cues, const Repeats& repeats, Token unchanged) {
    cues.add((2 * repeats.strength()) + (repeats.expected() == unchanged ? 1 : 0), 0,
             (2 * Repeats::strongest) + 1);
}

class MelodyTracker final : public Copyable<MelodyTracker> {
public:
    MelodyTracker(const MelodyEncoding& encoding, const Style& style, int first_step)
        : encoding_(encoding), style_(style), step_(first_step), onset_(first_step),
          bars_(static_cast<std::size_t>(style.steps_per_bar(encoding.steps_per_quarter))) {}

    void accept(Token token) override {
        if (token >= MelodyEncoding::first_onset) {
            pitch_before_ =
                std::exchange(pitch_, encoding_.lowest + token - MelodyEncoding::first_onset);
            last_gap_ = step_ - std::exchange(onset_, step_);
        }
        sounding_ = token == MelodyEncoding::hold ? sounding_ : token != MelodyEncoding::rest;
        bars_.accept(token);
        motifs_.accept(token);
        ++step_;
    }

    void describe(CueList& cues) const override {
        cues.add_pitch(pitch_);
        cues.add_pitch(pitch_before_);
        cues.add_interval(pitch_before_, pitch_, 12);
        cues.add(std::min(step_ - onset_, longest_hold) * (sounding_ ? 1 : -1), -longest_hold,
                 longest_hold);
        cues.add(last_gap_, 0, longest_hold);
        cues.add_metre(style_, encoding_.steps_per_quarter, step_);
        cues.add(step_ / style_.steps_per_bar(encoding_.steps_per_quarter) % 16, 0, 15);
        for (const Repeats* repeats : {&bars_, &motifs_}) {
            add_repeat(cues, *repeats, MelodyEncoding::hold);
            cues.add(repeats->expected(), no_token, encoding_.vocabulary() - 1);
        }
    }

    int now() const override { return step_; }
    Token echo() const override { return bars_.expected(); }

private:
    MelodyEncoding encoding_;
    Style style_;
    int step_;
    int onset_;
    int last_gap_ = 0;
    int pitch_ = none;
    int pitch_before_ = none;
    bool sounding_ = false;
    Repeats bars_;
    Repeats motifs_{1};
};

class VoicesTracker final : public Copyable<VoicesTracker> {
public:
    VoicesTracker(const VoicesEncoding& encoding, const Style& style, int first_step)
        : encoding_(encoding), style_(style), step_(first_step),
          voices_(static_cast<std::size_t>(encoding.voices)), repeats_(voices_.size()) {}

    void accept(Token token) override {
        Voice& voice = voices_[next_];
        voice.step_before = std::exchange(voice.pitch, pitch_of(token));
        const bool moved = voice.pitch != voice.step_before;
        voice.note_before = moved ? voice.step_before : voice.note_before;
        voice.held = moved || token == VoicesEncoding::again ? 1 : voice.held + 1;
        repeats_.accept(token);
        next_ = (next_ + 1) % voices_.size();
        step_ += next_ == 0 ? 1 : 0;
    }

    void describe(CueList& cues) const override {
        const Voice& own = voices_[next_];
        for (std::size_t back = 1; back <= voices_.size(); ++back) {
            const Voice& voice = voices_[(next_ + voices_.size() - back) % voices_.size()];
            if (back > 1) { // The latest token is a cue already
                cues.add_pitch(voice.pitch);
            }
            cues.add_pitch_class(voice.pitch);
            if (&voice != &own) {
                cues.add_interval(own.pitch, voice.pitch, 36);
                cues.add_interval(voice.step_before, voice.pitch, 12);
            }
        }
        cues.add_interval(own.pitch, own.note_before, 12);
        cues.add(own.held, 0, longest_hold);
        const int quarter = encoding_.steps_per_quarter;
        cues.add((static_cast<int>(next_) * quarter) + (step_ % quarter), 0,
                 (encoding_.voices * quarter) - 1);
        cues.add_metre(style_, quarter, step_);
        add_repeat(cues, repeats_, own.pitch == none ? VoicesEncoding::rest : own.pitch);
        cues.add_interval(own.pitch, pitch_of(repeats_.expected()), 12);
        // Told how far training has transposed a piece, the model can still learn the ranges.
        cues.add(style_.shift, -VoicesEncoding::widest_shift, VoicesEncoding::widest_shift);
    }

    int now() const override { return step_; }
    Token echo() const override { return repeats_.expected(); }

private:
    struct Voice {
        int pitch = none;
        int step_before = none;
        int note_before = none;
        int held = 0;
    };

    /// The pitch that the token gives the next voice.
    int pitch_of(Token token) const {
        if (token == VoicesEncoding::again) return voices_[next_].pitch;
        return token == VoicesEncoding::rest ? none : token;
    }

    VoicesEncoding encoding_;
    Style style_;
    int step_;
    std::vector<Voice> voices_;
    std::size_t next_ = 0;
    Repeats repeats_;
};

class PerformanceTracker final : public Copyable<PerformanceTracker> {
public:
    explicit PerformanceTracker(int first_step) : step_(first_step), onset_(first_step) {}

    void accept(Token token) override {
        token_before_ = std::exchange(latest_, token);
        if (token >= performance::first_velocity) {
            velocity_ = token - performance::first_velocity;
        } else if (token >= performance::first_shift) {
            step_ += token - performance::first_shift + 1;
        } else if (token >= performance::first_off) {
            std::erase(sounding_, token - performance::first_off);
        } else {
            sounding_.push_back(token);
            pitch_before_ = std::exchange(pitch_, token);
            // The notes of a played chord are not a rhythm.
            constexpr int widest_chord = 3;
            if (step_ - onset_ > widest_chord) {
                last_gap_ = step_ - std::exchange(onset_, step_);
            }
        }
    }

    void describe(CueList& cues) const override {
        constexpr int longest_gap = 127;
        std::array<int, 8> oldest{};
        oldest.fill(none);
        std::copy_n(sounding_.begin(), std::min(oldest.size(), sounding_.size()), oldest.begin());
        cues.add_pitch(oldest.front());
        cues.add_set(std::span(oldest).subspan(1), none, 127);
        cues.add(static_cast<int>(sounding_.size()), 0, 16);
        cues.add(token_before_, no_token, performance::vocabulary - 1);
        cues.add(velocity_, none, performance::vocabulary - performance::first_velocity - 1);
        cues.add_pitch(pitch_);
        cues.add_pitch(pitch_before_);
        cues.add(step_ - onset_, 0, longest_gap);
        cues.add(last_gap_, 0, longest_gap);
    }

    int now() const override { return step_; }

private:
    int step_;
    int onset_;
    int last_gap_ = 0;
    int pitch_ = none;
    int pitch_before_ = none;
    int velocity_ = none;
    Token latest_ = no_token;
    Token token_before_ = no_token;
    std::vector<int>
        sounding_; ///< The oldest first, which is the order in which a chord's notes end
};

} // namespace

std::unique_ptr<Tracker> track_melody(const MelodyEncoding& encoding, const Style& style,
                                      int first_step) {
    return std::make_unique<MelodyTracker>(encoding, style, first_step);
}

std::unique_ptr<Tracker> track_voices(const VoicesEncoding& encoding, const Style& style,
                                      int first_step) {
    return std::make_unique<VoicesTracker>(encoding, style, first_step);
}

std::unique_ptr<Tracker> track_performance(int first_step) {
    return std::make_unique<PerformanceTracker>(first_step);
}

} // namespace rostrum::generators
