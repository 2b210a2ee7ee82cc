#include "evaluate/pairs/targets.hpp"

#include "corpus/given.hpp"

#include <support/digest.hpp>

#include <set>

namespace rostrum::evaluate {
namespace {

std::optional<TargetPrimer> given_parts_of(const Score& target) {
    if (!corpus::has_given_track(target)) return std::nullopt;
    Score given = target;
    std::erase_if(given.notes,
                  [&](const Note& note) { return !given.tracks[note.track].is_given; });
    if (given.notes.size() == target.notes.size()) return std::nullopt;
    return TargetPrimer::within(target, std::move(given));
}

} // namespace

Targets::Targets(const Evaluation& evaluation)
    : has_primers_(evaluation.paired.primers.has_value()) {
    const LabelledSet& reference = *evaluation.reference;
    std::vector<std::string> names;
    reference.uncut.value_or(reference.pieces).map([&](Score& score) -> corpus::Commit {
        score.normalise();
        return [&, target = Target{score, {}, given_parts_of(score)}]() mutable {
            const std::string& origin = target.score.origin;
            names.push_back(target.score.name);
            origins_.push_back(origin.empty() ? 0 : hash_bytes(origin) | 1U);
            targets_.push_back(std::move(target));
        };
    });
    names_ = NameIndex(names);
    if (has_primers_) add_primers(*evaluation.paired.primers);
}

void Targets::add_primers(const corpus::Corpus& primers) {
    std::vector<std::size_t> counts(targets_.size());
    primers.map([&](Score& score) -> corpus::Commit {
        const auto target = find_for_primer(score.name);
        auto primer = target ? TargetPrimer::within(targets_[*target].score, score) : std::nullopt;
        if (!primer) return {};
        return [&, target = *target, primer = std::move(primer)]() mutable {
            // Of several primers, only an output can say which it had.
            targets_[target].primer = ++counts[target] == 1 ? std::move(primer) : std::nullopt;
        };
    });
    // If the primers are the targets themselves, only the outputs can say how much they had.
    const auto is_part = [](const Target& each) { return each.primer && !each.primer->is_whole(); };
    if (std::ranges::any_of(targets_, is_part)) return;
    for (Target& target : targets_) target.primer.reset();
}

std::optional<std::size_t> Targets::find_for_primer(const std::string& name) const {
    const auto target = names_.find_source(name);
    return target ? target : names_.find_within(name);
}

Matching Targets::matching_of(const LabelledSet& outputs) const {
    bool is_recorded = false;
    std::size_t namesakes = 0;
    const corpus::Tally tally =
        outputs.unmarked.value_or(outputs.pieces).map([&](const Score& score) -> corpus::Commit {
            return [&, records = !score.origin.empty() && names_.find_source(score.origin),
                    has_namesake = names_.find(score.name).has_value()] {
                is_recorded = is_recorded || records;
                namesakes += has_namesake ? 1 : 0;
            };
        });
    return {.by_primer = is_recorded || (has_primers_ && namesakes < tally.pieces),
            .by_words = namesakes == 0};
}

std::optional<std::size_t> Targets::find(const std::string& name, const std::string& origin,
                                         const Matching& matching) const {
    if (matching.by_primer && !origin.empty()) {
        if (!has_primers_) return names_.find_source(origin);
        // Primers in a folder of their own need not be named as the targets are.
        if (const auto target = find_for_primer(origin)) return target;
    }
    return matching.by_words ? names_.find_within(name) : names_.find(name);
}

bool Targets::repeats_openings(const corpus::Corpus& outputs, const Matching& matching) const {
    const auto has_opening = [](const Target& target) {
        return target.primer && target.primer->is_opening();
    };
    if (std::ranges::none_of(targets_, has_opening)) return true;
    std::int64_t lead = 0;
    outputs.map([&](Score& output) -> corpus::Commit {
        const auto place = find(output.name, output.origin, matching);
        if (!place || output.notes.empty() || !has_opening(targets_[*place])) return {};
        Target target = targets_[*place];
        const bool repeats =
            output.primer_end > 0 || target.primer->find_in(output, target.score.view());
        return [&lead, repeats] { lead += repeats ? 1 : -2; };
    });
    return lead >= 0;
}

std::vector<std::string> candidates_with_targets(std::span<const MeasuredSet> sets) {
    std::vector<std::string> targets;
    std::set<std::uint64_t> primers;
    for (const SampledPiece& piece : sets.front().sampled) {
        targets.push_back(piece.name);
        primers.insert(hash_bytes(piece.name) | 1U);
    }
    const NameIndex names(targets);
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
