#pragma once

#include "../common/tonal_space.hpp"

#include <rostrum/music/bars.hpp>
#include <rostrum/music/chroma.hpp>

namespace rostrum::metrics {

/// The beats from `first` up to `end`, on which a track has one tonal centroid.
struct CentroidRun {
    std::int64_t first = 0;
    std::int64_t end = 0;
    Centroid centroid;
};

/// Each track's tonal centroids (Harte, Sandler and Gasser, 2006), in the bars where it sounds on
/// every beat. A held chord is one run, so time and memory follow the notes and not the beats.
class TonalCentroids {
public:
    explicit TonalCentroids(const Piece& piece) : runs_(piece.tracks().size()) {
        const Bars bars(piece);
        if (bars.count() > max_bars) return;
        barlines_.reserve(bars.count() + 1);
        edges_.reserve(4 * bars.count() + 1);
        for (std::int64_t bar = 0, end = 0; bar < bars.count(); ++bar) {
            barlines_.push_back(std::ssize(edges_));
            for (Tick at = std::exchange(end, bars.end(bar)); at < end;
                 at += piece.ticks_per_quarter())
                edges_.push_back(at);
        }
        barlines_.push_back(std::ssize(edges_));
        edges_.push_back(bars.start(bars.count()));
        for (std::size_t track = 0; track < runs_.size(); ++track) {
            runs_[track] = read_runs(piece.tracks()[track].notes());
            keep_whole_bars(runs_[track]);
        }
    }

    std::span<const CentroidRun> of(std::ptrdiff_t track) const { return runs_[track]; }

private:
    std::vector<CentroidRun> read_runs(std::span<const Note> notes) const {
        static const Eigen::Matrix<double, 6, 12> places = place_pitch_classes();
        std::vector<CentroidRun> runs;
        ChromaReader reader(notes);
        const std::int64_t beats = barlines_.back();
        runs.reserve(std::min<std::size_t>(beats, 4 * notes.size()));
        for (std::int64_t first = 0, end = 0; first < beats; first = end) {
            // A run takes all the whole beats before the next note starts or ends, or else one.
            end = first + 1;
            if (const Tick change = reader.next_change(); end < beats && change >= edges_[end + 1])
                end = std::ranges::upper_bound(edges_, change) - edges_.begin() - 1;
            const Chroma ticks = reader.read_to(edges_[end]);
            const Eigen::Vector<double, 12> chroma =
                Eigen::Map<const Eigen::Vector<Tick, 12>>(ticks.data()).cast<double>();
            if (const double total = chroma.sum(); total > 0)
                runs.push_back({first, end, places.lazyProduct(chroma) * (1 / total)});
        }
        return runs;
    }

    /// Cuts each unbroken stretch of runs back to the barlines within it.
    void keep_whole_bars(std::vector<CentroidRun>& runs) const {
        for (auto first = runs.begin(), last = first; first != runs.end(); first = ++last) {
            while (last + 1 != runs.end() && last[1].first == last->end) ++last;
            const std::int64_t from = *std::ranges::lower_bound(barlines_, first->first);
            const std::int64_t to = *(std::ranges::upper_bound(barlines_, last->end) - 1);
            for (CentroidRun& run : std::span(first, last + 1)) {
                run.first = std::max(run.first, from);
                run.end = std::min(run.end, to);
            }
        }
        std::erase_if(runs, [](const CentroidRun& run) { return run.first >= run.end; });
    }

    std::vector<Tick> edges_;            ///< Beat i lies between edges i and i + 1.
    std::vector<std::int64_t> barlines_; ///< Holds each bar's first beat, then the count of beats.
    std::vector<std::vector<CentroidRun>> runs_;
};

} // namespace rostrum::metrics
