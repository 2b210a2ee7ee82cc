#include "deep_composer/tune.hpp"

#include "kit/tokens/key_shift.hpp"
#include "kit/tokens/melody_reader.hpp"

#include <rostrum/music/grid.hpp>
#include <rostrum/music/top_line.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace rostrum::generators::composer {
namespace {

bool allows(const Selection& selection, int numerator, int denominator) {
    return std::ranges::count(selection.metres, "any") > 0 ||
           std::ranges::count(selection.metres, fmt::format("{}/{}", numerator, denominator)) > 0;
}

double share_in_scale(std::span<const Note> notes, Key key) {
    constexpr unsigned major_scale = 0b1010'1011'0101U;
    double inside = 0;
    double all = 0;
    for (const Note& note : notes) {
        const auto degree = static_cast<unsigned>((note.pitch + 12 - key.relative_major()) % 12);
        inside += static_cast<double>(length(note) * (major_scale >> degree & 1U));
        all += static_cast<double>(length(note));
    }
    return inside / all;
}

/// The written key, unless the notes speak against it: many files say C major for want of a
/// signature, or give a minor tune its relative major.
Key tune_key(const Piece& piece, const Track& melody) {
    constexpr double leeway = 0.03;
    const Key heard = find_key(piece.notes()).value_or(Key{});
    if (piece.keys().empty()) return heard;
    const Key written = key_of(piece.keys().back());
    const bool is_relative = heard.relative_major() == written.relative_major();
    if (is_relative)
        return melody.top(melody.onsets().back()).pitch % 12 == heard.tonic ? heard : written;
    return share_in_scale(piece.notes(), written) + leeway < share_in_scale(piece.notes(), heard)
               ? heard
               : written;
}

bool changes_key(const Piece& piece) {
    return std::ranges::any_of(piece.keys(), [&](const KeySignature& key) {
        return key_of(key) != key_of(piece.keys().front());
    });
}

/// Adds the octaves that bring the melody's mean near the middle of the treble staff. Segments of
/// different tunes are joined, so where most notes lie matters more than the compass.
int to_treble(int shift, const Track& melody) {
    constexpr double centre = 69;
    double sum = 0;
    for (const Onset& onset : melody.onsets()) sum += melody.top(onset).pitch + shift;
    return shift + 12 * static_cast<int>(std::lround(
                            (centre - sum / static_cast<double>(melody.onsets().size())) / 12));
}

/// A track other than the melody that plays block chords and little else.
const Track* chord_track(const Piece& piece, const Track& melody) {
    for (const Track& track : piece.tracks()) {
        const auto chords = std::ranges::count_if(
            track.onsets(), [](const Onset& onset) { return onset.count >= 3; });
        if (&track != &melody && 5 * chords >= 4 * std::ssize(track.onsets())) return &track;
    }
    return nullptr;
}

std::vector<Tick> chord_track_edges(const Track& track) {
    std::vector<Tick> edges;
    for (const Onset& onset : track.onsets()) {
        const Note& top = track.top(onset);
        while (!edges.empty() && edges.back() >= top.start) edges.pop_back();
        edges.insert(edges.end(), {top.start, top.end});
    }
    return edges;
}

int pulse_at(const Piece& quantised, Tick tick) {
    return static_cast<int>(tick * pulses_per_quarter / quantised.ticks_per_quarter());
}

std::vector<Span> read_chords(const Piece& piece, const Track& melody, Key key, int shift,
                              Usage& usage) {
    const Track* track = chord_track(piece, melody);
    if (track == nullptr) usage.remark("without a chord track (chords inferred)");
    const std::vector<Tick> edges =
        track != nullptr ? chord_track_edges(*track) : chord_edges(Bars(piece));
    const auto chords =
        infer_chords(track != nullptr ? track->notes() : piece.pooled().notes(), edges, key);
    std::vector<Span> spans;
    for (std::size_t index = 0; index < chords.size(); ++index) {
        if (const auto& chord = chords[index]) {
            spans.push_back(
                {pulse_at(piece, edges[index]), pulse_at(piece, edges[index + 1]),
                 Chord{((chord->root + shift) % 12 + 12) % 12, chord->quality}.index()});
        }
    }
    return spans;
}

Strain make_strain(const Piece& piece, const Line& line, const std::vector<Span>& chords,
                   int shift) {
    Strain strain{line.style.numerator, line.style.denominator, {}, {}};
    const int pulses = pulse_at(piece, quantized_step);
    for (const StepNote& note : line.notes) {
        strain.melody.push_back(
            {note.start * pulses, note.end * pulses, std::clamp(note.pitch + shift, 0, 127)});
    }
    const int origin = pulse_at(piece, line.origin);
    strain.chords = spans_within(
        chords, origin, origin + line.style.bars * line.style.steps_per_bar(pulses_per_quarter), 0);
    return strain;
}

} // namespace

std::vector<Span> spans_within(const std::vector<Span>& spans, int from, int to, int earliest) {
    std::vector<Span> inside;
    for (auto span = std::ranges::upper_bound(spans, from, {}, &Span::end);
         span != spans.end() && span->start < to; ++span) {
        inside.push_back(
            {std::max(span->start - from, earliest), std::min(span->end, to) - from, span->value});
    }
    return inside;
}

void Selection::check() const {
    const auto is_number = [](std::string_view text) {
        return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
    };
    for (const std::string_view metre : metres) {
        const std::size_t slash = metre.find('/');
        if (metre != "any" &&
            (slash == std::string_view::npos || !is_number(metre.substr(0, slash)) ||
             !is_number(metre.substr(slash + 1)))) {
            throw UsageError(fmt::format(
                "metres holds '{}', but each must be written like 6/8, or be 'any'", metre));
        }
    }
}

std::string Selection::describe() const {
    return fmt::format("a melody of two bars or more in one key, with `mode` {} and `metres` {}; "
                       "either can be set to any",
                       mode, fmt::join(metres, ", "));
}

std::optional<Tune> read_tune(const Piece& piece, const Selection& selection, Usage& usage) {
    const auto skip = [&](const std::string& reason) {
        usage.skip(reason);
        return std::nullopt;
    };
    if (piece.notes().empty()) return skip("without pitched notes");
    if (piece.quarters(piece.end()) > 4 * max_bars)
        return skip(fmt::format("over {} bars long", max_bars));
    // Playing that strays from the grid is read in sixteenths, or every segment would have a rhythm
    // of its own.
    const MelodyEncoding grid{.steps_per_quarter = lies_on_grid(piece) ? pulses_per_quarter : 4};
    Score score = on_grid(piece, grid.steps_per_quarter, usage);
    const Piece quantised = score.view();
    const Metre metre = main_metre(quantised);
    if (!allows(selection, metre.numerator, metre.denominator))
        return skip(fmt::format("in {}/{}", metre.numerator, metre.denominator));
    if (changes_key(quantised)) return skip("with a change of key");
    const Track& melody = *melody_track(quantised);
    const Key key = tune_key(quantised, melody);
    if (selection.mode == (key.is_minor ? "major" : "minor"))
        return skip(key.is_minor ? "in a minor key" : "in a major key");

    std::vector<Line> lines = melody_lines(quantised, grid);
    std::erase_if(lines, [&](const Line& line) {
        return !allows(selection, line.style.numerator, line.style.denominator);
    });
    if (lines.empty()) return skip("without a melody of two bars and four notes");
    Tune tune{std::string(piece.name()), key.is_minor, lines.front().style, {}};
    tune.style.shift = to_treble(shift_to_c(melody.notes(), {}, key), melody);
    const std::vector<Span> chords = read_chords(quantised, melody, key, tune.style.shift, usage);
    for (const Line& line : lines)
        tune.strains.push_back(make_strain(quantised, line, chords, tune.style.shift));
    usage.use();
    return tune;
}

} // namespace rostrum::generators::composer
