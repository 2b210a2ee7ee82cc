#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

namespace rostrum::corpus {

struct Skipped {
    std::string name;
    std::string reason;
};

/// What one pass met. Only `pieces` counts excerpts. The rest count pieces as the source holds
/// them, so that cutting the good ones up does not outweigh the bad ones.
struct Tally {
    /// A piece with fewer notes is too short to judge.
    static constexpr std::size_t fewest_notes = 8;

    /// The calls of the work.
    std::size_t pieces = 0;
    std::vector<Skipped> skipped;
    /// It says for each of `skipped` how many of `pieces` came before it.
    std::vector<std::size_t> skipped_at;
    /// How many of `skipped` are music of a kind that has no reader. These are not offered, since
    /// they are no fault of their author's.
    std::size_t unsupported = 0;

    /// The sum of the next six counts. A piece that a subset left out is not offered.
    std::size_t offered = 0;
    std::size_t valid = 0;
    std::size_t unreadable = 0;
    /// A stage could not use these, as when they are too short for an excerpt.
    std::size_t unusable = 0;
    /// These two go by the notes that the work left in the score, so they respect its selection.
    std::size_t empty = 0;
    std::size_t too_short = 0;
    /// These were used, though their reader found a fault.
    std::size_t malformed = 0;
    /// The malformed pieces, each under its first kind of fault.
    std::map<std::string, std::size_t> faults;

    /// Appends the tally of the pieces that come next.
    void append(Tally&& later) {
        std::ranges::move(later.skipped, std::back_inserter(skipped));
        for (const std::size_t before : later.skipped_at) skipped_at.push_back(pieces + before);
        pieces += later.pieces;
        unsupported += later.unsupported;
        offered += later.offered;
        valid += later.valid;
        unreadable += later.unreadable;
        unusable += later.unusable;
        empty += later.empty;
        too_short += later.too_short;
        malformed += later.malformed;
        for (const auto& [kind, count] : later.faults) faults[kind] += count;
    }
};

} // namespace rostrum::corpus
