#include "../common/citations.hpp"
#include "options.hpp"

#include <rostrum/metric.hpp>

namespace rostrum::metrics {

struct InterOnsetInterval : OnsetGrouping {
    static constexpr About about{.name = "inter_onset_interval",
                                 .summary = "Mean time from one onset to the next.",
                                 .details = "The tracks are pooled, then grouped into onsets. "
                                            "Undefined with under two." CITE_YANG_LERCH,
                                 .unit = "s",
                                 .groups = "yang_lerch",
                                 .position = 7,
                                 .aspects = "rhythm"};

    static constexpr std::tuple params{group_onsets_param};

    std::optional<double> operator()(const Piece& piece) const {
        if (piece.notes().empty()) return std::nullopt;
        const auto onsets = piece.pooled().onsets();
        if (group_onsets)
            return ratio(onsets.back().seconds - onsets.front().seconds, onsets.size() - 1);
        const auto notes = piece.pooled().notes();
        return ratio(piece.seconds(notes.back().start) - piece.seconds(notes.front().start),
                     notes.size() - 1);
    }
};

} // namespace rostrum::metrics

ROSTRUM_PLUGINS(rostrum::metrics::InterOnsetInterval)
