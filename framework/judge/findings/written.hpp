#pragma once

#include <rostrum/music/bars.hpp>
#include <rostrum/results.hpp>

namespace rostrum::judge {

/// Some bars, counted from 0 with both ends included, in one track or in all.
struct Stretch {
    std::int64_t first = 0;
    std::int64_t last = 0;
    /// A `Track::position`, or `ROSTRUM_ALL_TRACKS`.
    int track = ROSTRUM_ALL_TRACKS;

    std::int64_t size() const { return last - first + 1; }
};

/// The bars and ticks of a stretch, without its track.
results::Location location_of(const Stretch& stretch, const Bars& bars);

/// A piece as the judge hears it, with the bars of its file. The two differ if a primer was cut off
/// or the note values were scaled.
struct WrittenPiece {
    explicit WrittenPiece(const Piece& piece) : heard(piece), bars(piece) {}
    WrittenPiece(const Piece& as_heard, Bars own_bars, Tick primer_ticks, Tick own_scale)
        : heard(as_heard), bars(std::move(own_bars)), cut_off(primer_ticks), scale(own_scale) {}

    std::int64_t bar_at(Tick heard_tick) const {
        return std::clamp<std::int64_t>(bars.index_at((heard_tick + cut_off) / scale), 0,
                                        std::max<std::int64_t>(bars.count() - 1, 0));
    }
    /// Where a bar starts in `heard`.
    Tick start_of(std::int64_t bar) const {
        return std::max<Tick>(bars.start(bar) * scale - cut_off, 0);
    }
    /// From the bar of the first note to that of the last.
    Stretch whole() const;
    results::Location locate(const Stretch& stretch) const;

    Piece heard;
    Bars bars;
    /// A tick of the file, times `scale` and less `cut_off`, is one of `heard`.
    Tick cut_off = 0;
    Tick scale = 1;
};

} // namespace rostrum::judge
