#pragma once

#include "kit/arrangement/draft.hpp"
#include "kit/arrangement/timeline.hpp"

#include <memory>

namespace rostrum::generators::arrangement {

/// Ticks from `from` up to `to`.
struct Gap {
    Tick from = 0;
    Tick to = std::numeric_limits<Tick>::max();

    [[nodiscard]] bool holds(Tick tick) const { return tick >= from && tick < to; }
};

/// One piece to write: a commission, and the score that its new notes join.
struct Assignment {
    std::shared_ptr<const Commission> commission;
    Score score{};
    Timeline timeline{};
    /// New notes start and end within one of these.
    std::vector<Gap> gaps{Gap{}};

    /// The score with the notes that the tokens add. What it had stays as it was.
    [[nodiscard]] Score complete(std::span<const Token> tokens) const;
};

} // namespace rostrum::generators::arrangement
