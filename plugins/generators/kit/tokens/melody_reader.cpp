#include "kit/tokens/melody_reader.hpp"

#include "kit/tokens/key_shift.hpp"

#include <rostrum/music/grid.hpp>
#include <rostrum/music/top_line.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace rostrum::generators {
namespace {

constexpr std::size_t fewest_notes = 4;
constexpr int fewest_bars = 2;

/// From the tick `from` on, barlines lie whole bars before and after `metre.tick`.
struct Section {
    Tick from = 0;
    Metre metre{};
    Tick bar = 0;

    [[nodiscard]] Tick barline_before(Tick tick) const {
        return tick - ((((tick - metre.tick) % bar) + bar) % bar);
    }
};

Section section_of(Metre metre, Tick ticks_per_quarter) {
    const Tick whole_notes = 4 * ticks_per_quarter * metre.numerator;
    if (whole_notes % (metre.denominator * quantized_step) != 0 || quarters_per_bar(metre) > 12) {
        metre = {metre.tick, 4, 4};
    }
    return {metre.tick, metre, 4 * ticks_per_quarter * metre.numerator / metre.denominator};
}

/// The metre map with upbeats joined to what follows, and without signatures that change nothing.
std::vector<Section> sections_of(const Piece& piece) {
    std::vector<Section> sections;
    for (const Metre& metre : piece.metres()) {
        Section next = section_of(metre, piece.ticks_per_quarter());
        if (!sections.empty() && next.from - sections.back().from < next.bar) {
            next.from = sections.back().from;
            sections.pop_back();
        }
        if (sections.empty() || sections.back().bar != next.bar ||
            sections.back().metre.numerator != next.metre.numerator ||
            sections.back().barline_before(metre.tick) != metre.tick) {
            sections.push_back(next);
        }
    }
    return sections;
}

std::size_t section_at(std::span<const Section> sections, Tick tick) {
    return static_cast<std::size_t>(std::ranges::upper_bound(sections, tick, {}, &Section::from) -
                                    sections.begin()) -
           1;
}

Line make_line(const Piece& piece, const Track& track, std::span<const Note> notes,
               const Section& section, const MelodyEncoding& encoding) {
    Line line;
    line.origin = section.barline_before(notes.front().start);
    line.notes = to_steps(notes, line.origin);
    std::size_t loudness = 0;
    for (const Note& note : notes) {
        loudness += note.velocity;
    }
    line.style = {
        .shift = shift_to_c(notes, (encoding.lowest + encoding.highest) / 2.0, KeyBy::scale),
        .quarters_per_minute = mean_tempo(piece, notes.front().start, notes.back().end),
        .numerator = section.metre.numerator,
        .denominator = section.metre.denominator,
        .program = track.program,
        .velocity = static_cast<int>(loudness / notes.size()),
        .bars = static_cast<int>((notes.back().end - line.origin + section.bar - 1) / section.bar)};
    return line;
}

} // namespace

Score on_grid(const Piece& piece, int steps_per_quarter, Usage& usage) {
    if (!lies_on_grid(piece)) {
        usage.remark("off the grid (snapped to it)");
    }
    if (!has_believable_metre(piece)) {
        usage.remark("without a believable metre (read as 4/4)");
    }
    Score score(piece);
    quantize(score, steps_per_quarter);
    return score;
}

std::vector<StepNote> to_steps(std::span<const Note> notes, Tick origin) {
    const auto step = [&](Tick tick) {
        return static_cast<int>(std::min<Tick>((tick - origin) / quantized_step, 1 << 30));
    };
    std::vector<StepNote> steps;
    steps.reserve(notes.size());
    for (const Note& note : notes) {
        steps.push_back({step(note.start), step(note.end), note.pitch});
    }
    return steps;
}

Melody Line::encode(const MelodyEncoding& encoding, int steps) const {
    std::vector<StepNote> moved = notes;
    for (StepNote& note : moved) {
        note.pitch += style.shift;
    }
    return {encoding.encode(moved, steps), style};
}

std::vector<Line> melody_lines(const Piece& quantised, const MelodyEncoding& encoding,
                               int ending_rest_bars) {
    const Track* track = melody_track(quantised);
    if (track == nullptr) {
        return {};
    }
    const std::vector<Section> sections = sections_of(quantised);
    std::vector<Note> notes = top_line(*track);
    std::vector<Line> lines;
    for (std::size_t first = 0, last = 0; last < notes.size(); ++last) {
        Note& note = notes[last];
        const std::size_t index = section_at(sections, note.start);
        const Section& section = sections[index];
        note.end =
            std::min(note.end, note.start + (MelodyEncoding::longest_note_bars * section.bar));
        if (last + 1 < notes.size() && section_at(sections, notes[last + 1].start) == index &&
            notes[last + 1].start - note.end < ending_rest_bars * section.bar) {
            continue;
        }
        Line line = make_line(quantised, *track, std::span(notes).subspan(first, last + 1 - first),
                              section, encoding);
        if (line.notes.size() >= fewest_notes && line.style.bars >= fewest_bars) {
            lines.push_back(std::move(line));
        }
        first = last + 1;
    }
    return lines;
}

std::optional<Line> whole_melody_line(const Piece& quantised, const MelodyEncoding& encoding) {
    const Track* track = melody_track(quantised);
    if (track == nullptr) {
        return std::nullopt;
    }
    const std::vector<Note> notes = top_line(*track);
    if (notes.back().end - notes.front().start > longest_primer_steps * quantized_step) {
        throw Error(fmt::format("{} is over {} steps long; give an excerpt", quantised.name(),
                                longest_primer_steps));
    }
    const std::vector<Section> sections = sections_of(quantised);
    return make_line(quantised, *track, notes, sections[section_at(sections, notes.back().start)],
                     encoding);
}

std::vector<Melody> read_melodies(const Piece& piece, const MelodyEncoding& encoding,
                                  Usage& usage) {
    if (piece.notes().empty()) {
        usage.skip("without pitched notes");
        return {};
    }
    std::vector<Melody> melodies;
    for (const Line& line :
         melody_lines(on_grid(piece, encoding.steps_per_quarter, usage).view(), encoding)) {
        melodies.push_back(line.encode(
            encoding, line.style.bars * line.style.steps_per_bar(encoding.steps_per_quarter)));
    }
    if (melodies.empty()) {
        usage.skip("without a melody of two bars and four notes");
    }
    return melodies;
}

} // namespace rostrum::generators
