#include "index.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include <rostrum/random.hpp>

namespace rostrum::copying {

namespace {

/// Marks the offset of a seed that passes over a note.
constexpr std::uint32_t gap_flag = 1U << 31U;

/// A copy that drops every eighth note has no whole seed left. So some seeds, about equally many in
/// any piece, are also listed without the note in their middle.
template <class Take> void for_each_gapped_seed(const Outline& outline, Take take) {
    constexpr std::uint32_t seeds_in_longest_line = 64;
    constexpr std::size_t half = seed_notes / 2;
    std::uint32_t longest = 0;
    for (const Line& line : outline.lines()) longest = std::max(longest, line.size);
    for (const Line& line : outline.lines()) {
        if (line.kind != Line::Kind::tune) continue;
        const Points points = outline.points(line);
        for (std::uint32_t first = 0; first + seed_notes < points.size(); ++first) {
            // A choice by time is the same in lines that double each other.
            const auto lot = static_cast<std::uint32_t>(mix_seed(0, points[first].time));
            if ((std::uint64_t{lot} * longest) >> 32U >= seeds_in_longest_line) continue;
            std::array<Point, seed_notes + context_notes> kept;
            const std::size_t count = std::min(kept.size(), points.size() - first - 1);
            for (std::size_t i = 0; i < count; ++i)
                kept[i] = points[first + i + (i < half ? 0 : 1)];
            for_each_seed(Points(kept).first(count), line.kind, 0, [&](Seed seed) {
                if (seed.offset == 0) take(Seed{seed.key, (line.first + first) | gap_flag});
            });
        }
    }
}

/// The seeds of all lines. One that the piece repeats, with its context, is seldom listed again.
std::vector<Seed> distinct_seeds(const Outline& outline) {
    std::size_t points = 0;
    for (const Line& line : outline.lines()) points += line.size;
    std::vector<Seed> seeds;
    seeds.reserve(2 * points);
    // Each slot holds the number of the last seed that fell into it, counted from 1.
    const int slot_bits = std::bit_width(4 * points + 1);
    std::vector<std::uint32_t> slots(std::size_t{1} << slot_bits);
    const auto take = [&](Seed seed) {
        std::uint32_t& slot = slots[(seed.key * 0x9e3779b97f4a7c15ULL) >> (64 - slot_bits)];
        if (slot > 0 && seeds[slot - 1].key == seed.key) return;
        seeds.push_back(seed);
        slot = static_cast<std::uint32_t>(seeds.size());
    };
    for (const Line& line : outline.lines())
        for_each_seed(outline.points(line), line.kind, line.first, take);
    for_each_gapped_seed(outline, take);
    return seeds;
}

} // namespace

Source::Source(const Piece& piece, std::size_t index_in_set)
    : outline(Outline::of_source(piece)), name(piece.name()), index(index_in_set), bars(piece) {}

void Index::add(Source source) {
    const std::vector<Seed> seeds = distinct_seeds(source.outline);
    for (const Seed& seed : seeds) {
        std::vector<Entry>& entries = shards_[shard_of(seed.key)].entries;
        // Room that is never written takes no memory, but each outgrown copy does.
        if (entries.size() == entries.capacity())
            entries.reserve(std::max<std::size_t>(8 * entries.size(), 640));
        entries.push_back({order_of(seed.key) | sources_.size(), seed.offset});
    }
    bytes_ += sizeof(Source) + source.name.size() + source.outline.bytes() +
              seeds.size() * (sizeof(Entry) + 2);
    sources_.push_back(std::move(source));
}

bool Index::is_full() const {
    constexpr std::size_t most_bytes = 1'000'000'000;
    return bytes_ >= most_bytes || sources_.size() == std::size_t{1} << source_bits;
}

void Index::build(const Host& host) {
    host.parallel_for(shards_.size(), [&](std::size_t shard) { shards_[shard].sort(); });
}

void Index::Shard::sort() {
    bucket_bits =
        std::min<unsigned>(std::bit_width((entries.size() / 4) | 1U), Seed::hash_bits - shard_bits);
    buckets.assign((std::size_t{1} << bucket_bits) + 2, 0);
    for (const Entry& entry : entries) ++buckets[bucket_of(entry.order) + 2];
    std::partial_sum(buckets.begin(), buckets.end(), buckets.begin());
    const std::vector<Entry> unsorted = entries;
    for (const Entry& entry : unsorted) entries[buckets[bucket_of(entry.order) + 1]++] = entry;
    for (std::size_t bucket = 0; bucket + 2 < buckets.size(); ++bucket) {
        std::sort(entries.begin() + buckets[bucket], entries.begin() + buckets[bucket + 1],
                  [](const Entry& a, const Entry& b) {
                      return a.order != b.order ? a.order < b.order : a.offset < b.offset;
                  });
    }
}

void Index::find(std::span<const Seed> seeds, std::span<Hits> hits) const {
    constexpr std::size_t narrow = 4;
    std::array<std::span<const Entry>, most_seeds_at_once> buckets;
    for (std::size_t i = 0; i < seeds.size(); ++i) {
        const Shard& shard = shards_[shard_of(seeds[i].key)];
        const std::uint32_t* ends = &shard.buckets[shard.bucket_of(order_of(seeds[i].key))];
        buckets[i] = std::span(shard.entries).subspan(ends[0], ends[1] - ends[0]);
        __builtin_prefetch(buckets[i].data() + buckets[i].size() / 2);
    }
    auto places = buckets;
    for (bool goes_on = true; std::exchange(goes_on, false);) {
        for (std::size_t i = 0; i < seeds.size(); ++i) {
            std::span<const Entry>& place = places[i];
            if (place.size() <= narrow || buckets[i].size() <= most_hits) continue;
            const std::size_t half = place.size() / 2;
            const bool is_later = place[half].order < order_of(seeds[i].key);
            place = place.subspan(is_later ? half : 0, place.size() - half);
            __builtin_prefetch(place.data() + place.size() / 2);
            goes_on = true;
        }
    }
    for (std::size_t i = 0; i < seeds.size(); ++i) {
        constexpr auto reach = static_cast<std::ptrdiff_t>(most_hits) + 1;
        std::span<const Entry>& near = places[i];
        near = {near.begin() - std::min(reach, near.begin() - buckets[i].begin()),
                near.end() + std::min(reach, buckets[i].end() - near.end())};
        for (std::size_t at = 0; at < near.size(); at += narrow) __builtin_prefetch(&near[at]);
    }
    for (std::size_t i = 0; i < seeds.size(); ++i)
        take_hits(places[i], order_of(seeds[i].key), hits[i]);
}

void Index::take_hits(std::span<const Entry> near, std::uint64_t order, Hits& hits) {
    const auto alike_above = [order](std::span<const Entry> entries, unsigned bits) {
        return std::span(
            std::ranges::equal_range(entries, order >> bits, {},
                                     [bits](const Entry& entry) { return entry.order >> bits; }));
    };
    constexpr unsigned below_context = source_bits + Seed::rhythm_bits;
    unsigned bits = below_context + Seed::context_bits;
    auto alike = alike_above(near, bits);
    while (alike.size() > most_hits && bits > source_bits) {
        bits -= bits > below_context ? Seed::step_bits : Seed::rhythm_bits;
        const auto closer = alike_above(alike, bits);
        if (closer.empty()) break;
        alike = closer;
    }
    hits.count = std::min(alike.size(), most_hits);
    hits.is_common = alike.size() > most_hits;
    for (std::size_t i = 0; i < hits.count; ++i) {
        const Entry& entry = alike[i];
        const std::uint64_t difference = (entry.order ^ order) >> source_bits;
        const unsigned unlike_bits = std::bit_width(difference >> Seed::rhythm_bits);
        hits.found[i] = {.source = static_cast<std::uint32_t>(entry.order % (1U << source_bits)),
                         .offset = entry.offset & ~gap_flag,
                         .context = static_cast<std::uint8_t>((Seed::context_bits - unlike_bits) /
                                                              Seed::step_bits),
                         .has_same_rhythm = difference % (1U << Seed::rhythm_bits) == 0,
                         .has_gap = (entry.offset & gap_flag) != 0};
    }
}

} // namespace rostrum::copying
