#pragma once

#include "kit/tokens/usage.hpp"
#include "musegan/config.hpp"

#include <rostrum/score.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

namespace rostrum::generators::musegan {

/// The part of a note that lies in one bar, in steps. Rolls are painted from these for each batch,
/// as they are far smaller.
struct BarNote {
    std::uint8_t track = 0;
    std::uint8_t pitch = 0;
    std::uint8_t start = 0;
    std::uint8_t end = 0;
    bool is_drums = false;
};
using BarNotes = std::vector<BarNote>;

/// Bars of four beats, one after another. 2/4 and 2/2 count too.
struct Passage {
    Tick start = 0;
    std::vector<BarNotes> bars;
};

/// The piece quantised to the grid's steps. Playing that strays from the grid is snapped to
/// sixteenths.
Score on_roll_grid(const Piece& piece, const Grid& grid, Usage& usage);

using PartOf = std::function<std::optional<int>(const Track&)>;

/// The passages of a piece that is quantised to the grid. A drum note lasts one step, and a note
/// that its own pitch follows at once loses its last step, so that the two stay apart.
std::vector<Passage> read_passages(const Piece& quantised, const Grid& grid, const PartOf& part_of);

/// Every four bars in a row, at a hop of one bar, in which enough tracks play. All their notes lie
/// in one array.
class Phrases {
public:
    using Bars = std::array<std::span<const BarNote>, phrase_bars>;

    void add(const Passage& passage, int fewest_tracks);
    void add(const Phrases& more);

    [[nodiscard]] std::size_t size() const { return first_bars_.size(); }
    [[nodiscard]] Bars operator[](std::size_t index) const;

private:
    std::vector<BarNote> notes_;
    std::vector<std::size_t> edges_{0}; ///< Where in the notes each bar starts, and the last ends
    std::vector<std::size_t> first_bars_;
};

} // namespace rostrum::generators::musegan
