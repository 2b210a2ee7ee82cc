#include "judge/excerpts.hpp"

#include <rostrum/music/excerpt.hpp>
#include <rostrum/random.hpp>

namespace rostrum::judge {
namespace {

/// The nearest of 4, 5, 6 or 7 times a power of two, which leaves whole phrases as they are.
double rounded_length(double quarters) {
    const double step = std::exp2(std::floor(std::log2(std::max(quarters, 4.0))) - 2);
    return std::max(4.0, std::round(quarters / step) * step);
}

Tick ticks_of(const Piece& piece, double quarters) {
    return std::max<Tick>(1,
                          std::llround(quarters * static_cast<double>(piece.ticks_per_quarter())));
}

void take_slice(const Piece& piece, Tick from, Tick ticks, const TakeExcerpt& take) {
    Score excerpt;
    // A player may be a little early.
    from -= std::min(from, piece.ticks_per_quarter() / 16);
    cut_excerpt(piece, from, from + ticks, excerpt);
    if (!excerpt.notes.empty()) take(excerpt.view());
}

} // namespace

Lengths lengths_of(std::span<const HeardPiece> pieces) {
    std::vector<double> all;
    for (const HeardPiece& piece : pieces) {
        for (const Observation& excerpt : piece.excerpts) all.push_back(excerpt.quarters);
    }
    std::ranges::sort(all);
    Lengths lengths{};
    for (std::size_t i = 0; i < lengths.size() && !all.empty(); ++i)
        lengths[i] = rounded_length(all[(2 * i + 1) * all.size() / (2 * lengths.size())]);
    return lengths;
}

bool is_shorter(const Lengths& lengths, const Lengths& others) {
    constexpr double like_ratio = 0.8;
    double ratio = 1;
    for (std::size_t i = 0; i < lengths.size(); ++i) ratio *= lengths[i] / others[i] / like_ratio;
    return ratio < 1;
}

void cut_reference(const Piece& piece, std::size_t index, Cut cut, const Lengths& lengths,
                   std::size_t count, const TakeExcerpt& take) {
    const Tick first = first_onset(piece);
    for (std::size_t i = 0; i < count; ++i) {
        const Tick ticks = ticks_of(piece, lengths[(index + 2 * i) % lengths.size()]);
        const Tick room = piece.end() - first - ticks;
        if (room <= 0) return i == 0 ? take(piece) : void();
        if (cut == Cut::openings) return take_slice(piece, first, ticks, take);
        const double place = (static_cast<double>(i) + Random(mix_seed(index, i)).uniform()) /
                             static_cast<double>(count);
        const Tick quarters = std::llround(place * piece.quarters(room));
        take_slice(piece, first + quarters * piece.ticks_per_quarter(), ticks, take);
    }
}

void cut_candidate(const Piece& piece, const Lengths& reference, const TakeExcerpt& take) {
    constexpr double much_longer = 2;
    constexpr Tick most_excerpts = 32;
    const Tick first = first_onset(piece);
    const Tick span = piece.end() - first;
    if (piece.quarters(span) < much_longer * reference.back()) return take(piece);
    const Tick ticks = ticks_of(piece, reference[reference.size() / 2]);
    const Tick count = std::min(most_excerpts, (span + ticks / 2) / ticks);
    // The last excerpt ends with the piece.
    for (Tick i = 0; i < count; ++i)
        take_slice(piece, first + (span - ticks) / (count - 1) * i,
                   ticks + (i + 1 == count ? span : 0), take);
}

} // namespace rostrum::judge
