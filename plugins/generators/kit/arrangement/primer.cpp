#include "kit/arrangement/primer.hpp"

#include "kit/tokens/primer_marks.hpp"

#include <rostrum/music/bars.hpp>
#include <rostrum/music/edit.hpp>

#include <fmt/format.h>

#include <charconv>

namespace rostrum::generators::arrangement {
namespace {

/// A copy of the piece whose ticks are fine enough for the new notes.
Score copy_of(const Piece& piece) {
    Score score(piece);
    mark_primer(score, PrimerUse::continued);
    if (score.ticks_per_quarter < 4 * quarter && score.ticks_per_quarter % quarter != 0) {
        for (Note& note : score.notes) note.end *= quarter;
        move_events(score, [](Tick tick) { return tick * quarter; });
        score.ticks_per_quarter *= quarter;
    }
    return score;
}

/// The bars in which a track of the whole piece plays within the gaps, with no notes yet.
std::vector<Cell> plan_of(const Primer& primer, const Piece& whole, const Track& track) {
    const Song& song = primer.reading.song;
    std::vector<Cell> cells(song.barlines.size() - 1, {.is_planned = true});
    for (const Note& note : track.notes()) {
        const Tick start =
            note.start * (primer.score.ticks_per_quarter / whole.ticks_per_quarter());
        const Gap& gap = *std::ranges::upper_bound(primer.gaps, start, {}, &Gap::to);
        const int step = std::min(step_of(primer, start), step_of(primer, gap.to) - 1);
        cells[song.bar_at(step)].rests = false;
    }
    return cells;
}

/// A track that plays only in the gaps was not read. It gets back its role and its bars.
void restore_tracks(Primer& primer, const Piece& whole) {
    Song& song = primer.reading.song;
    if (song.parts.size() == harmony + 1 + whole.all_tracks().size()) return;
    Usage counted_already;
    const std::optional<Reading> reading = read_song(whole, counted_already);
    std::size_t last_read = harmony;
    for (std::uint32_t track = 0; track < whole.all_tracks().size(); ++track) {
        if (std::ranges::count(primer.score.notes, track, &Note::track) > 0) {
            song.parts[++last_read].track = track;
        } else if (reading) {
            Role role = reading->song.parts[harmony + 1 + track].role;
            const int shift = role.is_pitched() ? song.style.shift - reading->song.style.shift : 0;
            role.height = std::clamp(role.height + shift, 0, 127);
            for (Part& other : song.parts) other.role.is_melody &= !role.is_melody;
            song.parts.push_back(
                {std::move(role), plan_of(primer, whole, whole.all_tracks()[track]), track});
        }
    }
}

} // namespace

BarRanges parse_bars(std::span<const std::string> texts) {
    BarRanges ranges;
    for (std::string text : texts) {
        const std::string typed = text;
        std::erase(text, ' ');
        int first = 0;
        const char* end = text.data() + text.size();
        const char* at = std::from_chars(text.data(), end, first).ptr;
        int last = first;
        if (at != end && *at == '-' && at + 1 != end) at = std::from_chars(at + 1, end, last).ptr;
        if (at != end || first < 1 || last < first || last > most_bars) {
            throw UsageError(
                fmt::format("fill is '{}', but must be a bar from 1 to {}, or a range such as 9-12",
                            typed, most_bars));
        }
        ranges.emplace_back(first, last);
    }
    std::ranges::sort(ranges);
    BarRanges joined;
    for (const auto& range : ranges) {
        if (joined.empty() || range.first > joined.back().second + 1) joined.push_back(range);
        joined.back().second = std::max(joined.back().second, range.second);
    }
    return joined;
}

std::optional<Primer> read_primer(const Piece& piece, Usage& usage) {
    Score score = copy_of(piece);
    std::optional<Reading> reading = read_song(score.view(), usage);
    if (!reading) return std::nullopt;
    return Primer{std::move(score), std::move(*reading)};
}

std::optional<Primer> read_primer(const Piece& piece, const BarRanges& bars, Usage& usage) {
    Score score = copy_of(piece);
    const Bars written(score.view());
    if (bars.back().first > written.count()) {
        usage.skip(fmt::format("without a bar {}", bars.back().first));
        return std::nullopt;
    }
    std::vector<Gap> gaps;
    for (const auto& [first, last] : bars) {
        const Gap gap = gaps.emplace_back(Gap{written.start(first - 1), written.end(last - 1)});
        std::erase_if(score.notes, [&](const Note& note) { return gap.holds(note.start); });
        lift_pedal(score, gap);
    }
    if (score.notes.empty()) {
        usage.skip("without notes outside the bars to fill");
        return std::nullopt;
    }
    Score heard = score; // A view drops the tracks that have no notes.
    std::optional<Reading> reading = read_song(heard.view(), usage, gaps.front().from,
                                               gaps.back().to - (score.ticks_per_quarter / 4));
    if (!reading) return std::nullopt;
    Primer primer{std::move(score), std::move(*reading), std::move(gaps)};
    restore_tracks(primer, piece);
    return primer;
}

int step_of(const Primer& primer, Tick tick) {
    const double quarters =
        static_cast<double>(tick) / static_cast<double>(primer.score.ticks_per_quarter);
    return static_cast<int>(std::lround(std::min(primer.reading.timeline.step_at(quarters), 1e9)));
}

void lift_pedal(Score& score, const Gap& gap) {
    std::vector<std::array<std::uint8_t, 2>> values(score.tracks.size()); // At both ends of the gap
    std::ranges::stable_sort(score.pedal, {}, &Pedal::tick);
    for (const Pedal& event : score.pedal) {
        if (event.tick < gap.from) values[event.track][0] = event.value;
        if (event.tick < gap.to) values[event.track][1] = event.value;
    }
    std::erase_if(score.pedal, [&](const Pedal& event) { return gap.holds(event.tick); });
    for (std::uint32_t track = 0; track < values.size(); ++track) {
        const auto add = [&](Tick tick, std::uint8_t value) {
            Pedal event{};
            event.tick = tick;
            event.track = track;
            event.value = value;
            score.pedal.insert(score.pedal.begin(), event);
        };
        if (values[track][0] > 0) add(gap.from, 0);
        if (values[track][1] > 0 && gap.to != Gap().to) add(gap.to, values[track][1]);
    }
}

} // namespace rostrum::generators::arrangement
