#include "kit/tokens/performance_io.hpp"

#include <rostrum/music/bars.hpp>
#include <rostrum/music/edit.hpp>

#include <algorithm>
#include <cmath>

namespace rostrum::generators::performance {
namespace {

/// No playing comes near this; it ends the sampling of a model that never lets time pass.
constexpr double most_events_per_second = 500;

} // namespace

TimedNotes timed_notes(const Piece& piece, std::span<const Note> notes) {
    TimedNotes timed;
    timed.reserve(notes.size());
    for (const Note& note : notes) {
        timed.push_back(
            {piece.seconds(note.start), piece.seconds(note.end), note.pitch, note.velocity});
    }
    std::ranges::stable_sort(timed, {}, &TimedNote::start);
    return timed;
}

TimedNotes read_notes(const Piece& piece) {
    Score score(piece);
    apply_sustain(score);
    const Piece sustained = score.view();
    return timed_notes(sustained, sustained.notes());
}

Style style_of(const Piece& piece) {
    const Metre metre = has_believable_metre(piece) ? main_metre(piece) : Metre{0, 4, 4};
    return {.quarters_per_minute = mean_tempo(piece, 0, piece.end()),
            .numerator = metre.numerator,
            .denominator = metre.denominator,
            .program = piece.tracks().front().program};
}

Request request_for(std::uint64_t seed, Tokens prefix, double seconds, bool redirects) {
    const std::size_t length =
        prefix.size() + static_cast<std::size_t>(std::ceil(seconds) * most_events_per_second);
    const double end = duration(prefix) + seconds;
    return {.seed = seed,
            .prefix = std::move(prefix),
            .length = length,
            .guide = guide(end, redirects)};
}

Score write(std::span<const Token> tokens, std::span<const Token> primer, double seconds,
            const Style& style) {
    Score score = start_score(style, 1200, "Performance");
    const auto tick_at = [&](double time) {
        return std::llround(time / score.tempos.front().seconds_per_quarter *
                            static_cast<double>(score.ticks_per_quarter));
    };
    const double primer_end = duration(primer);
    for (const TimedNote& note : decode(tokens)) {
        const int pitch = note.pitch - style.shift;
        if (pitch < 0 || pitch >= first_off) continue;
        score.add_note(0, tick_at(note.start), tick_at(std::min(note.end, primer_end + seconds)),
                       pitch, note.velocity);
    }
    score.primer_end = tick_at(primer_end);
    return score;
}

} // namespace rostrum::generators::performance
