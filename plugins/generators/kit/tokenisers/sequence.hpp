#pragma once

#include "kit/cues/given_part.hpp"
#include "kit/tokens/block_chords.hpp"
#include "kit/tokens/style.hpp"

#include <memory>
#include <optional>
#include <span>

namespace rostrum::generators {

namespace arrangement {
struct Commission;
}

/// What is known of a sequence before its first token.
struct Setting {
    Style style{};
    int first_step = 0;
    std::shared_ptr<const GivenPart> given{};
    int given_from = 0;   ///< The given part's step that is step 0 of the sequence
    bool is_whole = true; ///< The piece has no other sequence
    std::optional<Backing> backing{};
    std::shared_ptr<const arrangement::Commission> commission{};
};

struct Sequence {
    Tokens tokens;
    Setting setting;
};

/// A sequence as a corpus holds it, in two bytes a token.
struct PackedSequence {
    explicit PackedSequence(const Sequence& sequence)
        : tokens(sequence.tokens.begin(), sequence.tokens.end()), setting(sequence.setting) {}

    /// At most `count` tokens from `first` on. The setting is still that of the whole.
    [[nodiscard]] Sequence unpack(std::size_t first = 0, std::size_t count = SIZE_MAX) const {
        const auto some = std::span(tokens).subspan(first, std::min(count, tokens.size() - first));
        return {{some.begin(), some.end()}, setting};
    }

    std::vector<std::uint16_t> tokens;
    Setting setting;
};

/// A training example, after `lead` tokens that only bring its cues up to date.
struct Excerpt {
    Sequence sequence;
    std::size_t lead = 0;
    std::size_t first_position = 0;
};

} // namespace rostrum::generators
