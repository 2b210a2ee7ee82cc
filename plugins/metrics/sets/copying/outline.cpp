#include "outline.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include <rostrum/music/top_line.hpp>
#include <rostrum/random.hpp>

namespace rostrum::copying {
namespace {

constexpr auto time_of_point = [](const Point& point) -> std::int32_t { return point.time; };

/// A chord progression belongs to no one, and its top notes say little else.
bool is_block_chords(const Track& track) {
    const auto chords =
        std::ranges::count_if(track.onsets(), [](const Onset& onset) { return onset.count >= 3; });
    return 10 * static_cast<std::size_t>(chords) >= 9 * track.onsets().size();
}

/// Whether the notes of some chord are not struck together.
bool is_played(Points notes, std::int32_t chord_window) {
    const auto nearly_together = [&](const Point& a, const Point& b) {
        return a.time != b.time && b.time - a.time < chord_window;
    };
    return std::ranges::adjacent_find(notes, nearly_together) != notes.end();
}

/// Appends a point for each chord. `joins(index, time)` says whether a note belongs to the chord
/// that began at `time`.
template <class Joins>
void append_chords(Line::Kind kind, Points notes, std::vector<Point>& points, Joins joins) {
    for (std::size_t i = 0; i < notes.size();) {
        Point chord = notes[i];
        std::uint64_t drums = 1ULL << (chord.pitch % 64U);
        for (++i; i < notes.size() && joins(i, chord.time); ++i) {
            chord.pitch = std::max(chord.pitch, notes[i].pitch);
            drums |= 1ULL << (notes[i].pitch % 64U);
        }
        if (kind == Line::Kind::drums) chord.pitch = mix_seed(drums, 0) % 128;
        points.push_back(chord);
    }
}

/// Merges neighbouring runs, each in time order, until one is left. `ends` starts with 0.
void merge_runs(std::span<Point> points, std::span<const std::size_t> ends) {
    if (ends.size() <= 2) return;
    const std::size_t middle = ends.size() / 2;
    merge_runs(points, ends.first(middle + 1));
    merge_runs(points, ends.subspan(middle));
    std::ranges::inplace_merge(points.data() + ends.front(), points.data() + ends[middle],
                               points.data() + ends.back(), {}, time_of_point);
}

} // namespace

Points between(Points points, std::int32_t from, std::int32_t to) {
    return {std::ranges::lower_bound(points, from, {}, time_of_point),
            std::ranges::upper_bound(points, to, {}, time_of_point)};
}

Outline Outline::of_source(const Piece& piece) {
    return {piece, true, true};
}

Outline Outline::of_candidate(const Piece& piece) {
    const auto tracks = piece.tracks();
    const auto accompanies = [](const Track& track) {
        return track.is_drums != 0 || is_block_chords(track);
    };
    return {piece, std::ranges::all_of(tracks, accompanies),
            !tracks.empty() && tracks.back().is_drums != 0};
}

Outline::Outline(const Piece& piece, bool with_chords, bool with_drums)
    : shift_(std::max<int>(std::bit_width(static_cast<std::uint64_t>(piece.end())), 30) - 30),
      quarter_(std::ldexp(static_cast<float>(piece.ticks_per_quarter()), -shift_)),
      chord_window_(std::max(1, static_cast<std::int32_t>(std::ceil(quarter_ / 16)))) {
    const auto tracks = piece.all_tracks();
    const std::size_t pitched = tracks.size() - piece.drums().size();
    std::vector<Point> notes;
    notes.reserve(piece.all_notes().size());
    std::vector<std::size_t> ends{0};
    for (const Track& track : with_drums ? tracks : tracks.first(pitched)) {
        for (const Note& note : track.notes())
            notes.push_back(
                {time_of(note.start), note.pitch, static_cast<std::uint8_t>(note.track)});
        ends.push_back(notes.size());
    }
    note_count_ = ends[pitched];
    points_.reserve(4 * notes.size());
    points_.resize(note_count_);

    // Finding the melody takes time, and matters only for a track of block chords.
    const bool has_chords = std::ranges::any_of(tracks.first(pitched), is_block_chords);
    const Track* melody = has_chords ? melody_track(piece) : nullptr;
    for (std::uint32_t index = 0; index + 1 < ends.size(); ++index) {
        const Points own(notes.data() + ends[index], notes.data() + ends[index + 1]);
        if (index >= pitched) {
            add_line(Line::Kind::drums, index, own);
            continue;
        }
        const bool is_chords = has_chords && is_block_chords(tracks[index]);
        if (is_chords && with_chords) add_line(Line::Kind::chords, index, own);
        if (pitched > 1 && (!is_chords || &tracks[index] == melody))
            add_line(Line::Kind::tune, index, own);
    }

    // Generators often merge tracks.
    merge_runs(notes, std::span(ends).first(pitched + 1));
    const Points pooled = Points(notes).first(note_count_);
    std::ranges::copy(pooled, points_.begin());
    add_line(Line::Kind::tune, all_tracks, pooled);
    if (is_played(pooled, chord_window_)) add_played_line(pooled);
    // A single voice is its own line, and is kept once.
    if (lines_.size() == 1 && lines_[0].size == note_count_ && lines_[0].kind == Line::Kind::tune) {
        points_.resize(note_count_);
        lines_[0].first = 0;
    }
    points_.shrink_to_fit();
}

void Outline::add_line(Line::Kind kind, std::uint32_t track, Points notes) {
    if (notes.empty()) return;
    const auto first = static_cast<std::uint32_t>(points_.size());
    append_chords(kind, notes, points_, [&](std::size_t i, std::int32_t time) {
        return notes[i].time - time < chord_window_;
    });
    lines_.push_back({kind, track, first, static_cast<std::uint32_t>(points_.size()) - first});
}

// A performance changes tempo by stretching its ticks, which moves the notes of its chords across
// any fixed window. Here a note joins a chord if its gap is small beside the gaps around it.
void Outline::add_played_line(Points notes) {
    constexpr std::size_t reach = 4;
    constexpr double small_share = 0.21; // between the ratios that music uses
    std::vector<std::int32_t> gaps(notes.size() + 2 * reach);
    for (std::size_t i = 1; i < notes.size(); ++i)
        gaps[i + reach] = notes[i].time - notes[i - 1].time;
    const auto first = static_cast<std::uint32_t>(points_.size());
    append_chords(Line::Kind::tune, notes, points_, [&](std::size_t i, std::int32_t) {
        return gaps[i + reach] == 0 ||
               gaps[i + reach] <=
                   small_share * std::ranges::max(std::span(gaps).subspan(i, 2 * reach + 1));
    });
    lines_.push_back(
        {Line::Kind::tune, all_tracks, first, static_cast<std::uint32_t>(points_.size()) - first});
}

const Line& Outline::line_at(std::uint32_t offset) const {
    return *(std::ranges::upper_bound(lines_, offset, {}, &Line::first) - 1);
}

std::size_t Outline::bytes() const {
    return points_.size() * sizeof(Point) + lines_.capacity() * sizeof(Line);
}

} // namespace rostrum::copying
