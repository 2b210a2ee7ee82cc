#include "kit/tokens/voices.hpp"

#include "kit/sampling/sharpen.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <limits>
#include <utility>

namespace rostrum::generators {
namespace {

class VoicesGuide final : public Guide {
public:
    VoicesGuide(int voices, int steps, float sharpness)
        : voices_(static_cast<std::size_t>(voices)),
          last_step_(static_cast<std::size_t>(steps) - 1), sharpness_(sharpness) {
        pitches_.fill(VoicesEncoding::rest);
    }

    std::unique_ptr<Guide> clone() const override { return std::make_unique<VoicesGuide>(*this); }

    void forbid(std::span<float> logits) const override {
        constexpr float never = -std::numeric_limits<float>::infinity();
        const std::size_t voice = position_ % voices_;
        if (position_ / voices_ == last_step_ && !sounded_[voice])
            logits[VoicesEncoding::rest] = never;
        const Token held = pitches_[voice];
        if (std::ssize(logits) > VoicesEncoding::again && held == VoicesEncoding::rest)
            logits[VoicesEncoding::again] = never;
        // Holding on keeps its chance, or notes would grow longer.
        const float holding = std::exchange(logits[held], never);
        if (sharpness_ > 1) sharpen(logits.first(VoicesEncoding::rest), sharpness_);
        logits[held] = holding;
    }

    bool accept(Token token) override {
        const std::size_t voice = position_++ % voices_;
        if (token != VoicesEncoding::again) pitches_[voice] = token;
        if (token != VoicesEncoding::rest) sounded_.set(voice);
        return true;
    }

private:
    std::size_t voices_;
    std::size_t last_step_;
    float sharpness_;
    std::size_t position_ = 0;
    std::bitset<VoicesEncoding::most_voices> sounded_;
    std::array<Token, VoicesEncoding::most_voices> pitches_{};
};

} // namespace

Tokens VoicesEncoding::encode(const Voices& lines, int steps) const {
    Tokens tokens(lines.size() * static_cast<std::size_t>(steps), rest);
    for (std::size_t voice = 0; voice < lines.size(); ++voice) {
        const std::vector<StepNote>& notes = lines[voice];
        for (std::size_t i = 0; i < notes.size(); ++i) {
            const int end =
                std::min({notes[i].end, steps, i + 1 < notes.size() ? notes[i + 1].start : steps});
            const bool is_repeat = repeats && i > 0 && notes[i - 1].pitch == notes[i].pitch &&
                                   notes[i - 1].end >= notes[i].start;
            for (int step = notes[i].start; step < end; ++step) {
                tokens[(static_cast<std::size_t>(step) * lines.size()) + voice] =
                    is_repeat && step == notes[i].start ? again : notes[i].pitch;
            }
        }
    }
    return tokens;
}

Voices VoicesEncoding::decode(std::span<const Token> tokens) const {
    Voices lines(static_cast<std::size_t>(voices));
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        std::vector<StepNote>& notes = lines[i % lines.size()];
        const auto step = static_cast<int>(i / lines.size());
        const bool sounds = !notes.empty() && notes.back().end == step;
        if (sounds && notes.back().pitch == tokens[i]) {
            ++notes.back().end;
        } else if (sounds && tokens[i] == again) {
            notes.push_back({step, step + 1, notes.back().pitch});
        } else if (tokens[i] < rest) {
            notes.push_back({step, step + 1, tokens[i]});
        }
    }
    return lines;
}

std::shared_ptr<const Guide> VoicesEncoding::guide(int steps, float sharpness) const {
    return std::make_shared<const VoicesGuide>(voices, steps, sharpness);
}

std::vector<Tokens> VoicesEncoding::load_openings(const StateField& stored) const {
    std::vector<Tokens> openings;
    for (const StateField& chord : stored.items()) {
        openings.push_back(chord.integers(0, rest));
        if (std::ssize(openings.back()) != voices) chord.reject("one pitch for each voice");
    }
    return openings;
}

void transpose_voices(std::span<Token> tokens, int semitones) {
    for (Token& token : tokens) {
        if (token < VoicesEncoding::rest) {
            const int pitch = token + semitones;
            token = pitch + (pitch < 0 ? 12 : 0) - (pitch >= VoicesEncoding::rest ? 12 : 0);
        }
    }
}

} // namespace rostrum::generators
