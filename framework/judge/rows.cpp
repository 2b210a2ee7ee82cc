#include "judge/rows.hpp"

#include "stats/units.hpp"

#include <rostrum/random.hpp>

namespace rostrum::judge {

Rows::Rows(std::span<const HeardPiece> pieces, std::uint64_t seed) {
    std::vector<std::size_t> heard;
    stats::Origins origins;
    for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
        if (pieces[piece].excerpts.empty()) continue;
        heard.push_back(piece);
        origins.push_back(pieces[piece].origin);
    }
    const stats::Units shuffled(origins, seed);
    units = shuffled.count();
    for (std::size_t unit = 0; unit < units; ++unit) {
        for (std::size_t at = shuffled.starts[unit]; at < shuffled.starts[unit + 1]; ++at) {
            const std::size_t piece = heard[shuffled.order[at]];
            for (const Observation& excerpt : pieces[piece].excerpts)
                all.push_back({&excerpt, piece, unit, unit % stats::group_count});
        }
    }
}

Rows Rows::without(std::size_t group) const {
    Rows kept = *this;
    // A set with one unit has nothing to leave out.
    if (units < 2) return kept;
    std::erase_if(kept.all, [&](const Row& row) { return row.group == group; });
    kept.units -= (units + stats::group_count - 1 - group) / stats::group_count;
    return kept;
}

Rows Rows::resampled(std::size_t count, std::uint64_t seed) const {
    Rows drawn;
    Random random(seed);
    for (; drawn.units < count && units > 0; ++drawn.units) {
        const auto unit = std::ranges::equal_range(all, random.below(units), {}, &Row::unit);
        drawn.all.insert(drawn.all.end(), unit.begin(), unit.end());
    }
    return drawn;
}

} // namespace rostrum::judge
