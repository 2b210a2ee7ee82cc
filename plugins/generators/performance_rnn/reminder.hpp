#pragma once

#include "kit/cues/tracker.hpp"
#include "kit/tokens/performance.hpp"

namespace rostrum::generators {

/// A small LSTM loses track of the notes that it holds. It predicts better when told, beside each
/// event, the pitch that has sounded longest.
class Reminder final : public Copyable<Reminder> {
public:
    explicit Reminder(bool reminds) : reminds_(reminds) {}

    void accept(Token token) override {
        latest_ = token;
        if (token < performance::first_off) sounding_.push_back(token);
        std::erase(sounding_, token - performance::first_off);
    }

    void describe(CueList& cues) const override {
        cues.add_if_any(latest_, performance::vocabulary);
        cues.add_if_any(reminds_ && !sounding_.empty() ? sounding_.front() : no_token,
                        reminds_ ? performance::first_off : 0);
    }

private:
    bool reminds_;
    Token latest_ = no_token;
    Tokens sounding_; ///< The oldest first
};

} // namespace rostrum::generators
