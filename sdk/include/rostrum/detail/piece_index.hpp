#pragma once

#include <rostrum/music/onset_clock.hpp>

#include <algorithm>
#include <memory>
#include <vector>

namespace rostrum::detail {

inline bool sounds_before(const Note& a, const Note& b) {
    return a.start != b.start ? a.start < b.start : a.pitch < b.pitch;
}

/// Above zero, and greater for the note that tops a chord.
inline std::uint64_t height_then_length(const Note& note) {
    return (std::uint64_t{note.pitch + 1U} << 56U) + static_cast<std::uint64_t>(length(note));
}

/// Writes the onset groups of sorted notes to `out`, which has room for one a note. Each note
/// writes the group that it would open, since whether it does is too hard to predict.
inline std::size_t group_onsets(const Piece& piece, std::span<const Note> notes, Onset* out) {
    if (notes.empty()) return 0;
    OnsetClock clock(piece, notes[0].start);
    std::size_t count = 0;
    std::uint64_t top_rank = 0;
    std::uint32_t top = 0;
    for (std::uint32_t index = 0; index < notes.size(); ++index) {
        const bool is_new = clock.opens_group(notes[index].start);
        out[count].seconds = clock.seconds(notes[index].start);
        out[count].first = index;
        count += is_new ? 1 : 0;
        const std::uint64_t rank = height_then_length(notes[index]);
        top_rank &= static_cast<std::uint64_t>(is_new) - 1;
        top = std::max(top, index & -static_cast<std::uint32_t>(rank > top_rank));
        top_rank = std::max(top_rank, rank);
        Onset& open = out[count - 1];
        open.count = index + 1 - open.first;
        open.top = top;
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
    std::vector<std::uint8_t> track_flags;
    bool has_pool = false;

    using Make = void* (*)(const rostrum_piece*);
    /// What metrics have derived from the piece, each beside the function that made it.
    std::vector<std::pair<Make, std::unique_ptr<void, void (*)(void*)>>> derived;

    static void* shared(const rostrum_piece* raw, Make make, void (*destroy)(void*)) {
        auto& derived = static_cast<PieceIndex*>(raw->owner)->derived;
        for (const auto& [maker, made] : derived) {
            if (maker == make) return made.get();
        }
        std::unique_ptr<void, void (*)(void*)> made(make(raw), destroy);
        return derived.emplace_back(make, std::move(made)).second.get();
    }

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
