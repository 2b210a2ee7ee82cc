#include "lines.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include <rostrum/music/top_line.hpp>

namespace rostrum::copying {
namespace {

constexpr std::size_t longest_figure = 4;
constexpr std::size_t simple_contour = 4;
constexpr std::size_t varied_contour = 7;
constexpr std::size_t ample_contour = 11;
constexpr std::size_t varied_phrasing = 16;

/// Counts the distinct runs of a few symbols, as far as any threshold needs.
class Variety {
public:
    explicit Variety(unsigned run_length) : run_length_(run_length) {}

    void add(std::uint32_t symbol) {
        constexpr unsigned symbol_bits = 10;
        run_ = ((run_ << symbol_bits) | symbol) & ((1ULL << (symbol_bits * run_length_)) - 1);
        if (++symbols_ < run_length_ || count_ == seen_.size()) return;
        const auto known = std::span(seen_).first(count_);
        if (std::ranges::find(known, run_) == known.end()) seen_[count_++] = run_;
    }
    std::size_t count() const { return count_; }

private:
    unsigned run_length_;
    std::size_t symbols_ = 0;
    std::uint64_t run_ = 0;
    std::array<std::uint64_t, varied_phrasing> seen_{};
    std::size_t count_ = 0;
};

/// Direction and size in whole tones, rounded up, so that a figure is the same on any degree.
std::uint32_t move_of(int semitones) {
    return 2 * static_cast<std::uint32_t>((std::abs(semitones) + 1) / 2) + (semitones < 0 ? 1 : 0);
}

bool continues_scale(int last_step, int step) {
    constexpr int widest_step = 3; // as in pentatonic and harmonic minor scales
    return last_step * step > 0 && std::max(std::abs(last_step), std::abs(step)) <= widest_step;
}

/// How many notes from `at` on only repeat the short figure before them, as a broken chord does.
std::size_t echo_at(std::span<const TopNote> notes, std::size_t at) {
    for (std::size_t size = 3; size <= longest_figure && size <= at && at + size <= notes.size();
         ++size) {
        if (std::ranges::equal(notes.subspan(at - size, size), notes.subspan(at, size), {},
                               &TopNote::pitch, &TopNote::pitch))
            return size;
    }
    return 0;
}

/// `joins(index, start)` says whether a note belongs to the chord that began at `start`.
template <class Joins>
Line top_of(const Piece& piece, const Track& track, std::size_t index, Joins joins) {
    Line line{.track = index};
    line.notes.reserve(track.onsets().size());
    const auto notes = track.notes();
    for (std::size_t i = 0; i < notes.size(); ++i) {
        const Note& note = notes[i];
        if (note.start < piece.primer_end()) continue;
        if (line.notes.empty() || !joins(i, line.notes.back().start))
            line.notes.push_back({.start = note.start, .pitch = note.pitch});
        line.notes.back().pitch = std::max(line.notes.back().pitch, note.pitch);
    }
    for (std::size_t next = 1; next < line.notes.size(); ++next) {
        TopNote& note = line.notes[next - 1];
        note.gap = static_cast<float>(piece.quarters(line.notes[next].start - note.start));
        note.step = static_cast<std::int8_t>(line.notes[next].pitch - note.pitch);
    }
    return line;
}

Line written_top(const Piece& piece, const Track& track, std::size_t index) {
    return top_of(piece, track, index, [&, window = chord_ticks(piece)](std::size_t i, Tick start) {
        return track.notes()[i].start - start < window;
    });
}

/// A performance changes tempo by stretching its ticks, which moves the notes of its chords across
/// any fixed window. Here a note joins a chord if its gap is small beside the gaps around it.
Line played_top(const Piece& piece) {
    constexpr std::size_t reach = 4;
    constexpr double small_share = 0.21; // between the ratios that music uses
    const auto notes = piece.pooled().notes();
    std::vector<Tick> gaps(notes.size() + 2 * reach);
    for (std::size_t i = 1; i < notes.size(); ++i)
        gaps[i + reach] = notes[i].start - notes[i - 1].start;
    return top_of(piece, piece.pooled(), all_tracks, [&](std::size_t i, Tick) {
        const Tick widest = std::ranges::max(std::span(gaps).subspan(i, 2 * reach + 1));
        return static_cast<double>(gaps[i + reach]) <= small_share * static_cast<double>(widest);
    });
}

/// Whether the notes of some chord are not struck together.
bool is_played(const Piece& piece) {
    const auto notes = piece.pooled().notes();
    const auto nearly_together = [window = chord_ticks(piece)](const Note& a, const Note& b) {
        return a.start != b.start && b.start - a.start < window;
    };
    return std::ranges::adjacent_find(notes, nearly_together) != notes.end();
}

/// A chord progression belongs to no one, and its top notes say little else.
bool is_block_chords(const Track& track) {
    const auto chords =
        std::ranges::count_if(track.onsets(), [](const Onset& onset) { return onset.count >= 3; });
    return 10 * static_cast<std::size_t>(chords) >= 9 * track.onsets().size();
}

} // namespace

std::vector<Line> lines_of(const Piece& piece) {
    std::vector<Line> lines;
    const auto tracks = piece.tracks();
    const Track* melody = melody_track(piece);
    for (std::size_t index = 0; tracks.size() > 1 && index < tracks.size(); ++index) {
        const Track& track = tracks[index];
        if (!is_block_chords(track) || &track == melody) {
            lines.push_back(written_top(piece, track, index));
        }
    }
    if (!tracks.empty()) lines.push_back(written_top(piece, piece.pooled(), all_tracks));
    if (is_played(piece)) lines.push_back(played_top(piece));
    return lines;
}

std::uint32_t pace(float gap, float next) {
    constexpr float edge = 1.16F; // between the ratios that music uses
    return (next > gap * edge ? 1U : 0U) + (gap > next * edge ? 2U : 0U);
}

// Either the contour is varied, or it is simple and the rhythm and repeated notes make up for it.
bool is_distinctive(std::span<const TopNote> passage) {
    Variety contour(2);
    Variety phrasing(5);
    std::int8_t last_step = 0;
    // Echoes make a chance match longer, so a passage with them must show more.
    std::size_t needed = varied_contour;
    for (std::size_t i = 0; i + 1 < passage.size(); ++i) {
        if (const std::size_t echo = echo_at(passage, i + 1); echo > 0) {
            i += echo - 1;
            needed = std::min(needed + 2, ample_contour);
            continue;
        }
        const TopNote& note = passage[i];
        const std::uint32_t move = move_of(note.step);
        if (note.step != 0) {
            // Symbols 0 and 1, which no move has, stand for a scale that goes on up or down.
            contour.add(continues_scale(last_step, note.step) ? move % 2 : move);
            last_step = note.step;
        }
        phrasing.add(4 * move + (i > 0 ? pace(passage[i - 1].gap, note.gap) : 0));
        if (contour.count() >= ample_contour) return true;
        if (contour.count() >= simple_contour && phrasing.count() >= varied_phrasing) return true;
    }
    return contour.count() >= needed;
}

} // namespace rostrum::copying
