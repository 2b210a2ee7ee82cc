#include "graph/training_sets.hpp"

#include <fmt/format.h>

namespace rostrum::graph {
namespace {

using Corpora = std::vector<corpus::Corpus>;

bool is_same_corpus(const corpus::Corpus& a, const corpus::Corpus& b) {
    return a.digest() == b.digest();
}

void add_missing(Corpora& parts, const Corpora& others) {
    for (const corpus::Corpus& other : others) {
        const auto is_other = [&](const auto& part) { return is_same_corpus(part, other); };
        if (std::ranges::none_of(parts, is_other)) parts.push_back(other);
    }
}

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
    for (std::size_t i = 0; i < histories.size(); ++i) {
        evaluate::LabelledSet& candidate = evaluation.candidates[i];
        if (stated && histories[i].trained_on.empty()) continue;
        Corpora parts = stated ? sets.front().parts : Corpora();
        add_missing(parts, histories[i].trained_on);
        if (parts.empty()) {
            for (const History& other : histories) add_missing(parts, other.trained_on);
        }
        if (parts.empty()) return;
        const auto known = std::ranges::find_if(sets, [&](const evaluate::TrainingSet& set) {
            return std::ranges::equal(set.parts, parts, is_same_corpus);
        });
        candidate.training_set = static_cast<std::size_t>(known - sets.begin());
        if (known == sets.end())
            sets.push_back({fmt::format("(training set of {})", candidate.name), std::move(parts)});
    }
    if (!stated && sets.size() == 1) sets.front().name = "(training set)";
}

} // namespace rostrum::graph
