#pragma once

#include "kit/tokens/style.hpp"
#include "kit/tokens/token.hpp"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace rostrum::generators {

/// Numbers one position's cues as rows of the embedding. Every position must add the same kinds in
/// the same order.
class CueList {
public:
    explicit CueList(std::vector<std::int32_t>& symbols) : symbols_(&symbols) {}

    /// A value that is clamped to `low` .. `high`.
    void add(int value, int low, int high) { add_set(std::span(&value, 1), low, high); }

    /// Values that share their embeddings, so that their order does not matter.
    void add_set(std::span<const int> values, int low, int high) {
        for (const int value : values) {
            symbols_->push_back(count_ + std::clamp(value, low, high) - low);
        }
        count_ += high - low + 1;
    }

    /// One of `count` values from 0 or, if it is negative, no symbol at all.
    void add_if_any(int value, int count) {
        symbols_->push_back(value < 0 ? no_token : count_ + value);
        count_ += count;
    }

    /// A MIDI pitch; negative for none.
    void add_pitch(int pitch) { add(pitch, -1, 127); }
    void add_pitch_class(int pitch) { add(pitch < 0 ? -1 : pitch % 12, -1, 11); }
    void add_interval(int from, int to, int widest) {
        add(from < 0 || to < 0 ? widest + 1 : std::clamp(to - from, -widest, widest), -widest,
            widest + 1);
    }

    /// The place in the bar, and the kind of bar.
    void add_metre(const Style& style, int steps_per_quarter, int step) {
        constexpr int longest_bar = 96;
        const int bar = style.steps_per_bar(steps_per_quarter);
        add(step % bar, 0, longest_bar - 1);
        add((2 * std::min(bar, longest_bar)) + (style.denominator > 4 ? 1 : 0), 0,
            (2 * longest_bar) + 1);
    }

    /// The embedding rows that the kinds so far take.
    int count() const { return count_; }

private:
    std::vector<std::int32_t>* symbols_;
    int count_ = 0;
};

/// Follows a sequence token by token, and spells out what a large network would work out from the
/// tokens itself.
class Tracker {
public:
    virtual ~Tracker() = default;
    virtual std::unique_ptr<Tracker> clone() const = 0;

    virtual void accept(Token token) = 0;
    /// The cues for predicting the next token.
    virtual void describe(CueList& cues) const = 0;
    /// The step of the encoding's grid at which the next token falls, for a given part's sake.
    virtual int now() const { return 0; }
    /// See `Inputs::echoes`.
    virtual Token echo() const { return no_token; }
};

/// A tracker whose copy is its clone.
template <class Self> class Copyable : public Tracker {
public:
    std::unique_ptr<Tracker> clone() const final {
        return std::make_unique<Self>(static_cast<const Self&>(*this));
    }

private:
    Copyable() = default;
    friend Self;
};

} // namespace rostrum::generators
