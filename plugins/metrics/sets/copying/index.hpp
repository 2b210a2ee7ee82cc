#pragma once

#include <array>
#include <string>

#include <rostrum/host.hpp>
#include <rostrum/music/bars.hpp>

#include "seeds.hpp"

namespace rostrum::copying {

/// A training piece.
struct Source {
    Source(const Piece& piece, std::size_t index_in_set);

    Outline outline;
    std::string name;
    std::size_t index;
    Bars bars;
};

/// A seed of a training piece with the same steps as one that was looked up.
struct Hit {
    std::uint32_t source;
    std::uint32_t offset;
    /// How many of the notes after the seed agree too.
    std::uint8_t context;
    bool has_same_rhythm;
    /// Whether the seed passes over a note in its middle.
    bool has_gap;
};

/// The training pieces, and their seeds in order of key.
class Index {
public:
    /// A look-up costs the same in any training set, as it gives no more hits than this.
    static constexpr std::size_t most_hits = 16;

    static constexpr std::size_t most_seeds_at_once = 24;

    struct Hits {
        std::span<const Hit> all() const { return std::span(found).first(count); }

        std::array<Hit, most_hits> found;
        std::size_t count = 0;
        /// Whether more seeds are as much alike as those found.
        bool is_common = false;
    };

    void add(Source source);
    /// Whether the rest of the training set must go into another index.
    bool is_full() const;
    /// Call after the last `add` and before `find`.
    void build(const Host& host);

    const Source& source(std::uint32_t index) const { return sources_[index]; }
    /// Fills in the hits of each seed: for a common one, those that go on most like it. A large
    /// index lies outside the cache, so several seeds are sought in step and wait for it together.
    void find(std::span<const Seed> seeds, std::span<Hits> hits) const;

private:
    static constexpr unsigned shard_bits = 8;
    static constexpr unsigned source_bits = 20;

    struct [[gnu::packed]] Entry {
        /// The key without the bits that name the shard, then the source.
        std::uint64_t order;
        std::uint32_t offset;
    };

    /// The seeds whose keys start alike. They are few enough to be sorted within the cache.
    struct Shard {
        void sort();
        std::size_t bucket_of(std::uint64_t order) const { return order >> (64 - bucket_bits); }

        std::vector<Entry> entries;
        /// Where each value of the leading bits starts.
        std::vector<std::uint32_t> buckets;
        unsigned bucket_bits = 1;
    };

    static void take_hits(std::span<const Entry> near, std::uint64_t order, Hits& hits);
    static std::size_t shard_of(std::uint64_t key) { return key >> (64 - source_bits); }
    static std::uint64_t order_of(std::uint64_t key) { return key << source_bits; }
    static_assert(Seed::hash_bits + Seed::context_bits + Seed::rhythm_bits ==
                  shard_bits + 64 - source_bits);

    std::vector<Source> sources_;
    std::vector<Shard> shards_{std::size_t{1} << shard_bits};
    std::size_t bytes_ = 0;
};

} // namespace rostrum::copying
