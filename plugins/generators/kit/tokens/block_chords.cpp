#include "kit/tokens/block_chords.hpp"

#include <rostrum/music/grid.hpp>
#include <rostrum/music/top_line.hpp>

#include <algorithm>
#include <array>
#include <bit>

namespace rostrum::generators {
namespace {

/// A bit for each semitone above the root.
template <class... Intervals> constexpr unsigned chord_shape(Intervals... intervals) {
    return (1U | ... | (1U << static_cast<unsigned>(intervals)));
}

constexpr std::array<unsigned, chord_numbers / 12> chord_shapes{
    chord_shape(4, 7),     chord_shape(3, 7),         chord_shape(4, 7, 10),
    chord_shape(3, 7, 10), chord_shape(3, 6),         chord_shape(4, 8),
    chord_shape(4, 7, 9),  chord_shape(3, 7, 9),      chord_shape(4, 7, 11),
    chord_shape(3, 6, 9),  chord_shape(3, 6, 10),     chord_shape(5, 7),
    chord_shape(5, 7, 10), chord_shape(4, 7, 10, 14), chord_shape(4, 7, 10, 13),
    chord_shape(4, 8, 10)};

std::span<const Note> notes_at(const Track& track, const Onset& onset) {
    return track.notes().subspan(onset.first, onset.count);
}

int bass_of(std::span<const Note> notes) {
    return std::ranges::min(notes, {}, &Note::pitch).pitch;
}

bool is_in_close_position(std::span<const Note> notes) {
    const int bass = bass_of(notes);
    unsigned shape = 0;
    for (const Note& note : notes)
        shape |= 1U << static_cast<unsigned>(std::min(note.pitch - bass, 31));
    return std::ranges::find(chord_shapes, shape) != chord_shapes.end();
}

/// The chord with the fewest pitch classes amiss; of equals, the one on the bass.
int nearest_chord(std::span<const Note> notes) {
    const int bass = bass_of(notes) % 12;
    unsigned classes = 0;
    for (const Note& note : notes) classes |= 1U << (note.pitch % 12U);
    std::array<int, chord_numbers> faults{};
    for (unsigned number = 0; number < faults.size(); ++number) {
        const unsigned tones = chord_shapes.at(number / 12) << (number % 12);
        const unsigned folded = (tones | tones >> 12U | tones >> 24U) & 0xfffU;
        faults.at(number) =
            (2 * std::popcount(folded ^ classes)) + (std::cmp_equal(number % 12, bass) ? 0 : 1);
    }
    return static_cast<int>(std::ranges::min_element(faults) - faults.begin());
}

} // namespace

const Track* block_chord_track(const Piece& piece) {
    const Track* melody = melody_track(piece);
    for (const Track& track : piece.tracks()) {
        if (&track == melody) continue;
        const auto whole = std::ranges::count_if(track.onsets(), [&](const Onset& onset) {
            return is_in_close_position(notes_at(track, onset));
        });
        if (piece.is_chord_symbols(track) || 10 * whole >= 9 * std::ssize(track.onsets()))
            return &track;
    }
    return nullptr;
}

Backing backing_of(const Piece& piece, const Track& chords) {
    std::vector<int> basses;
    for (const Onset& onset : chords.onsets()) basses.push_back(bass_of(notes_at(chords, onset)));
    // The highest bass is a root, where a lower one may be that of a slash chord.
    const auto [low, high] = std::ranges::minmax(basses);
    return {.lowest_root = low / 12 == high / 12 || piece.is_chord_symbols(chords)
                               ? std::min(high / 12 * 12, 96)
                               : std::min(low, 96),
            .program = chords.program,
            .velocity = chords.notes().front().velocity,
            .is_chord_symbols = piece.is_chord_symbols(chords)};
}

std::vector<StepNote> read_chords(const Track& track, Tick origin) {
    const auto step = [&](Tick tick) {
        return static_cast<int>(std::clamp<Tick>((tick - origin) / quantized_step, 0, 1 << 30));
    };
    std::vector<StepNote> chords;
    for (const Onset& onset : track.onsets()) {
        const auto notes = notes_at(track, onset);
        const int start = step(notes.front().start);
        if (!chords.empty() && chords.back().start == start) chords.pop_back();
        if (!chords.empty()) chords.back().end = std::min(chords.back().end, start);
        if (const int end = step(std::ranges::max(notes, {}, &Note::end).end); end > start)
            chords.push_back({start, end, nearest_chord(notes)});
    }
    return chords;
}

int transposed_chord(int number, int semitones) {
    return (number / 12 * 12) + ((((number + semitones) % 12) + 12) % 12);
}

std::vector<StepNote> voice_chords(std::span<const StepNote> chords, int lowest_root) {
    std::vector<StepNote> notes;
    for (const auto& [start, end, number] : chords) {
        const int root = lowest_root + (transposed_chord(number, -lowest_root) % 12);
        for (unsigned left = chord_shapes.at(number / 12); left != 0; left &= left - 1)
            notes.push_back({start, end, root + std::countr_zero(left)});
    }
    return notes;
}

} // namespace rostrum::generators
