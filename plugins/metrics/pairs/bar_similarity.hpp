#pragma once

#include "../common/citations.hpp"
#include "../common/step_grid.hpp"
#include "../common/tallies.hpp"
#include "common_time.hpp"

#include <rostrum/pair_metric.hpp>

namespace rostrum::metrics {

/// The mean cosine between the counts of two pieces' notes in each `bin_of`, over the bars in which
/// either has a note.
template <class Bin>
std::optional<double> bar_similarity(std::span<const Placed> output, std::span<const Placed> target,
                                     Bin bin_of) {
    if (target.empty()) return std::nullopt;
    std::vector<std::array<double, 2>> counts;
    double total = 0;
    std::size_t bars = 0;
    for (std::array rest{output, target}; !rest[0].empty() || !rest[1].empty(); ++bars) {
        const auto next_bar = [](auto notes) { return notes.empty() ? INT64_MAX : notes[0].bar; };
        const std::int64_t bar = std::min(next_bar(rest[0]), next_bar(rest[1]));
        counts.clear();
        for (std::size_t side = 0; side < rest.size(); ++side) {
            for (auto& notes = rest[side]; next_bar(notes) == bar; notes = notes.subspan(1)) {
                const auto bin = static_cast<std::size_t>(bin_of(notes[0]));
                if (bin >= counts.size()) counts.resize(bin + 1);
                ++counts[bin][side];
            }
        }
        double product = 0;
        std::array<double, 2> squares{};
        for (const auto& [played, wanted] : counts) {
            product += played * wanted;
            squares[0] += played * played;
            squares[1] += wanted * wanted;
        }
        if (product > 0) total += product / std::sqrt(squares[0] * squares[1]);
    }
    return ratio(total, bars);
}

/// The notes of a pair on the target's grid.
struct PlacedPair {
    static constexpr int usual_steps = 4;

    explicit PlacedPair(const Pair& pair, int steps_per_quarter = usual_steps) {
        const StepGrid grid(pair.setting(), steps_per_quarter);
        output = grid.place(pair.shared<CommonTime>().on_bars().pooled().notes());
        target = grid.place(pair.target().pooled().notes());
    }

    std::vector<Placed> output;
    std::vector<Placed> target;
};

struct ChromaSimilarity {
    static constexpr About about{
        .name = "chroma_similarity",
        .summary = "How alike the pitch classes of output and target are, bar by bar.",
        .details = "The cosine between the counts of the notes that start in a bar, by pitch "
                   "class, averaged over the bars in which either piece has one. A bar that only "
                   "one fills counts 0." CITE_MUSEMORPHOSE,
        .groups = "pairs",
        .position = 8};

    std::optional<double> operator()(const Pair& pair) const {
        const auto& [output, target] = pair.shared<PlacedPair>();
        return bar_similarity(output, target, class_of<Placed>);
    }
};

struct GrooveSimilarity {
    static constexpr About about{
        .name = "groove_similarity",
        .summary = "How alike the rhythms of output and target are, bar by bar.",
        .details = "The cosine between the counts of the notes that start on each step of a bar, "
                   "averaged over the bars in which either piece has one. A bar that only one "
                   "fills counts 0." CITE_MUSEMORPHOSE,
        .groups = "pairs",
        .position = 9};

    int steps_per_quarter = PlacedPair::usual_steps;
    static constexpr std::tuple params{param(&GrooveSimilarity::steps_per_quarter,
                                             "steps_per_quarter", "The grid that onsets snap to.")
                                           .range(1, 96)};

    std::optional<double> operator()(const Pair& pair) const {
        const auto of = [](const PlacedPair& placed) {
            return bar_similarity(placed.output, placed.target,
                                  [](const Placed& note) { return note.step; });
        };
        return steps_per_quarter == PlacedPair::usual_steps
                   ? of(pair.shared<PlacedPair>())
                   : of(PlacedPair(pair, steps_per_quarter));
    }
};

} // namespace rostrum::metrics
