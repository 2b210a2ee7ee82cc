#pragma once

#include <rostrum/music/bars.hpp>

#include <string>

/// Any metric can say where a piece goes wrong, with this beside its `operator()`:
///
///     void find(const Piece& piece, Findings& findings) const {
///         for (const Note& note : piece.notes())
///             if (note.pitch > 84) findings.add(note, "A note is too high to sing.");
///     }
///
/// The host calls it only for pieces that it shows. It turns places into bars and track names, and
/// joins neighbouring findings that have the same text.
namespace rostrum {

/// A stretch of a piece in ticks, in one of `all_tracks()` or in all.
struct Place : rostrum_place {
    Place(Tick from, Tick to, int track_index = ROSTRUM_ALL_TRACKS)
        : rostrum_place{from, to, track_index} {}
    /// Where the note starts, so that a tie does not draw in the next bar.
    Place(const Note& note) : Place(note.start, note.start, static_cast<int>(note.track)) {}
    Place(const Bar& bar) : Place(bar.start, bar.end) {}
    Place(const Track& whole)
        : Place(whole.notes().front().start, whole.notes().back().start + 1,
                static_cast<int>(whole.notes().front().track)) {}

    /// The same stretch in one track.
    Place in(const Track& one) const { return {start, end, Place(one).track}; }
};

class Findings {
public:
    explicit Findings(rostrum_finding_sink sink) : sink_(sink) {}

    /// A fault, whatever the reference does.
    void add(const Place& place, const std::string& text) { send(place, text.c_str(), 0); }
    /// A fault only if real pieces seldom give this text with so large a `size`, which is in any
    /// unit. One that is not above 0 is dropped.
    void add(const Place& place, const char* text, double size) {
        if (size > 0) send(place, text, size);
    }

private:
    void send(const Place& place, const char* text, double size) const {
        const rostrum_finding finding{place, text, size};
        sink_.add(sink_.context, &finding);
    }

    rostrum_finding_sink sink_;
};

namespace detail {

/// The `find` of a metric's table, or null. `metric_of` turns an instance into its metric.
template <class M, auto metric_of> constexpr decltype(rostrum_metric::find) finder() {
    if constexpr (requires(M& metric, const Piece& piece, Findings& findings) {
                      metric.find(piece, findings);
                  }) {
        return [](const void* self, const rostrum_piece* piece, rostrum_finding_sink sink) {
            return to_status([&] {
                Findings findings(sink);
                metric_of(self).find(Piece(*piece), findings);
            });
        };
    } else {
        return nullptr;
    }
}

} // namespace detail
} // namespace rostrum
