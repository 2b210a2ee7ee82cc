#include <rostrum/results.hpp>

#include <unordered_map>

namespace rostrum::results {

std::vector<RankedCandidate> Findings::ranked() const {
    std::unordered_map<std::string_view, std::pair<const Comparison*, const Set*>> by_name;
    for (const Comparison& comparison : comparisons)
        by_name[comparison.candidate].first = &comparison;
    for (const Set& set : sets) by_name[set.name].second = &set;
    std::vector<RankedCandidate> candidates;
    candidates.reserve(ranking.size());
    for (const Rank& rank : ranking) {
        const auto [comparison, set] = by_name[rank.candidate];
        if (!comparison || !set)
            throw Error("'" + rank.candidate + "' is ranked, but lacks a comparison or a set");
        candidates.push_back({rank, *comparison, *set});
    }
    return candidates;
}

std::vector<std::string> Findings::aspect_names() const {
    std::vector<std::string> names;
    for (const Comparison& comparison : comparisons) {
        if (!comparison.aspects) continue;
        for (const auto& [name, score] : *comparison.aspects) {
            if (std::ranges::find(names, name) == names.end()) names.push_back(name);
        }
    }
    return names;
}

bool Findings::has_detection() const {
    return std::ranges::any_of(comparisons,
                               [](const Comparison& each) { return each.detection.has_value(); });
}

} // namespace rostrum::results
