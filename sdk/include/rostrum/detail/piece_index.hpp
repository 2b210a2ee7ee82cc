#pragma once

#include <rostrum/piece.hpp>

#include <algorithm>
#include <vector>

namespace rostrum::detail {

inline bool sounds_before(const Note& a, const Note& b) {
    return a.start != b.start ? a.start < b.start : a.pitch < b.pitch;
}

/// Writes the onset groups of sorted notes to `out`, which has room for one a note.
inline std::size_t group_onsets(const Piece& piece, std::span<const Note> notes, Onset* out) {
    const auto tempos = piece.tempos();
    const auto ticks_per_quarter = static_cast<double>(piece.ticks_per_quarter());
    const Tempo* tempo = notes.empty() ? nullptr : &in_force(tempos, notes[0].start);
    std::size_t count = 0;
    for (std::uint32_t first = 0, next = 0; first < notes.size(); first = next) {
        const auto seconds_at = [&](Tick tick) {
            while (tempo != &tempos.back() && tempo[1].tick <= tick) ++tempo;
            return tempo->seconds + static_cast<double>(tick - tempo->tick) *
                                        (tempo->seconds_per_quarter / ticks_per_quarter);
        };
        const double seconds = seconds_at(notes[first].start);
        std::uint32_t top = first;
        for (next = first + 1; next < notes.size(); ++next) {
            const Note& note = notes[next];
            if (seconds_at(note.start) - seconds >= onset_window_seconds) break;
            const Note& best = notes[top];
            const bool higher = note.pitch > best.pitch;
            top = higher || (note.pitch == best.pitch && length(note) > length(best)) ? next : top;
        }
        out[count++] = {seconds, first, next - first, top};
    }
    return count;
}

/// What a `Score` derives from its notes in order to be viewed. A copy starts empty.
struct PieceIndex {
    PieceIndex() = default;
    PieceIndex(const PieceIndex& /*other*/) {}
    PieceIndex& operator=(const PieceIndex& /*other*/) { return *this; } // NOLINT(*self-assign*)

    rostrum_piece piece{};
    std::vector<Track> tracks;
    std::vector<Onset> onsets;
    std::vector<rostrum_marker> markers;
    bool has_pool = false;

    static const rostrum_track* pooled(const rostrum_piece* raw) {
        auto& self = *static_cast<PieceIndex*>(raw->owner);
        if (raw->measured_track_count == 1) return raw->tracks;
        if (!self.has_pool) self.merge_tracks();
        return &self.pool_;
    }

private:
    /// Merges neighbouring runs in rounds, so that many tracks cost a logarithm.
    void merge_tracks() {
        const Piece view(piece);
        const auto runs = view.tracks();
        const std::size_t count = view.notes().size();
        const auto offset = [&](std::size_t run) {
            return run < runs.size() ? runs[run].notes().data() - piece.notes
                                     : static_cast<std::ptrdiff_t>(count);
        };
        if (merged_.size() < count) {
            merged_.resize(count);
            spare_.resize(count);
            pool_onsets_.resize(count);
        }
        const Note* from = piece.notes;
        for (std::size_t width = 1; width < runs.size(); width *= 2) {
            for (std::size_t run = 0; run < runs.size(); run += 2 * width) {
                std::merge(from + offset(run), from + offset(run + width),
                           from + offset(run + width), from + offset(run + 2 * width),
                           spare_.data() + offset(run),
                           [](const Note& a, const Note& b) { return sounds_before(a, b); });
            }
            merged_.swap(spare_);
            from = merged_.data();
        }
        const std::size_t groups = group_onsets(view, {from, count}, pool_onsets_.data());
        pool_ = {{"", from, count, pool_onsets_.data(), groups, 0, 0, 0}};
        has_pool = true;
    }

    Track pool_{};
    std::vector<Note> merged_;
    std::vector<Note> spare_;
    std::vector<Onset> pool_onsets_;
};

} // namespace rostrum::detail
