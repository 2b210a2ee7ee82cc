#include "evaluate/pairs/targets.hpp"

#include "evaluate/pairs/given_notes.hpp"

#include <support/digest.hpp>

#include <set>

namespace rostrum::evaluate {

Targets::Targets(const Evaluation& evaluation)
    : has_primers_(evaluation.paired.primers.has_value()) {
    const LabelledSet& reference = *evaluation.reference;
    reference.uncut.value_or(reference.pieces).map([&](Score& score) -> corpus::Commit {
        score.normalise();
        return [this, copy = score]() mutable {
            names_.add(copy.name);
            origins_.push_back(copy.origin.empty() ? 0 : hash_bytes(copy.origin) | 1U);
            targets_.push_back({std::move(copy)});
        };
    });
    if (!has_primers_) return;
    evaluation.paired.primers->map([&](Score& score) -> corpus::Commit {
        const auto target = names_.find(score.name);
        if (!target) return {};
        return [this, target, primer = whole_passage(score)]() mutable {
            targets_[*target].primer = std::move(primer);
        };
    });
}

bool Targets::goes_by_primer(const LabelledSet& outputs) const {
    bool is_recorded = false;
    bool all_have_namesakes = true;
    outputs.unmarked.value_or(outputs.pieces).map([&](const Score& score) -> corpus::Commit {
        return [&, records = !score.origin.empty() && names_.find_source(score.origin).has_value(),
                has_namesake = names_.find(score.name).has_value()] {
            is_recorded = is_recorded || records;
            all_have_namesakes = all_have_namesakes && has_namesake;
        };
    });
    return is_recorded || (has_primers_ && !all_have_namesakes);
}

std::optional<std::size_t> Targets::find(const std::string& name, const std::string& origin,
                                         bool by_primer) const {
    if (!by_primer || origin.empty()) return names_.find(name);
    const auto target = names_.find_source(origin);
    // Primers in a folder of their own need not be named as the targets are.
    return target || !has_primers_ ? target : names_.find(name);
}

std::vector<std::string> candidates_with_targets(std::span<const MeasuredSet> sets) {
    NameIndex names;
    std::set<std::uint64_t> primers;
    for (const SampledPiece& piece : sets.front().sampled) {
        names.add(piece.name);
        primers.insert(hash_bytes(piece.name) | 1U);
    }
    std::vector<std::string> found;
    for (const MeasuredSet& set : sets.subspan(1)) {
        const bool has_own_names = set.source->provenance.generator.empty();
        const auto matched = std::ranges::count_if(set.sampled, [&](const SampledPiece& piece) {
            // Pieces in memory that have no name are numbered.
            const bool is_named =
                has_own_names && piece.name.find_first_not_of("0123456789") != std::string::npos;
            return primers.contains(piece.origin) || (is_named && names.find(piece.name));
        });
        if (matched > 0 && 5 * matched >= 4 * std::ssize(set.sampled))
            found.push_back(set.source->name);
    }
    return found;
}

} // namespace rostrum::evaluate
