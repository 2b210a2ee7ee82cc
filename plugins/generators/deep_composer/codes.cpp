#include "deep_composer/codes.hpp"

namespace rostrum::generators::composer {

double successor_auc(const Database& database, const Codes& codes) {
    constexpr std::size_t most_compared = 8192;
    const std::size_t pair_stride = database.pairs().size() / most_compared + 1;
    const std::size_t rival_stride = database.entries().size() / most_compared + 1;
    std::size_t halves_won = 0;
    std::size_t comparisons = 0;
    for (std::size_t index = 0; index < database.pairs().size(); index += pair_stride) {
        const Pair& pair = database.pairs()[index];
        const SectionCodes& section = codes.of(pair.section);
        const Code& query = section.forward[pair.first];
        const int own = distance(query, section.backward[pair.second]);
        for (std::size_t rival = 0; rival < section.backward.size();
             rival += rival_stride, ++comparisons) {
            const int other = distance(query, section.backward[rival]);
            halves_won +=
                static_cast<std::size_t>(own < other) + static_cast<std::size_t>(own <= other);
        }
    }
    return static_cast<double>(halves_won) / (2 * static_cast<double>(comparisons));
}

} // namespace rostrum::generators::composer
