#pragma once

#include "../common/citations.hpp"
#include "../common/complaints.hpp"
#include "../common/tallies.hpp"

#include <rostrum/metric.hpp>

namespace rostrum::metrics {

/// The length of a union of intervals, added in the order of their starts.
struct SoundingTime {
    Tick ticks = 0;
    Tick until = 0;

    void add(Tick start, Tick end) {
        ticks += std::max<Tick>(0, end - std::max(start, until));
        until = std::max(until, end);
    }
};

struct Polyphony {
    static constexpr About about{.name = "polyphony",
                                 .summary = "Mean number of pitches that sound together.",
                                 .details = "Averaged over the time in which anything sounds; a "
                                            "doubled pitch counts once. Undefined if "
                                            "nothing does." CITE_MUSPY,
                                 .unit = "pitches",
                                 .groups = "muspy",
                                 .position = 6,
                                 .aspects = "sound",
                                 .too_high = complaints::thick,
                                 .too_low = complaints::thin};

    std::optional<double> operator()(const Piece& piece) const {
        std::array<SoundingTime, 128> each{};
        SoundingTime any;
        for (const Note& note : piece.pooled().notes()) {
            each[note.pitch].add(note.start, note.end);
            any.add(note.start, note.end);
        }
        Tick total = 0;
        for (const SoundingTime& pitch : each) total += pitch.ticks;
        return ratio(total, any.ticks);
    }
};

struct PolyphonyRate {
    static constexpr About about{.name = "polyphony_rate",
                                 .summary = "Share of the time in which several pitches sound.",
                                 .details = "Out of the time from the start to the end of the last "
                                            "note. A two-note chord is polyphony. "
                                            "Undefined for a piece of no length." CITE_MUSPY,
                                 .groups = "muspy",
                                 .position = 7,
                                 .aspects = "sound",
                                 .too_high = complaints::thick,
                                 .too_low = complaints::thin};

    int min_pitches = 2;
    static constexpr std::tuple params{
        param(&PolyphonyRate::min_pitches, "min_pitches", "The fewest pitches that count")
            .range(1, 128)};

    std::optional<double> operator()(const Piece& piece) const {
        // The pitches that will sound longest, longest first: enough sound until the last of them
        // ends.
        std::vector<Held> longest(static_cast<std::size_t>(min_pitches));
        SoundingTime enough;
        for (const Note& note : piece.pooled().notes()) {
            if (note.end <= longest.back().end) continue;
            auto place = std::ranges::find(longest.begin(), longest.end() - 1, int{note.pitch},
                                           &Held::pitch);
            if (note.end <= place->end) continue;
            for (; place != longest.begin() && place[-1].end < note.end; --place)
                *place = place[-1];
            *place = {note.end, note.pitch};
            enough.add(note.start, longest.back().end);
        }
        return ratio(enough.ticks, piece.end());
    }

private:
    struct Held {
        Tick end = 0;
        int pitch = -1;
    };
};

} // namespace rostrum::metrics
