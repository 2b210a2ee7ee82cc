#include "kit/tokenisers/tokeniser.hpp"

#include <algorithm>

namespace rostrum::generators {

Excerpt Tokeniser::excerpt(const PackedSequence& sequence, Random& random,
                           std::size_t length) const {
    return excerpt_on_grid(sequence, 1, random, length);
}

Value Tokeniser::remember(std::span<const PackedSequence> train) const {
    return Value::object({{"styles", store_styles(styles_of(train))}});
}

Excerpt excerpt_on_grid(const PackedSequence& sequence, std::size_t tokens_per_step, Random& random,
                        std::size_t length) {
    constexpr std::size_t longest_lead = 1024;
    const std::size_t steps = std::min(length, sequence.tokens.size()) / tokens_per_step;
    const std::size_t room = (sequence.tokens.size() / tokens_per_step) - steps;
    // Drawn past both ends and pulled back, so that openings and endings are not rare.
    const std::size_t margin = steps / 4;
    const std::size_t first =
        std::clamp(random.below(room + (2 * margin) + 1), margin, room + margin) - margin;
    const std::size_t lead = std::min(first, longest_lead);

    Excerpt excerpt{.sequence = sequence.unpack((first - lead) * tokens_per_step,
                                                (lead + steps) * tokens_per_step),
                    .lead = lead * tokens_per_step,
                    .first_position = first * tokens_per_step};
    excerpt.sequence.setting.first_step += static_cast<int>(first - lead);
    return excerpt;
}

std::vector<Style> styles_of(std::span<const PackedSequence> sequences) {
    std::vector<Style> styles;
    styles.reserve(sequences.size());
    for (const PackedSequence& sequence : sequences) styles.push_back(sequence.setting.style);
    return styles;
}

} // namespace rostrum::generators
