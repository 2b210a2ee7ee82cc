#include "musegan/bars.hpp"

#include "kit/tokens/melody_reader.hpp"

#include <rostrum/music/grid.hpp>

#include <algorithm>
#include <bit>

namespace rostrum::generators::musegan {
namespace {

/// A longer note is a lost note-off, or a drone that teaches nothing more.
constexpr int longest_note_bars = 16;

struct PartNote {
    int part = 0;
    int pitch = 0;
    Tick start = 0;
    Tick end = 0;
    bool is_drums = false;

    auto operator<=>(const PartNote&) const = default;
};

/// Returns the notes in steps, with no two notes of a part and pitch overlapping.
std::vector<PartNote> part_notes(const Piece& piece, const Grid& grid, const PartOf& part_of) {
    std::vector<PartNote> all;
    for (const Track& track : piece.all_tracks()) {
        const auto part = part_of(track);
        if (!part) continue;
        const bool is_drums = track.is_drums != 0;
        const Tick longest = is_drums ? 1 : longest_note_bars * grid.steps_per_bar;
        for (const Note& note : track.notes()) {
            const Tick start = note.start / quantized_step;
            all.push_back({*part, note.pitch, start,
                           std::min(note.end / quantized_step, start + longest), is_drums});
        }
    }
    std::ranges::sort(all);
    std::vector<PartNote> notes;
    for (PartNote note : all) {
        if (!notes.empty() && notes.back().part == note.part && notes.back().pitch == note.pitch) {
            PartNote& before = notes.back();
            note.end = std::max(note.end, before.end);
            before.end = std::min(before.end, std::max(before.start + 1, note.start - 1));
            if (before.start == note.start) notes.pop_back();
        }
        notes.push_back(note);
    }
    return notes;
}

/// Finds the passages of a piece, and leaves their bars empty.
std::vector<Passage> lay_out(const Piece& piece) {
    const Bars bars(piece);
    const Tick length = 4 * piece.ticks_per_quarter();
    std::vector<Passage> passages;
    Tick covered = -1;
    for (std::int64_t index = 0; index < bars.count(); ++index) {
        const Tick start = bars.start(index);
        const Tick own = bars.end(index) - start;
        const bool is_whole =
            own == length || (2 * own == length && bars.end(index + 1) == start + length);
        if (start < covered || !is_whole) continue;
        if (start != covered) passages.push_back({start, {}});
        passages.back().bars.emplace_back();
        covered = start + length;
    }
    return passages;
}

} // namespace

Score on_roll_grid(const Piece& piece, const Grid& grid, Usage& usage) {
    if (lies_on_grid(piece)) return on_grid(piece, grid.steps_per_quarter(), usage);
    Score score = on_grid(piece, 4, usage);
    quantize(score, grid.steps_per_quarter());
    return score;
}

std::vector<Passage> read_passages(const Piece& quantised, const Grid& grid,
                                   const PartOf& part_of) {
    std::vector<Passage> passages = lay_out(quantised);
    for (const PartNote& note : part_notes(quantised, grid, part_of)) {
        const auto next =
            std::ranges::upper_bound(passages, note.start * quantized_step, {}, &Passage::start);
        if (next == passages.begin()) continue;
        Passage& passage = *(next - 1);
        const Tick start = note.start - passage.start / quantized_step;
        const Tick end = start + note.end - note.start;
        for (Tick bar = start / grid.steps_per_bar;
             bar * grid.steps_per_bar < end && bar < std::ssize(passage.bars); ++bar) {
            const auto within = [&](Tick step) {
                return static_cast<std::uint8_t>(
                    std::clamp<Tick>(step - bar * grid.steps_per_bar, 0, grid.steps_per_bar));
            };
            passage.bars[bar].push_back({static_cast<std::uint8_t>(note.part),
                                         static_cast<std::uint8_t>(note.pitch), within(start),
                                         within(end), note.is_drums});
        }
    }
    return passages;
}

void Phrases::add(const Passage& passage, int fewest_tracks) {
    const std::size_t before = size();
    for (std::size_t first = 0; first + phrase_bars <= passage.bars.size(); ++first) {
        unsigned playing = 0;
        for (const BarNotes& bar : std::span(passage.bars).subspan(first, phrase_bars)) {
            for (const BarNote& note : bar) playing |= 1U << note.track;
        }
        if (std::popcount(playing) >= fewest_tracks)
            first_bars_.push_back(edges_.size() - 1 + first);
    }
    if (size() == before) return;
    for (const BarNotes& bar : passage.bars) {
        notes_.insert(notes_.end(), bar.begin(), bar.end());
        edges_.push_back(notes_.size());
    }
}

void Phrases::add(const Phrases& more) {
    for (const std::size_t bar : more.first_bars_) first_bars_.push_back(edges_.size() - 1 + bar);
    for (const std::size_t edge : std::span(more.edges_).subspan(1))
        edges_.push_back(notes_.size() + edge);
    notes_.insert(notes_.end(), more.notes_.begin(), more.notes_.end());
}

Phrases::Bars Phrases::operator[](std::size_t index) const {
    Bars bars;
    for (std::size_t bar = first_bars_[index]; auto& notes : bars) {
        notes = std::span(notes_).subspan(edges_[bar], edges_[bar + 1] - edges_[bar]);
        ++bar;
    }
    return bars;
}

} // namespace rostrum::generators::musegan
