#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "passages.hpp"

namespace rostrum::copying {

/// Where a passage lies in a piece.
struct Place {
    /// The starts of its first and last top notes.
    std::array<Tick, 2> ticks;
    /// Counted from 1.
    std::array<std::int64_t, 2> bars;
};

struct Match {
    std::size_t notes;
    int semitones;
    Place place;
    std::string source;
    std::size_t source_index;
    Place source_place;
};

/// What is known of one piece, after any number of parts of the training set.
class Finding {
public:
    /// Looks for the piece's passages in one more part. Those of `min_notes` count as copied.
    /// Those of their notes that only repeat `given` material are not counted at all.
    void search(const Piece& piece, const std::optional<Outline>& given, const Index& index,
                std::size_t min_notes);

    const std::string& name() const { return name_; }
    std::size_t notes() const { return notes_; }
    std::size_t copied_notes() const { return copied_notes_; }
    /// Null if the piece shares no passage.
    const Match* longest() const { return longest_.get(); }

private:
    struct Stretch {
        std::uint32_t track;
        std::int32_t from;
        std::int32_t to;
    };

    void keep_if_longest(const Passage& passage, const Piece& piece, const Outline& outline);
    static std::vector<Stretch> repeats_of(const Outline& given, const Outline& outline);
    void count_notes(const Piece& piece, const Outline& outline, std::span<Stretch> repeats);

    std::string name_;
    std::size_t notes_ = 0;
    std::size_t copied_notes_ = 0;
    std::vector<Stretch> copied_;
    std::unique_ptr<Match> longest_;
};

} // namespace rostrum::copying
