#include "passage_index.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include <rostrum/random.hpp>

namespace rostrum::copying {
namespace {

constexpr std::size_t seed_steps = seed_notes - 1;
/// A seed with more hits is a stock figure or part of a much repeated passage; trying a few of
/// them keeps time in proportion to the notes.
constexpr std::size_t most_hits_followed = 16;
/// Two gaps are the same within this share plus so many quarters, which allows for rounding to
/// another resolution but tells a dotted note from a triplet.
constexpr float gap_tolerance = 0.1F;
constexpr float gap_slack = 1.0F / 32;

/// Calls `take(first, hash)` for each run of `seed_notes` notes that stays within a line.
template <class Take> void for_each_seed(std::span<const TopNote> notes, Take take) {
    std::uint64_t steps = 0;
    std::uint64_t paces = 0;
    std::size_t run = 0;
    for (std::size_t i = 0; i < notes.size(); ++i) {
        run = notes[i].gap > 0 ? run + 1 : 0;
        steps = (steps << 8U) | static_cast<std::uint8_t>(notes[i].step);
        paces = (paces << 2U) | (run > 1 ? pace(notes[i - 1].gap, notes[i].gap) : 0);
        if (run < seed_steps) continue;
        const std::uint64_t hash = mix_seed(steps & ((1ULL << (8 * seed_steps)) - 1),
                                            paces & ((1ULL << (2 * (seed_steps - 1))) - 1));
        take(i + 1 - seed_steps, static_cast<std::uint32_t>(hash));
    }
}

} // namespace

void PassageIndex::add(const Piece& piece, std::size_t index) {
    sources_.push_back({std::string(piece.name()), index, Bars(piece), notes_.size()});
    for (const Line& line : lines_of(piece))
        notes_.insert(notes_.end(), line.notes.begin(), line.notes.end());
}

void PassageIndex::build() {
    const auto bucket_bits = static_cast<unsigned>(std::bit_width((notes_.size() / 8) | 1U));
    bucket_shift_ = 32 - bucket_bits;
    buckets_.assign((std::size_t{1} << bucket_bits) + 2, 0);
    for_each_seed(
        notes_, [&](std::size_t, std::uint32_t hash) { ++buckets_[(hash >> bucket_shift_) + 2]; });
    std::partial_sum(buckets_.begin(), buckets_.end(), buckets_.begin());
    seeds_.resize(buckets_.back());
    for_each_seed(notes_, [&](std::size_t first, std::uint32_t hash) {
        seeds_[buckets_[(hash >> bucket_shift_) + 1]++] = {hash, static_cast<std::uint32_t>(first)};
    });
    for (std::size_t bucket = 0; bucket + 2 < buckets_.size(); ++bucket) {
        std::ranges::sort(seeds_.begin() + buckets_[bucket], seeds_.begin() + buckets_[bucket + 1],
                          {},
                          [](Seed seed) { return (std::uint64_t{seed.hash} << 32U) | seed.first; });
    }
}

const PassageIndex::Source& PassageIndex::source_of(const Passage& passage) const {
    return *(std::ranges::upper_bound(sources_, passage.source_first, {}, &Source::first_note) - 1);
}

std::span<const PassageIndex::Seed> PassageIndex::seeds_like(std::uint32_t hash) const {
    const std::uint32_t bucket = hash >> bucket_shift_;
    return std::ranges::equal_range(seeds_.begin() + buckets_[bucket],
                                    seeds_.begin() + buckets_[bucket + 1], hash, {}, &Seed::hash);
}

Passage PassageIndex::follow(std::span<const TopNote> line, std::size_t first,
                             std::size_t source_first) const {
    const auto duration = [](std::span<const TopNote> notes) {
        return std::accumulate(notes.begin(), notes.begin() + seed_steps, 0.0F,
                               [](float sum, const TopNote& note) { return sum + note.gap; });
    };
    const float stretch = duration(line.subspan(first)) / duration(notes().subspan(source_first));
    const auto same = [stretch](const TopNote& note, const TopNote& source) {
        return note.step == source.step && note.gap > 0 && source.gap > 0 &&
               std::abs(note.gap - (source.gap * stretch)) <=
                   (gap_tolerance * note.gap) + gap_slack;
    };
    std::size_t ahead = 0;
    while (same(line[first + ahead], notes_[source_first + ahead])) ++ahead;
    if (ahead < seed_steps) return {};
    std::size_t back = 0;
    while (back < std::min(first, source_first) &&
           same(line[first - back - 1], notes_[source_first - back - 1]))
        ++back;
    return {.first = first - back, .source_first = source_first - back, .notes = back + ahead + 1};
}

std::vector<Passage> PassageIndex::passages_in(std::span<const TopNote> line) const {
    std::vector<Passage> passages;
    const auto end_of = [](const Passage& passage) { return passage.first + passage.notes; };
    for_each_seed(line, [&](std::size_t first, std::uint32_t hash) {
        // Any passage that goes further than the last has a seed that does.
        if (!passages.empty() && first + seed_notes <= end_of(passages.back())) return;
        const auto hits = seeds_like(hash);
        const std::size_t tries = std::min(hits.size(), most_hits_followed);
        Passage longest;
        for (std::size_t i = 0; i < tries; ++i) {
            const Passage passage = follow(line, first, hits[i * hits.size() / tries].first);
            if (passage.notes > longest.notes) longest = passage;
        }
        if (longest.notes == 0) return;
        while (!passages.empty() && passages.back().first >= longest.first) passages.pop_back();
        passages.push_back(longest);
    });
    return passages;
}

} // namespace rostrum::copying
