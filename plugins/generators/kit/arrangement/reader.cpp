#include "kit/arrangement/reader.hpp"

#include "kit/arrangement/backdrop.hpp"

#include <rostrum/music/edit.hpp>
#include <rostrum/music/key.hpp>
#include <rostrum/music/top_line.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace rostrum::generators::arrangement {
namespace {

struct PlacedNote {
    int bar = 0;
    double place = 0;
    double length = 0;
    int pitch = 0;
    int velocity = 0;
};

/// Snaps one beat's notes to sixteenths, unless triplets or 32nds fit them clearly better.
void snap_beat(std::span<PlacedNote> notes) {
    constexpr std::array<std::pair<int, double>, 4> grids{{{6, 0}, {8, 0.3}, {4, 0.6}, {3, 0.7}}};
    const auto [step, price] = std::ranges::min(grids, {}, [&](const auto& grid) {
        double cost = 0;
        for (const PlacedNote& note : notes)
            cost += grid.second + std::abs(std::remainder(note.place, grid.first));
        return cost;
    });
    for (PlacedNote& note : notes) note.place = step * std::round(note.place / step);
}

/// A track's notes on the grid, in order, with no pitch twice on one place.
std::vector<PlacedNote> place_notes(const Piece& piece, const Track& track,
                                    const Timeline& timeline, const Song& song) {
    std::vector<PlacedNote> notes;
    for (const Note& note : track.notes()) {
        const double step = timeline.step_at(piece.quarters(note.start));
        const int bar = song.bar_at(static_cast<int>(std::lround(step)));
        notes.push_back({bar, std::max(step - song.barlines[bar], 0.0),
                         piece.quarters(length(note)) * quarter, note.pitch, note.velocity});
    }
    const auto beat = [](const PlacedNote& note) {
        return std::pair(note.bar, static_cast<int>((note.place + 1) / quarter));
    };
    for (auto first = notes.begin(); first != notes.end();) {
        const auto last = std::find_if(
            first, notes.end(), [&](const PlacedNote& note) { return beat(note) != beat(*first); });
        snap_beat({first, last});
        first = last;
    }
    for (PlacedNote& note : notes) {
        if (note.place < song.bar_length(note.bar)) continue;
        const bool is_last = note.bar + 1 == song.bars();
        note.place = is_last ? song.bar_length(note.bar) - slot : 0;
        note.bar += is_last ? 0 : 1;
    }
    const auto order = [](const PlacedNote& note) {
        return std::tuple(note.bar, note.place, note.pitch);
    };
    std::ranges::stable_sort(notes, {}, order);
    notes.erase(std::ranges::unique(notes, {}, order).begin(), notes.end());
    return notes;
}

/// Each onset takes its loudest note's velocity. A change that nobody hears is not worth a token.
std::vector<Cell> fill_cells(std::span<const PlacedNote> notes, int bars, bool is_drums) {
    constexpr int least_change = 6;
    std::vector<Cell> cells(static_cast<std::size_t>(bars));
    int loudness = -1;
    for (auto first = notes.begin(); first != notes.end();) {
        const auto last = std::find_if(first, notes.end(), [&](const PlacedNote& note) {
            return note.bar != first->bar || note.place != first->place;
        });
        const std::span onset(first, last);
        const int velocity = std::ranges::max(onset, {}, &PlacedNote::velocity).velocity;
        if (loudness < 0 || std::abs(velocity - velocity_of(loudness)) > least_change)
            loudness = std::min(velocity, 127) * loudnesses / 128;
        Cell& cell = cells[first->bar];
        cell.rests = false;
        double shared_length = -quarter;
        for (const PlacedNote& note :
             onset.first(std::min<std::size_t>(onset.size(), largest_chord))) {
            // The fingers of one chord do not lift together.
            if (std::abs(note.length - shared_length) > 1.5 + (note.length / 8))
                shared_length = note.length;
            cell.hits.push_back(
                {static_cast<std::uint8_t>(note.place), static_cast<std::uint8_t>(note.pitch),
                 static_cast<std::uint8_t>(is_drums ? 0 : length_class(shared_length)),
                 static_cast<std::uint8_t>(loudness)});
        }
        first = last;
    }
    return cells;
}

/// Finds what each bar follows. An exact repeat takes its source's lengths and loudness too.
void find_sources(std::vector<Cell>& cells) {
    std::vector<StepNote> onsets;
    for (int bar = 0; bar < std::ssize(cells); ++bar) {
        for (const Hit hit : cells[bar].hits)
            onsets.push_back({.start = (bar * longest_bar) + hit.place, .pitch = hit.pitch});
    }
    const Form form = find_form(onsets, longest_bar, static_cast<int>(cells.size()));
    const auto last_alike = [](Hit one, Hit other) {
        const auto [shorter, longer] =
            std::minmax(note_lengths[one.length], note_lengths[other.length]);
        return longer <= (3 * shorter / 2) + (quarter / 4);
    };
    for (std::size_t bar = 0; bar < cells.size(); ++bar) {
        Cell& cell = cells[bar];
        if (cell.rests) continue;
        cell.form = form[bar];
        if (cell.form.likeness != Likeness::exact) continue;
        const std::vector<Hit>& source = cells[bar - cell.form.back].hits;
        if (std::ranges::equal(cell.hits, source, last_alike)) {
            cell.hits = source;
        } else {
            cell.form.likeness = Likeness::close;
        }
    }
}

Role measure_role(const Track& track, std::span<const Cell> cells) {
    double onsets = 0;
    double played = 0;
    double pitches = 0;
    double squares = 0;
    double loudness = 0;
    std::vector<int> all_lengths;
    for (const Cell& cell : cells) {
        played += cell.rests ? 0 : 1;
        int place = -1;
        for (const Hit hit : cell.hits) {
            onsets += std::exchange(place, hit.place) != hit.place ? 1 : 0;
            pitches += hit.pitch;
            squares += hit.pitch * hit.pitch;
            loudness += hit.loudness;
            all_lengths.push_back(hit.length);
        }
    }
    const auto notes = static_cast<double>(all_lengths.size());
    const auto median = all_lengths.begin() + (std::ssize(all_lengths) / 2);
    std::ranges::nth_element(all_lengths, median);
    const auto whole = [](double value, int most) {
        return std::clamp(static_cast<int>(std::lround(value)), 0, most);
    };
    const double height = pitches / notes;
    return {.name = std::string(track.name()),
            .program = track.program % 128,
            .is_drums = track.is_drums != 0,
            .height = whole(height, 127),
            .spread = whole(std::sqrt(std::max((squares / notes) - (height * height), 0.0)), 15),
            .thickness = whole(3 * ((notes / onsets) - 1), 9),
            .pace = whole(2 * std::log2(onsets / played), 10),
            .length = *median,
            .loudness = whole(loudness / notes, loudnesses - 1),
            .activity = whole(8 * played / static_cast<double>(cells.size()), 8)};
}

/// A chord for each bar, or for each half of it, in a song that has been moved to C.
void find_harmony(Song& song) {
    Backdrop all(song);
    all.add(song, writing_order(song));
    std::vector<Cell>& cells = song.parts[harmony].cells;
    for (int bar = 0; bar < song.bars(); ++bar) {
        const int start = song.barlines[bar];
        const int change = chord_change(song.bar_length(bar));
        int last = -1;
        for (int place = 0; place < song.bar_length(bar); place += change) {
            const int chord = all.chord_in(start + place, start + place + change, song.is_minor);
            if (chord >= 0 && std::exchange(last, chord) != chord)
                cells[bar].hits.push_back({static_cast<std::uint8_t>(place),
                                           static_cast<std::uint8_t>(first_chord + chord)});
        }
        cells[bar].rests = cells[bar].hits.empty();
    }
    find_sources(cells);
}

} // namespace

std::pair<int, bool> key_of_parts(const Song& song, std::span<const std::size_t> parts) {
    std::array<Note, 12> totals{};
    for (std::size_t pitch = 0; pitch < totals.size(); ++pitch) totals[pitch].pitch = pitch;
    for (const std::size_t index : parts) {
        if (!song.parts[index].role.is_pitched()) continue;
        for (const Cell& cell : song.parts[index].cells) {
            for (const Hit hit : cell.hits)
                totals[hit.pitch % 12].end += std::min(note_lengths[hit.length], 2 * quarter);
        }
    }
    const Key key = find_key(totals).value_or(Key{});
    return {shift_between(key.relative_major(), 0), key.is_minor};
}

std::optional<Reading> read_song(const Piece& piece, Usage& usage, Tick first, Tick last) {
    if (piece.all_tracks().size() > most_parts) {
        usage.skip(fmt::format("with over {} tracks", most_parts));
        return std::nullopt;
    }
    Score score(piece);
    apply_sustain(score);
    const Piece sustained = score.view();
    std::optional<Timeline> timeline = find_timeline(sustained, first, last);
    if (!timeline) {
        usage.skip(fmt::format("over {} bars long", most_bars));
        return std::nullopt;
    }
    if (!timeline->is_written) usage.remark("with false barlines (found from the accents)");
    if (!keeps_a_pulse(piece)) usage.remark("off the grid (snapped to it)");

    const Tick start = std::ranges::min(piece.all_notes(), {}, &Note::start).start;
    Song song{.style = {.quarters_per_minute = mean_tempo(piece, start, piece.end()),
                        .numerator = timeline->metre.numerator,
                        .denominator = timeline->metre.denominator},
              .barlines = timeline->barlines};
    song.parts.push_back({harmony_role(), std::vector<Cell>(song.barlines.size() - 1)});
    const Track* melody = melody_track(piece);
    for (std::uint32_t index = 0; index < piece.all_tracks().size(); ++index) {
        const Track& track = sustained.all_tracks()[index];
        std::vector<Cell> cells = fill_cells(place_notes(sustained, track, *timeline, song),
                                             song.bars(), track.is_drums != 0);
        find_sources(cells);
        Role role = measure_role(track, cells);
        role.is_melody = &piece.all_tracks()[index] == melody;
        song.parts.push_back({std::move(role), std::move(cells), index});
    }
    const auto [shift, is_minor] = key_of_parts(song, writing_order(song));
    song.transpose(shift);
    song.is_minor = is_minor;
    find_harmony(song);
    return Reading{std::move(song), std::move(*timeline)};
}

} // namespace rostrum::generators::arrangement
