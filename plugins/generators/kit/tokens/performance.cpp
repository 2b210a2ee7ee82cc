#include "kit/tokens/performance.hpp"

#include "kit/kernels/vector_math.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <deque>
#include <limits>
#include <tuple>
#include <utility>

namespace rostrum::generators::performance {
namespace {

constexpr int pitches = first_off - first_on;
constexpr int longest_shift = first_velocity - first_shift;
constexpr int velocities_per_bin = 4;

std::int64_t step_at(double seconds) {
    return std::llround(seconds * steps_per_second);
}
double seconds_at(std::int64_t step) {
    return static_cast<double>(step) / steps_per_second;
}

bool is_shift(Token token) {
    return token >= first_shift && token < first_velocity;
}
int steps_of(Token shift) {
    return shift - first_shift + 1;
}

struct SteppedNote {
    std::int64_t start;
    int pitch;
    std::int64_t end;
    int velocity;
};

/// Puts the notes on the grid, in order of onset and pitch, with no two notes of one pitch
/// overlapping.
std::vector<SteppedNote> to_steps(std::span<const TimedNote> notes) {
    std::vector<SteppedNote> stepped;
    for (const TimedNote& note : notes) {
        const std::int64_t start = step_at(note.start);
        stepped.push_back(
            {start, note.pitch, std::max(step_at(note.end), start + 1), note.velocity});
    }
    std::ranges::stable_sort(stepped, {}, [](const SteppedNote& note) {
        return std::tuple(note.start, note.pitch, -note.end);
    });
    const auto doubled = std::ranges::unique(
        stepped, {}, [](const SteppedNote& note) { return std::pair(note.start, note.pitch); });
    stepped.erase(doubled.begin(), doubled.end());

    std::array<SteppedNote*, pitches> latest{};
    for (SteppedNote& note : stepped) {
        if (SteppedNote* before =
                std::exchange(latest.at(static_cast<std::size_t>(note.pitch)), &note)) {
            before->end = std::min(before->end, note.start);
        }
    }
    return stepped;
}

Tokens encode_up_to(std::span<const TimedNote> notes, std::size_t limit) {
    const std::vector<SteppedNote> stepped = to_steps(notes);
    // An event is a step, a note's index, and whether the note begins there.
    std::vector<std::tuple<std::int64_t, std::size_t, bool>> events;
    for (std::size_t i = 0; i < stepped.size(); ++i) {
        events.emplace_back(stepped[i].start, i, true);
        events.emplace_back(stepped[i].end, i, false);
    }
    std::ranges::sort(events);

    Tokens tokens;
    std::int64_t now = 0;
    Token velocity = no_token;
    for (const auto& [step, index, begins] : events) {
        while (now < step && tokens.size() < limit) {
            const auto shift = static_cast<int>(std::min<std::int64_t>(step - now, longest_shift));
            tokens.push_back(first_shift + shift - 1);
            now += shift;
        }
        const SteppedNote& note = stepped[index];
        const Token bin =
            first_velocity + ((std::clamp(note.velocity, 1, 127) - 1) / velocities_per_bin);
        if (begins && std::exchange(velocity, bin) != bin) {
            tokens.push_back(bin);
        }
        tokens.push_back((begins ? first_on : first_off) + note.pitch);
    }
    tokens.resize(std::min(tokens.size(), limit));
    return tokens;
}

float log_sum_exp(std::span<const float> logits) {
    const float largest = std::ranges::max(logits);
    if (std::isinf(largest)) return largest;
    std::array<float, pitches> weights;
    return largest + std::log(softmax_weights(logits, 1, weights.data()));
}

class PerformanceGuide final : public Guide {
public:
    PerformanceGuide(double seconds, bool redirects)
        : end_(step_at(seconds)), redirects_(redirects) {
        onsets_.fill(silent);
    }

    [[nodiscard]] std::unique_ptr<Guide> clone() const override {
        return std::make_unique<PerformanceGuide>(*this);
    }

    void forbid(std::span<float> logits) const override {
        constexpr float never = -std::numeric_limits<float>::infinity();
        const auto forbid_range = [&](Token first, Token end) {
            std::fill(logits.begin() + first, logits.begin() + end, never);
        };

        // One more shift could take a note of this age past the limit.
        constexpr std::int64_t overdue = (longest_note_seconds * steps_per_second) - longest_shift;
        if (const auto* oldest = std::ranges::min_element(onsets_); *oldest < now_ - overdue) {
            forbid_range(0, vocabulary);
            logits[static_cast<std::size_t>(first_off + (oldest - onsets_.begin()))] = 0;
            return;
        }
        const auto offs = logits.subspan(first_off, pitches);
        const float wanted = log_sum_exp(offs);
        for (std::size_t pitch = 0; pitch < onsets_.size(); ++pitch) {
            logits[first_on + pitch] = onsets_[pitch] == silent ? logits[first_on + pitch] : never;
            offs[pitch] = onsets_[pitch] < now_ ? offs[pitch] : never;
        }
        // An off for a silent pitch is a release that has missed its note. Were its chance lost,
        // notes would hang.
        if (const float left = log_sum_exp(offs); redirects_ && left > never) {
            for (float& off : offs) off += wanted - left;
        }
        if (latest_ >= first_velocity) {
            forbid_range(first_off, vocabulary);
        } else if (latest_ == no_token) {
            forbid_range(first_on, first_velocity);
        } else if (sounding_ == pitches) {
            forbid_range(first_velocity, vocabulary);
        }
    }

    bool accept(Token token) override {
        latest_ = token;
        if (token < first_shift) {
            const bool begins = token < first_off;
            onsets_.at(static_cast<std::size_t>(token % pitches)) = begins ? now_ : silent;
            sounding_ += begins ? 1 : -1;
        } else if (is_shift(token)) {
            now_ += steps_of(token);
        }
        return now_ < end_;
    }

private:
    static constexpr std::int64_t silent = std::numeric_limits<std::int64_t>::max();

    std::int64_t end_;
    bool redirects_;
    std::int64_t now_ = 0;
    std::array<std::int64_t, pitches> onsets_{};
    int sounding_ = 0;
    Token latest_ = no_token;
};

} // namespace

Tokens encode(std::span<const TimedNote> notes) {
    return encode_up_to(notes, std::numeric_limits<std::size_t>::max());
}

TimedNotes decode(std::span<const Token> tokens) {
    TimedNotes notes;
    std::array<std::deque<std::size_t>, pitches> open;
    std::int64_t now = 0;
    int velocity = 100;
    const double end = duration(tokens);
    for (const Token token : tokens) {
        if (token >= first_velocity) {
            velocity = 1 + (velocities_per_bin * (token - first_velocity));
        } else if (is_shift(token)) {
            now += steps_of(token);
        } else if (auto& sounding = open.at(static_cast<std::size_t>(token % pitches));
                   token < first_off) {
            sounding.push_back(notes.size());
            notes.push_back({seconds_at(now), end, token - first_on, velocity});
        } else if (!sounding.empty()) {
            notes[sounding.front()].end = seconds_at(now);
            sounding.pop_front();
        }
    }
    std::erase_if(notes, [](const TimedNote& note) { return note.end <= note.start; });
    std::ranges::stable_sort(
        notes, {}, [](const TimedNote& note) { return std::pair(note.start, note.pitch); });
    return notes;
}

double duration(std::span<const Token> tokens) {
    std::int64_t steps = 0;
    for (const Token token : tokens) {
        steps += is_shift(token) ? steps_of(token) : 0;
    }
    return seconds_at(steps);
}

Tokens excerpt(std::span<const TimedNote> notes, std::size_t first, std::size_t length,
               double stretch, int semitones) {
    TimedNotes moved;
    for (const TimedNote& note : notes.subspan(first, std::min(length, notes.size() - first))) {
        const double origin = notes[first].start;
        const int pitch = note.pitch + semitones;
        moved.push_back({(note.start - origin) * stretch, (note.end - origin) * stretch,
                         pitch >= 0 && pitch < pitches ? pitch : note.pitch, note.velocity});
    }
    return encode_up_to(moved, length);
}

std::shared_ptr<const Guide> guide(double seconds, bool redirects) {
    return std::make_shared<const PerformanceGuide>(seconds, redirects);
}

} // namespace rostrum::generators::performance
