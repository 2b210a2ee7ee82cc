#pragma once

#include "kit/layers/token_lstm.hpp"
#include "kit/tokens/performance.hpp"

// A small LSTM loses track of the notes that it holds. It predicts better when told, beside each
// event, the pitch that has sounded longest.

namespace rostrum::generators {

inline constexpr int reminder_symbols = performance::first_off - performance::first_on;

/// Applies the latest event to the sounding pitches, oldest first, and returns the symbol of the
/// first.
inline Token oldest_sounding(Tokens& sounding, Token latest) {
    if (latest != no_token && latest < performance::first_off) sounding.push_back(latest);
    std::erase(sounding, latest - performance::first_off);
    return sounding.empty() ? no_token : performance::vocabulary + sounding.front();
}

inline void add_with_reminders(TokenBatch& batch, std::span<const Token> events) {
    Tokens sounding;
    batch.add(events, [&](std::size_t position) {
        return oldest_sounding(sounding, position == 0 ? no_token : events[position - 1]);
    });
}

} // namespace rostrum::generators
