#include "content/players.hpp"

#include <rostrum/music/bars.hpp>
#include <rostrum/music/instruments.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <utility>

#include <fmt/format.h>

#include "content/performance.hpp"
#include "content/tree.hpp"
#include "text/escape.hpp"

namespace rostrum::reports {
namespace {

constexpr std::size_t most_findings = 5;

Tick tick_of(double tick) {
    return std::isnan(tick) ? 0 : std::llround(tick);
}

std::string bars_text(std::size_t first, std::size_t last) {
    return first == last ? fmt::format("bar {}", first) : fmt::format("bars {}–{}", first, last);
}

bool is_throughout(const results::Location& location, const Bars& bars) {
    return std::cmp_greater_equal(10 * (location.bars[1] + 1 - location.bars[0]), 9 * bars.count());
}

/// Chooses the stretch of a piece that a request needs.
Performance framed(const Piece& piece, const Bars& bars, const Request& request, double seconds) {
    constexpr std::int64_t least_bars = 4;
    // This bounds the page's size however dense the music is.
    constexpr double notes_a_second = 12;
    const auto between = [&](Tick from, Tick to) {
        const double start = piece.seconds(from);
        return Performance(piece,
                           {.from = start,
                            .to = std::min(piece.seconds(to), start + seconds),
                            .most_notes = static_cast<std::size_t>(notes_a_second * seconds)});
    };
    const auto worst = std::ranges::find_if(request.findings, [&](const results::Finding& finding) {
        return !is_throughout(finding, bars);
    });
    const Interval ticks = worst == request.findings.end() ? request.focus.ticks : worst->ticks;
    const Tick from = ticks.is_defined() ? tick_of(ticks.low) : piece.primer_end();
    const Tick to = std::max(tick_of(ticks.high), from + 1);
    if (request.framing == Framing::exact) {
        const double length = request.share * static_cast<double>(to - from);
        return between(from - tick_of(length / 12), from + tick_of(length * 13 / 12));
    }
    const std::int64_t first = bars.index_at(from);
    if (request.framing == Framing::passage) {
        const std::int64_t length = bars.index_at(to - 1) + 1 - first;
        const std::int64_t shown = std::max(length, least_bars);
        const std::int64_t start = std::max<std::int64_t>(
            std::min(first - ((shown - length + 1) / 2), bars.count() - shown), 0);
        return between(bars.start(start), std::min(bars.start(start + shown), piece.end()));
    }
    Tick opening = ticks.is_defined() ? from : piece.end();
    for (const Track& track : piece.all_tracks())
        opening = std::min(opening, track.notes().front().start);
    Performance whole = between(bars.start(bars.index_at(opening)), piece.end());
    if (piece.seconds(std::min(to, piece.end())) <= whole.offset + whole.seconds + 0.01)
        return whole;
    // A finding near the end is better heard after what leads up to it than before silence.
    const std::int64_t fitting = bars.index_at(piece.tick_at(whole.offset + whole.seconds)) -
                                 bars.index_at(piece.tick_at(whole.offset));
    const std::int64_t lead = std::min(first - (fitting / 4), bars.count() - (3 * fitting / 4));
    return between(bars.start(std::max<std::int64_t>(lead, 0)), piece.end());
}

/// It begins as findings name the track.
std::string track_label(const Track& track) {
    const std::string name = text(std::string(track.name()));
    std::string family(family_of(track));
    std::ranges::replace(family, '_', ' ');
    if (name.find_first_not_of(' ') == std::string::npos)
        return fmt::format("part {} ({})", track.position + 1, family);
    return track.is_drums && slug(name).find("drum") == std::string::npos ? name + " (drums)"
                                                                          : name;
}

std::vector<RollTrack> tracks_of(const Piece& piece, const Performance& performance) {
    std::vector<RollTrack> tracks;
    for (const Track& track : piece.all_tracks()) {
        tracks.push_back({.name = track_label(track),
                          .colour = track.is_drums ? colour::grey : track_colour(tracks.size())});
    }
    for (const RollNote& note : performance.notes) tracks.at(note.track).notes.push_back(note);
    std::erase_if(tracks, [](const RollTrack& track) { return track.notes.empty(); });
    return tracks;
}

/// It is as high as the notes of the location's track, and has no width outside the performance.
RollMark mark_of(const Piece& piece, const Performance& performance,
                 const results::Location& location) {
    const auto time = [&](double tick) {
        return std::clamp(piece.seconds(tick_of(tick)) - performance.offset, 0.0,
                          performance.seconds);
    };
    RollMark mark{.from = time(location.ticks.low), .to = time(location.ticks.high)};
    for (const RollNote& note : performance.notes) {
        if (!note.drum && note.start < mark.to - 0.01 &&
            note.start + note.length - note.pedalled > mark.from + 0.01 &&
            location.track_position.has_value() &&
            piece.all_tracks()[note.track].position == *location.track_position)
            mark.pitches.include(note.pitch);
    }
    return mark;
}

void add_marks(Player& player, const Piece& piece, const Bars& bars, const Performance& performance,
               const Request& request) {
    const auto add = [&](const results::Location& location, std::string label,
                         std::string_view look) {
        RollMark mark = mark_of(piece, performance, location);
        mark.label = std::move(label);
        mark.look = look;
        if (mark.to > mark.from) player.roll.marks.push_back(mark);
        return mark;
    };
    add({.ticks = {0, static_cast<double>(piece.primer_end())}}, "Primer", "aside");
    if (request.focus.ticks.is_defined() && !request.look.empty())
        add(request.focus, "", request.look);
    // Findings about one place share a mark, and those about the whole piece need none.
    int count = 0;
    for (const results::Finding& finding : request.findings | std::views::take(most_findings)) {
        const bool throughout = is_throughout(finding, bars);
        const std::string place =
            throughout ? "Throughout" + (finding.track ? ", " + text(*finding.track) : "")
                       : 'B' + place_text(finding).substr(1);
        const auto same = std::ranges::find(player.remarks, place, &Remark::place);
        if (same != player.remarks.end()) {
            same->text += ' ' + text(finding.text);
            continue;
        }
        const RollMark mark =
            throughout ? RollMark() : add(finding, std::to_string(++count), "fault");
        player.remarks.push_back({mark.label, place, text(finding.text), mark.from, mark.to});
    }
}

Player player_of(const Piece& piece, const Request& request, double seconds) {
    const Bars bars(piece);
    const Performance performance = framed(piece, bars, request, seconds);
    Player player{
        .set = request.owner,
        .title = request.title,
        .caption = text(request.piece) + request.remark,
        .roll = {.seconds = performance.seconds, .tracks = tracks_of(piece, performance)}};
    const auto bar_at = [&](double time) {
        return bars.index_at(std::max<Tick>(piece.tick_at(performance.offset + time), 0));
    };
    const std::int64_t first = bar_at(0);
    const std::int64_t last = std::min(bar_at(performance.seconds - 0.01), first + max_bars);
    for (std::int64_t bar = first; bar <= last; ++bar) {
        const double time = piece.seconds(bars.start(bar)) - performance.offset;
        if (time >= 0) player.roll.barlines.push_back({time, static_cast<std::size_t>(bar + 1)});
    }
    if (piece.all_notes().empty()) {
        player.caption += ", which has no notes";
    } else if (request.framing == Framing::piece && last + 1 - first < bars.count()) {
        player.caption += fmt::format(" ({} of {})", bars_text(first + 1, last + 1), bars.count());
    }
    player.roll.description = "Piano roll of " + text(request.piece);
    add_marks(player, piece, bars, performance, request);
    return player;
}

} // namespace

std::string place_text(const results::Location& location) {
    return bars_text(location.bars[0], location.bars[1]) +
           (location.track ? ", " + text(*location.track) : "");
}

Pair copy_over_source(const results::Comparison& comparison, const results::CopiedPiece& copy) {
    constexpr double most_notes = 96;
    const auto audited = comparison.audited.value_or(results::AuditedSets{comparison.candidate});
    const auto notes = static_cast<double>(copy.notes);
    Request above{
        .set = audited.candidate,
        .piece = copy.name,
        .owner = text(comparison.candidate),
        .title = "Most copied.",
        .remark = fmt::format(", bars {}: {}", span_text(copy.bars), counted(notes, "shared note")),
        .framing = Framing::exact,
        .focus = {.ticks = copy.ticks},
        .share = most_notes / std::max(notes, most_notes)};
    Request below = above;
    below.set = audited.train;
    below.piece = copy.source.value_or("");
    below.title = "Its source.";
    below.remark = ", bars " + span_text(copy.source_bars);
    if (std::abs(copy.semitones) >= 1) {
        above.remark += fmt::format(", moved {} {}", copy.semitones > 0 ? "up" : "down",
                                    counted(std::abs(copy.semitones), "semitone"));
    }
    below.focus.ticks = copy.source_ticks;
    below.look = "aside";
    return {.requests = {above, below}, .stacked = true};
}

std::vector<std::optional<Player>> Jukebox::play(std::span<const Request> requests) const {
    std::vector<std::optional<Player>> players(requests.size());
    std::map<std::string, std::map<std::string, std::vector<std::size_t>, std::less<>>> wanted;
    for (std::size_t i = 0; count() > 0 && i < requests.size(); ++i) {
        if (!requests[i].set.empty()) wanted[requests[i].set][requests[i].piece].push_back(i);
    }
    for (const auto& [set, pieces] : wanted) {
        const auto names = pieces | std::views::keys;
        job_->pieces(set, {names.begin(), names.end()}, [&](const Piece& piece) {
            const auto found = pieces.find(piece.name());
            if (found == pieces.end()) return;
            for (const std::size_t i : found->second) {
                if (!players[i]) players[i] = player_of(piece, requests[i], choice_.seconds);
            }
        });
    }
    return players;
}

std::vector<Players> Jukebox::compare(std::span<const Pair> pairs) const {
    std::vector<Request> requests;
    for (const Pair& pair : pairs)
        requests.insert(requests.end(), pair.requests.begin(), pair.requests.end());
    auto played = play(requests);
    std::vector<Players> all;
    for (auto next = played.begin(); const Pair& pair : pairs) {
        Players& players = all.emplace_back(Players{.stacked = pair.stacked});
        Range pitches;
        for (std::size_t i = 0; i < pair.requests.size(); ++i) {
            std::optional<Player>& player = *next++;
            if (!player) continue;
            for (const RollTrack& track : player->roll.tracks) {
                for (const RollNote& note : track.notes) {
                    if (!note.drum && !pair.stacked) pitches.include(note.pitch);
                }
            }
            players.players.push_back(std::move(*player));
        }
        for (Player& player : players.players) player.roll.pitches = pitches;
    }
    return all;
}

} // namespace rostrum::reports
