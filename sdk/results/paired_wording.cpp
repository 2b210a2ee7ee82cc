#include <results/paired_wording.hpp>

#include <fmt/ranges.h>

#include <algorithm>

namespace rostrum::results::wording {

double deciding_score(const Comparison& comparison) {
    return comparison.pairing ? comparison.pairing->score.mean : comparison.score;
}

std::string paired_score_formula(const Results& results) {
    if (!results.pair_metrics || !results.settings.rank_by) return {};
    std::vector<std::string> terms;
    for (const PairMetricDescription& metric : *results.pair_metrics) {
        if (std::ranges::count(*results.settings.rank_by, metric.name) > 0)
            terms.push_back((metric.better == "lower" ? "minus " : "") + metric.name);
    }
    if (terms.size() < 2) return fmt::to_string(fmt::join(terms, ""));
    return fmt::format("the mean of {} and {}", fmt::join(terms.begin(), terms.end() - 1, ", "),
                       terms.back());
}

std::string ranked_in_pairs(const Results& results) {
    return fmt::format("Ranks and verdicts go by the paired score, which is {}. The unpaired score "
                       "says how like the reference the outputs are as a set.",
                       paired_score_formula(results));
}

std::string could_be_paired(const std::vector<std::string>& candidates) {
    return fmt::format("The names or primers of {} match the reference's pieces, but the sets were "
                       "compared as wholes, so a wrong piece scores like the right one. If each "
                       "output has its own target, add --paired.",
                       candidates.size() == 1 ? candidates.front()
                                              : fmt::format("{} candidates", candidates.size()));
}

std::vector<std::string> pairing_notes(const Pairing& pairing) {
    std::vector<std::string> notes;
    if (pairing.missing > 0) {
        notes.push_back(
            fmt::format("It has no output for {} of {} targets, which counts against it.",
                        pairing.missing, pairing.targets));
    }
    if (pairing.unmatched > 0) {
        notes.push_back(fmt::format(
            "No target was found for {} of its outputs, which the paired figures leave out.",
            pairing.unmatched));
    }
    return notes;
}

std::string against_chance(const PairedFigure& score) {
    if (!score.interval.is_defined() || std::isnan(score.chance))
        return "It has too few pairs to be held against chance.";
    return score.interval.low > score.chance
               ? fmt::format("Its paired score is {:.3f} above chance.", score.mean - score.chance)
               : "Its outputs cannot be shown to fit their own targets better than other pieces.";
}

} // namespace rostrum::results::wording
