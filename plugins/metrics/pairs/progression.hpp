#pragma once

#include "common_time.hpp"

#include <rostrum/music/chords.hpp>

namespace rostrum::metrics {

struct ChordSpan {
    Tick start;
    Tick end;
    /// A major, minor or diminished triad.
    Chord chord;
};

/// Chords in time order. There is none where nothing sounds.
using Progression = std::vector<ChordSpan>;

inline Tick overlap(const auto& a, const auto& b) {
    return std::max<Tick>(0, std::min(a.end, b.end) - std::max(a.start, b.start));
}

/// Calls `visit(a, b, ticks)` for each two that sound together. Each list is one voice, in order.
template <class A, class B, class Visit>
void for_each_overlap(const std::vector<A>& first, const std::vector<B>& second, Visit visit) {
    for (std::size_t i = 0, j = 0; i < first.size() && j < second.size();) {
        if (const Tick shared = overlap(first[i], second[j]); shared > 0)
            visit(first[i], second[j], static_cast<double>(shared));
        ++(first[i].end < second[j].end ? i : j);
    }
}

/// Names the chords of pieces in the ticks of a pair's target, so that like notes get like names.
class ChordReader {
public:
    explicit ChordReader(const Pair& pair)
        : key_(find_key(pair.setting().notes()).value_or(Key())) {
        const Piece output = pair.shared<CommonTime>().on_bars();
        half_bars_ =
            chord_edges(Bars(output.end() > pair.setting().end() ? output : pair.setting()));
    }

    /// One chord for each half bar, and block chords wherever they change.
    Progression read(const Piece& piece) const {
        if (half_bars_.empty()) return {};
        const Track& all = piece.pooled();
        const auto full = std::ranges::count_if(
            all.onsets(), [](const Onset& onset) { return onset.count >= 3; });
        const bool is_blocks = 10 * full >= 9 * std::ssize(all.onsets());
        const std::vector<Tick> edges =
            is_blocks ? with_onsets(all, piece.ticks_per_quarter() / 4) : half_bars_;
        Progression chords;
        ChromaReader reader(all.notes());
        auto note = all.notes().begin();
        const Note* bass = nullptr;
        for (std::size_t i = 1; i < edges.size(); ++i) {
            const Tick start = edges[i - 1];
            Chroma chroma = reader.read_to(edges[i]);
            // The bass tells Am7 from C6.
            if (bass && 2 * bass->end <= start + edges[i]) bass = nullptr;
            for (; note != all.notes().end() && note->start < edges[i]; ++note) {
                if (!bass || note->pitch < bass->pitch) bass = &*note;
            }
            for (Tick& ticks : chroma) ticks *= 4;
            if (bass) chroma[bass->pitch % 12] += chroma[bass->pitch % 12] / 4;
            // A block chord is complete, and needs no help from the key.
            auto chord = match_chord(chroma, is_blocks ? 0 : 4 * (edges[i] - start), key_);
            if (!chord) continue;
            if (chord->quality == Chord::Quality::seventh) chord->quality = Chord::Quality::major;
            if (!chords.empty() && chords.back().end == start && chords.back().chord == *chord &&
                !std::ranges::binary_search(half_bars_, start)) {
                chords.back().end = edges[i];
            } else {
                chords.push_back({start, edges[i], *chord});
            }
        }
        return chords;
    }

private:
    /// An onset that is `near` a half bar moves it, and so leaves no sliver.
    std::vector<Tick> with_onsets(const Track& track, Tick near) const {
        std::vector<Tick> edges{0};
        auto next = half_bars_.begin();
        const auto add = [&](Tick tick) {
            if (tick > edges.back()) edges.push_back(tick);
        };
        for (const Onset& onset : track.onsets()) {
            const Tick start = track.notes()[onset.first].start;
            for (; next != half_bars_.end() && *next < start + near; ++next) {
                if (*next <= start - near) add(*next);
            }
            add(start);
        }
        std::for_each(next, half_bars_.end(), add);
        add(half_bars_.back());
        return edges;
    }

    Key key_;
    std::vector<Tick> half_bars_;
};

} // namespace rostrum::metrics
