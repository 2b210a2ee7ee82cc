#include "finding.hpp"

#include <algorithm>

#include "disguise.hpp"

namespace rostrum::copying {
namespace {

Place place_of(Points passage, const Outline& outline, const Bars& bars) {
    const Tick first = outline.tick_of(passage.front().time);
    const Tick last = outline.tick_of(passage.back().time);
    return {.ticks = {first, last}, .bars = {bars.index_at(first) + 1, bars.index_at(last) + 1}};
}

} // namespace

void Finding::search(const Piece& piece, const std::optional<Outline>& given, const Index& index,
                     std::size_t min_notes) {
    name_ = piece.name();
    const Outline outline = Outline::of_candidate(piece);
    Shared shared = find_shared(outline, index, min_notes);
    for (const Passage& passage : shared.passages) {
        keep_if_longest(passage, piece, outline);
        if (passage.notes.size() < min_notes) continue;
        copied_.push_back({passage.line->track, passage.notes.front().time,
                           passage.notes.back().time + outline.chord_window()});
    }
    std::vector<Stretch> repeats = given ? repeats_of(*given, outline) : std::vector<Stretch>();
    count_notes(piece, outline, repeats);
    // A piece that is plainly a copy has nothing left to hide.
    if (100 * copied_notes_ >= 95 * notes_) return;

    const auto disguised =
        find_disguised(piece, outline, index, std::move(shared.anchors), min_notes);
    for (const auto& [passage, notes] : disguised) {
        // Chance lengthens an exact passage by a few notes, and the exact one says more.
        if (!longest_ || passage.notes.size() >= longest_->notes + seed_notes)
            keep_if_longest(passage, piece, outline);
        copied_.push_back({all_tracks, notes.front().time, notes.back().time + 1});
    }
    if (!disguised.empty()) count_notes(piece, outline, repeats);
}

void Finding::keep_if_longest(const Passage& passage, const Piece& piece, const Outline& outline) {
    if (longest_ && longest_->notes >= passage.notes.size()) return;
    const Source& source = *passage.source;
    longest_ = std::make_unique<Match>(
        Match{.notes = passage.notes.size(),
              .semitones = passage.semitones,
              .place = place_of(passage.notes, outline, Bars(piece)),
              .source = source.name,
              .source_index = source.index,
              .source_place = place_of(passage.source_notes, source.outline, source.bars)});
}

std::vector<Finding::Stretch> Finding::repeats_of(const Outline& given, const Outline& outline) {
    const auto steps_of = [](Seed seed) {
        return seed.key >> (Seed::context_bits + Seed::rhythm_bits);
    };
    std::vector<std::uint64_t> known;
    for (const Line& line : given.lines())
        for_each_seed(given.points(line), line.kind, 0,
                      [&](Seed seed) { known.push_back(steps_of(seed)); });
    std::ranges::sort(known);
    std::vector<Stretch> repeats;
    for (const Line& line : outline.lines()) {
        const Points points = outline.points(line);
        for_each_seed(points, line.kind, 0, [&](Seed seed) {
            if (!std::ranges::binary_search(known, steps_of(seed))) return;
            repeats.push_back({line.track, points[seed.offset].time,
                               points[seed.offset + seed_notes - 1].time + outline.chord_window()});
        });
    }
    return repeats;
}

void Finding::count_notes(const Piece& piece, const Outline& outline, std::span<Stretch> repeats) {
    notes_ = piece.notes().size();
    copied_notes_ = 0;
    if (copied_.empty()) return;
    const auto order = [](const Stretch& stretch) {
        return std::pair(stretch.track, stretch.from);
    };
    std::ranges::sort(copied_, {}, order);
    std::ranges::sort(repeats, {}, order);
    // Tells, for rising times, whether they lie in one of the stretches of a line.
    const auto coverage = [](std::span<const Stretch> stretches, std::uint32_t track) {
        return [rest = std::ranges::equal_range(stretches, track, {}, &Stretch::track)](
                   std::int32_t time) mutable {
            while (!rest.empty() && rest.front().to <= time) rest.advance(1);
            return !rest.empty() && rest.front().from <= time;
        };
    };
    for (std::uint32_t index = 0; index < piece.tracks().size(); ++index) {
        const Track& track = piece.tracks()[index];
        const auto in_either_line = [&](std::span<const Stretch> stretches) {
            return [own = coverage(stretches, index),
                    top = coverage(stretches, track.is_drums != 0 ? index : all_tracks)](
                       std::int32_t time) mutable { return own(time) || top(time); };
        };
        auto is_copied = in_either_line(copied_);
        auto is_repeat = in_either_line(repeats);
        for (const Note& note : track.notes()) {
            const std::int32_t time = outline.time_of(note.start);
            if (!is_copied(time)) continue;
            if (is_repeat(time)) {
                --notes_;
            } else {
                ++copied_notes_;
            }
        }
    }
}

} // namespace rostrum::copying
