#include "graph/training_sets.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

namespace rostrum::graph {
namespace {

/// Corpora in their order, none of them twice.
struct DistinctCorpora {
    std::vector<corpus::Corpus> parts;
    std::set<std::string> digests;

    void add(std::span<const corpus::Corpus> more) {
        for (const corpus::Corpus& part : more) {
            if (digests.insert(part.digest()).second) parts.push_back(part);
        }
    }
};

} // namespace

void assign_training_sets(evaluate::Evaluation& evaluation, std::span<const History> histories,
                          const std::optional<evaluate::LabelledSet>& stated) {
    auto& sets = evaluation.training_sets;
    if (stated) {
        sets.push_back({stated->name,
                        {stated->whole.value_or(stated->pieces)},
                        stated->labels,
                        stated->provenance});
    }
    DistinctCorpora all;
    for (const History& history : histories) all.add(history.trained_on);
    if (all.parts.empty()) return;
    DistinctCorpora common;
    std::map<std::set<std::string>, std::size_t> index_of;
    if (stated) {
        common.add(sets.front().parts);
        index_of[common.digests] = 0;
    }
    for (std::size_t i = 0; i < histories.size(); ++i) {
        evaluate::LabelledSet& candidate = evaluation.candidates[i];
        if (stated && histories[i].trained_on.empty()) continue;
        DistinctCorpora own = common;
        own.add(histories[i].trained_on);
        const DistinctCorpora& audited = own.parts.empty() ? all : own;
        const auto [entry, is_new] = index_of.try_emplace(audited.digests, sets.size());
        candidate.training_set = entry->second;
        if (is_new)
            sets.push_back({fmt::format("(training set of {})", candidate.name), audited.parts});
    }
    if (!stated && sets.size() == 1) sets.front().name = "(training set)";
}

} // namespace rostrum::graph
