#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <rostrum/music/bars.hpp>

#include "lines.hpp"

namespace rostrum::copying {

/// The shortest passage that can be found.
inline constexpr std::size_t seed_notes = 8;

/// Top notes of a line that have the same steps and rhythm as some of the index's.
struct Passage {
    std::size_t first = 0;
    std::size_t source_first = 0;
    std::size_t notes = 0;
};

/// Finds passages by hashing every few notes of the training pieces, looking up every few notes
/// of a line, and following each hit both ways for as long as it holds.
class PassageIndex {
public:
    struct Source {
        std::string name;
        std::size_t index;
        Bars bars;
        std::size_t first_note;
    };

    void add(const Piece& piece, std::size_t index);
    /// Call after the last `add` and before `passages_in`.
    void build();

    std::span<const TopNote> notes() const { return notes_; }
    const Source& source_of(const Passage& passage) const;
    /// In order; none lies inside another.
    std::vector<Passage> passages_in(std::span<const TopNote> line) const;

private:
    struct Seed {
        std::uint32_t hash;
        std::uint32_t first;
    };

    std::span<const Seed> seeds_like(std::uint32_t hash) const;
    Passage follow(std::span<const TopNote> line, std::size_t first,
                   std::size_t source_first) const;

    std::vector<Source> sources_;
    std::vector<TopNote> notes_;
    /// Sorted by hash; `buckets_` says where each value of the leading bits starts.
    std::vector<Seed> seeds_;
    std::vector<std::uint32_t> buckets_;
    unsigned bucket_shift_ = 0;
};

} // namespace rostrum::copying
