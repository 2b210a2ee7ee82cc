#include "evaluate/findings/revisit.hpp"

#include "evaluate/fairness.hpp"

#include <atomic>
#include <unordered_map>

namespace rostrum::evaluate {

void revisit(const MeasuredSet& set, const Evaluation& evaluation,
             std::span<const std::size_t> slots, const Revisit& visit) {
    if (slots.empty()) return;
    std::vector<std::string> names;
    std::unordered_map<std::string, std::size_t> slot_of;
    for (const std::size_t slot : slots)
        slot_of.emplace(names.emplace_back(set.sampled[slot].name), slot);
    std::vector<std::atomic<bool>> is_visited(set.sampled.size());
    const corpus::Selector tracks(evaluation.tracks);
    const std::optional<ScaledValues>& scaled = set.source->scaled;
    (scaled ? scaled->written : set.source->pieces).map_named(names, [&](Score& score) {
        const std::size_t slot = slot_of.at(score.name);
        if (is_visited[slot].exchange(true)) return corpus::Commit();
        Bars bars(score.view());
        if (scaled) scale_note_values(score, scaled->are_halved);
        const Tick primer_ticks = score.primer_end;
        Score with_given;
        keep_measured(score, tracks, &with_given);
        visit(slot, {(with_given.notes.empty() ? score : with_given).view(), std::move(bars),
                     primer_ticks, scaled && !scaled->are_halved ? 2 : 1});
        return corpus::Commit();
    });
}

} // namespace rostrum::evaluate
