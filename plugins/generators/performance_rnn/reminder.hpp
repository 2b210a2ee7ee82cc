#pragma once

#include "kit/cues/tracker.hpp"
#include "kit/tokens/performance.hpp"

#include <cmath>
#include <string_view>

namespace rostrum::generators {

/// A small LSTM loses track of the notes that it holds, and leaves them hanging. So beside each
/// event it may be told the `oldest` pitch that sounds, or all that are `sounding`, with their
/// ages.
class Reminder final : public Copyable<Reminder> {
public:
    explicit Reminder(std::string_view cues)
        : tells_oldest_(cues != "none"), tells_all_(cues == "sounding") {}

    void accept(Token token) override {
        using namespace performance;
        latest_ = token;
        if (token < first_off) sounding_.push_back({token, now_});
        if (token >= first_shift && token < first_velocity) now_ += token - first_shift + 1;
        std::erase_if(sounding_, [&](const Held& note) { return note.pitch == token - first_off; });
    }

    void describe(CueList& cues) const override {
        cues.add_if_any(latest_, performance::vocabulary);
        if (tells_oldest_) cues.add_if_any(held(0).pitch, performance::first_off);
        if (!tells_all_) return;
        for (std::size_t place = 1; place < 4; ++place)
            cues.add_if_any(held(place).pitch, performance::first_off);
        cues.add(static_cast<int>(sounding_.size()), 0, 16);
        for (const std::size_t place : {std::size_t{0}, sounding_.size() - 1}) {
            const int age = held(place).pitch < 0 ? -1 : now_ - held(place).since;
            cues.add(age < 1 ? age : static_cast<int>(std::sqrt(2 * age)), -1, 32);
        }
    }

private:
    struct Held {
        Token pitch = no_token;
        int since = 0;
    };

    Held held(std::size_t place) const {
        return place < sounding_.size() ? sounding_[place] : Held{};
    }

    bool tells_oldest_;
    bool tells_all_;
    Token latest_ = no_token;
    int now_ = 0;
    std::vector<Held> sounding_; ///< The oldest first
};

} // namespace rostrum::generators
