#include "audit.hpp"

#include <algorithm>

namespace rostrum::copying {
namespace {

Place place_of(std::span<const TopNote> passage, const Bars& bars) {
    const Tick first = passage.front().start;
    const Tick last = passage.back().start;
    return {.ticks = {first, last}, .bars = {bars.index_at(first) + 1, bars.index_at(last) + 1}};
}

} // namespace

void Finding::search(const Piece& piece, const PassageIndex& index, std::size_t min_notes) {
    name_ = piece.name();
    const Bars bars(piece);
    for (const Line& line : lines_of(piece)) {
        for (const Passage& passage : index.passages_in(line.notes)) {
            const auto notes = std::span(line.notes).subspan(passage.first, passage.notes);
            if (!is_distinctive(notes)) continue;
            if (passage.notes >= min_notes) {
                copied_.push_back(
                    {line.track, notes.front().start, notes.back().start + chord_ticks(piece)});
            }
            if (longest_ && longest_->notes >= passage.notes) continue;
            const auto& source = index.source_of(passage);
            const auto source_notes = index.notes().subspan(passage.source_first, passage.notes);
            longest_ = std::make_unique<Match>(
                Match{.notes = passage.notes,
                      .semitones = notes.front().pitch - source_notes.front().pitch,
                      .place = place_of(notes, bars),
                      .source = source.name,
                      .source_index = source.index,
                      .source_place = place_of(source_notes, source.bars)});
        }
    }
    count_notes(piece);
}

void Finding::count_notes(const Piece& piece) {
    std::ranges::sort(
        copied_, {}, [](const Stretch& stretch) { return std::pair(stretch.track, stretch.from); });
    // Tells, for rising ticks, whether they lie in one of the stretches of a line.
    const auto coverage = [this](std::size_t track) {
        return [rest = std::ranges::equal_range(copied_, track, {}, &Stretch::track)](
                   Tick tick) mutable {
            while (!rest.empty() && rest.front().to <= tick) rest.advance(1);
            return !rest.empty() && rest.front().from <= tick;
        };
    };
    notes_ = copied_notes_ = 0;
    for (std::size_t track = 0; track < piece.tracks().size(); ++track) {
        auto in_own_line = coverage(track);
        auto in_top_line = coverage(all_tracks);
        for (const Note& note : piece.tracks()[track].notes()) {
            notes_ += note.start >= piece.primer_end() ? 1 : 0;
            copied_notes_ += in_own_line(note.start) || in_top_line(note.start) ? 1 : 0;
        }
    }
}

} // namespace rostrum::copying
