#include "musegan/training_set.hpp"

#include <rostrum/music/bars.hpp>

#include <fmt/format.h>

namespace rostrum::generators::musegan {

bool skip_if_longer(const Piece& piece, std::int64_t bars, Usage& usage) {
    const bool is_longer = Bars(piece).count() > bars;
    if (is_longer) usage.skip(fmt::format("over {} bars long", bars));
    return is_longer;
}

void TrainingSet::report(const Host& host, const std::string& what) const {
    usage.report(host, what,
                 fmt::format("four bars of 4/4 in which {} of the tracks play (`min_tracks`)",
                             fewest_tracks));
}

TrainingSet read_training_set(const Corpus& corpus, const MuseGan& settings) {
    const Ensemble ensemble(settings.tracks);
    const Grid grid = settings.config().grid;
    const int fewest_tracks =
        std::min(settings.min_tracks, static_cast<int>(settings.tracks.size()));
    TrainingSet set{TrackStatistics(ensemble), fewest_tracks};
    corpus.for_each([&](const Piece& piece) {
        set.statistics.count(piece);
        if (skip_if_longer(piece, max_bars, set.usage)) return;
        Score score = on_roll_grid(piece, grid, set.usage);
        const Piece quantised = score.view();
        std::size_t bars = 0;
        for (Passage& passage : read_passages(
                 quantised, grid, [&](const Track& track) { return ensemble.part_of(track); })) {
            bars = std::max(bars, passage.bars.size());
            set.phrases.add(std::move(passage), fewest_tracks);
        }
        if (set.phrases.size() == set.piece_of.size()) {
            set.usage.skip(bars < phrase_bars
                               ? "without four bars of four beats"
                               : fmt::format("with fewer than {} of the tracks", fewest_tracks));
            return;
        }
        set.piece_of.resize(set.phrases.size(), set.styles.size());
        set.names.emplace_back(piece.name());
        set.styles.push_back({.quarters_per_minute = mean_tempo(piece, 0, piece.end())});
        set.usage.use();
    });
    return set;
}

} // namespace rostrum::generators::musegan
