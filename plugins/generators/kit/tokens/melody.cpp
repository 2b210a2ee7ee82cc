#include "kit/tokens/melody.hpp"

#include <algorithm>
#include <cstddef>
#include <limits>

namespace rostrum::generators {
namespace {

class MelodyGuide final : public Guide {
public:
    MelodyGuide(int steps_per_bar, std::size_t primer_steps)
        : bar_(static_cast<std::size_t>(steps_per_bar)), primer_steps_(primer_steps),
          deadline_(bar_ - 1) {}

    [[nodiscard]] std::unique_ptr<Guide> clone() const override {
        return std::make_unique<MelodyGuide>(*this);
    }

    void forbid(std::span<float> logits) const override {
        constexpr float never = -std::numeric_limits<float>::infinity();
        if (!sounding_) {
            logits[MelodyEncoding::rest] = never;
        }
        if (step_ >= deadline_ || (sounding_ && step_ == primer_steps_)) {
            logits[MelodyEncoding::hold] = never;
        }
    }

    bool accept(Token token) override {
        if (token != MelodyEncoding::hold) {
            sounding_ = token != MelodyEncoding::rest;
            deadline_ = step_ + (sounding_ ? MelodyEncoding::longest_note_bars * bar_
                                           : (MelodyEncoding::ending_rest_bars * bar_) - 1);
        }
        ++step_;
        return true;
    }

private:
    std::size_t bar_;
    std::size_t primer_steps_;
    std::size_t deadline_; ///< The step at which something must happen
    std::size_t step_ = 0;
    bool sounding_ = false;
};

bool is_compound(const Style& style) {
    return style.numerator % 3 == 0 && style.numerator > 3;
}

} // namespace

Tokens MelodyEncoding::encode(std::span<const StepNote> notes, int steps) const {
    Tokens tokens(static_cast<std::size_t>(steps), hold);
    for (std::size_t i = 0; i < notes.size() && notes[i].start < steps; ++i) {
        const StepNote& note = notes[i];
        int pitch = note.pitch;
        while (pitch < lowest) {
            pitch += 12;
        }
        while (pitch > highest) {
            pitch -= 12;
        }
        tokens[static_cast<std::size_t>(note.start)] = first_onset + pitch - lowest;
        const int end = std::max(note.end, note.start + 1);
        if (end < steps && (i + 1 == notes.size() || end < notes[i + 1].start)) {
            tokens[static_cast<std::size_t>(end)] = rest;
        }
    }
    return tokens;
}

std::vector<StepNote> MelodyEncoding::decode(std::span<const Token> tokens) const {
    std::vector<StepNote> notes;
    const auto steps = static_cast<int>(tokens.size());
    for (int step = 0; const Token token : tokens) {
        if (token != hold && !notes.empty()) {
            notes.back().end = std::min(notes.back().end, step);
        }
        if (token >= first_onset) {
            notes.push_back({step, steps, token - first_onset + lowest});
        }
        ++step;
    }
    return notes;
}

std::shared_ptr<const Guide> melody_guide(int steps_per_bar, std::size_t primer_steps) {
    return std::make_shared<const MelodyGuide>(steps_per_bar, primer_steps);
}

BarPositions::BarPositions(std::span<const Style> styles, int steps_per_quarter)
    : steps_per_quarter_(steps_per_quarter) {
    for (const Style& style : styles) {
        if (find(style) == nullptr) {
            kinds_.push_back({style.steps_per_bar(steps_per_quarter_), is_compound(style), count_});
            count_ += kinds_.back().steps;
        }
    }
}

const BarPositions::Kind* BarPositions::find(const Style& style) const {
    const auto found = std::ranges::find_if(kinds_, [&](const Kind& kind) {
        return kind.steps == style.steps_per_bar(steps_per_quarter_) &&
               kind.compound == is_compound(style);
    });
    return found == kinds_.end() ? nullptr : &*found;
}

Token BarPositions::at(const Style& style, std::size_t step) const {
    const Kind* kind = find(style);
    return kind == nullptr
               ? no_token
               : kind->first + static_cast<Token>(step % static_cast<std::size_t>(kind->steps));
}

} // namespace rostrum::generators
