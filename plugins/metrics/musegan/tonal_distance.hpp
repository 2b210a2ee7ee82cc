#pragma once

#include "../common/citations.hpp"
#include "../common/tallies.hpp"

#include <numbers>
#include <rostrum/metric.hpp>
#include <rostrum/music/chroma.hpp>

namespace rostrum::metrics {

struct TonalDistance {
    static constexpr About about{.name = "tonal_distance",
                                 .summary = "How far apart the harmonies of two tracks lie.",
                                 .details = "MuseGAN's TD: the Euclidean distance between the "
                                            "tracks' six-dimensional tonal centroids "
                                            "(Harte, Sandler and Gasser, 2006) on each "
                                            "quarter-note beat, averaged over beats and then over "
                                            "pairs of tracks. A bar in which either track has a "
                                            "silent beat is left out." CITE_MUSEGAN,
                                 .groups = "musegan",
                                 .position = 4,
                                 .aspects = "harmony",
                                 .counts_bars = true};

    std::optional<double> operator()(const Piece& piece, const Track& first,
                                     const Track& second) const {
        const Bars bars(piece);
        if (bars.count() > max_bars) return std::nullopt;
        ChromaReader one(first.notes());
        ChromaReader other(second.notes());
        double total = 0;
        std::int64_t beats = 0;
        for (std::int64_t bar = 0; bar < bars.count(); ++bar) {
            const Tick end = bars.end(bar);
            double bar_total = 0;
            std::int64_t bar_beats = 0;
            for (Tick now = bars.start(bar); now < end; ++bar_beats) {
                now = std::min(now + piece.ticks_per_quarter(), end);
                const auto distance = distance_between(one.read_to(now), other.read_to(now));
                if (!distance) {
                    one.read_to(end);
                    other.read_to(end);
                    bar_total = 0;
                    bar_beats = 0;
                    break;
                }
                bar_total += *distance;
            }
            total += bar_total;
            beats += bar_beats;
        }
        return ratio(total, beats);
    }

private:
    using Centroid = std::array<double, 6>;

    /// Each pitch class on the circles of fifths, minor thirds and major thirds.
    static std::array<Centroid, 12> place_pitch_classes() {
        std::array<Centroid, 12> places{};
        for (int pitch_class = 0; pitch_class < 12; ++pitch_class) {
            const double fifths = std::numbers::pi * pitch_class * 7 / 6;
            const double minor = std::numbers::pi * pitch_class * 3 / 2;
            const double major = std::numbers::pi * pitch_class * 2 / 3;
            places[pitch_class] = {std::sin(fifths), std::cos(fifths),    std::sin(minor),
                                   std::cos(minor),  std::sin(major) / 2, std::cos(major) / 2};
        }
        return places;
    }

    static std::optional<double> distance_between(const Chroma& one, const Chroma& other) {
        static const auto places = place_pitch_classes();
        const auto one_total = static_cast<double>(std::reduce(one.begin(), one.end()));
        const auto other_total = static_cast<double>(std::reduce(other.begin(), other.end()));
        if (one_total == 0 || other_total == 0) return std::nullopt;
        Centroid gap{};
        for (std::size_t i = 0; i < 12; ++i) {
            const double excess = static_cast<double>(one[i]) * other_total -
                                  static_cast<double>(other[i]) * one_total;
            for (std::size_t axis = 0; axis < gap.size(); ++axis)
                gap[axis] += excess * places[i][axis];
        }
        return std::sqrt(std::inner_product(gap.begin(), gap.end(), gap.begin(), 0.0)) /
               (one_total * other_total);
    }
};

} // namespace rostrum::metrics
