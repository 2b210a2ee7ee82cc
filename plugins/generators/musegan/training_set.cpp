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

TrainingSet read_training_set(const Corpus& corpus, const MuseGan& settings, const Grid& grid) {
    const Ensemble ensemble(settings.tracks);
    const int fewest_tracks =
        std::min(settings.min_tracks, static_cast<int>(settings.tracks.size()));
    const auto read = [&](const Piece& piece) {
        TrainingSet one{TrackStatistics(ensemble), fewest_tracks};
        one.statistics.count(piece);
        if (skip_if_longer(piece, max_bars, one.usage)) return one;
        Score score = on_roll_grid(piece, grid, one.usage);
        std::size_t bars = 0;
        for (const Passage& passage : read_passages(
                 score.view(), grid, [&](const Track& track) { return ensemble.part_of(track); })) {
            bars = std::max(bars, passage.bars.size());
            one.phrases.add(passage, fewest_tracks);
        }
        if (one.phrases.size() == 0) {
            one.usage.skip(bars < phrase_bars
                               ? "without four bars of four beats"
                               : fmt::format("with fewer than {} of the tracks", fewest_tracks));
            return one;
        }
        one.names.emplace_back(piece.name());
        one.styles.push_back({.quarters_per_minute = mean_tempo(piece, 0, piece.end())});
        one.usage.use();
        return one;
    };
    TrainingSet set{TrackStatistics(ensemble), fewest_tracks};
    corpus.map(read, [&](const TrainingSet& one) {
        set.statistics.add(one.statistics);
        set.usage += one.usage;
        set.phrases.add(one.phrases);
        set.piece_of.resize(set.phrases.size(), set.styles.size());
        std::ranges::copy(one.names, std::back_inserter(set.names));
        std::ranges::copy(one.styles, std::back_inserter(set.styles));
    });
    return set;
}

} // namespace rostrum::generators::musegan
