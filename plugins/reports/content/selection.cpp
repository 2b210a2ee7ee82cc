#include "content/selection.hpp"

#include <algorithm>
#include <ranges>

namespace rostrum::reports {
namespace {

std::vector<double> padded(const results::FeatureValue& value, std::size_t size) {
    std::vector<double> numbers = value.numbers;
    numbers.resize(size, undefined);
    return numbers;
}

} // namespace

Feature::Feature(const results::FeatureDescription& description)
    : key(description.name), name(text(key)), title(heading(name)), unit(text(description.unit)),
      summary(text(description.summary)) {
    auto declared = description.axes;
    declared.resize(description.shape.size());
    for (const std::size_t extent : description.shape) {
        const std::vector<std::string>& labels = declared[axes.size()];
        auto& axis = axes.emplace_back(extent);
        for (std::size_t i = 0; i < extent; ++i)
            axis[i] = i < labels.size() ? text(labels[i]) : std::to_string(i + 1);
        size *= extent;
    }
}

std::vector<double> Feature::means(const Set& set) const {
    return padded(set.features.of(key).mean, size);
}

std::vector<double> Feature::deviations(const Set& set) const {
    return padded(set.features.of(key).sd, size);
}

std::string Feature::entry_name(std::size_t entry, std::size_t axis_count) const {
    std::string labels;
    for (std::size_t axis = axis_count; axis-- > 0; entry /= axes[axis].size()) {
        labels.insert(0, (axis > 0 ? " → " : "") + axes[axis][entry % axes[axis].size()]);
    }
    return labels;
}

std::vector<std::string> Feature::row_names() const {
    std::vector<std::string> names(size / axes.back().size());
    for (std::size_t row = 0; row < names.size(); ++row)
        names[row] = entry_name(row, axes.size() - 1);
    return names;
}

std::vector<Feature> features_of(const results::Results& results) {
    std::vector<Feature> features(results.features.begin(), results.features.end());
    std::erase_if(features, [](const Feature& feature) { return feature.size == 0; });
    return features;
}

Selection::Selection(const results::Results& results)
    : all(results), features(features_of(results)), ranked(results.ranked()) {
    for (const results::RankedCandidate& candidate : ranked | std::views::take(most_detailed)) {
        best.push_back(candidate);
        comparison_by_set_[candidate.set.name] = &candidate.comparison;
    }
    for (const Set& set : all.sets | std::views::take(ranked.empty() ? most_detailed : 1))
        comparison_by_set_.try_emplace(set.name);
    sets = sets_in(all);
    for (const Comparison& comparison : all.comparisons) {
        if (is_detailed(comparison.candidate)) comparisons.emplace_back(comparison);
    }
}

Sets Selection::sets_in(const results::Findings& findings) const {
    Sets detailed;
    for (const Set& set : findings.sets) {
        if (is_detailed(set.name)) detailed.emplace_back(set);
    }
    return detailed;
}

const Comparison& Selection::comparison_of(const Set& set) const {
    static const Comparison none;
    const Comparison* found = comparison_by_set_.at(set.name);
    return found ? *found : none;
}

std::size_t Selection::skipped() const {
    std::size_t count = 0;
    for (const Set& set : all.sets) count += set.skipped.size();
    return count;
}

std::vector<results::CopiedPiece> longest_copies(const results::CopyAudit& audit,
                                                 std::size_t count) {
    std::vector<results::CopiedPiece> copies;
    std::ranges::copy_if(
        audit.pieces, std::back_inserter(copies),
        [](const results::CopiedPiece& piece) { return piece.source.has_value(); });
    std::ranges::stable_sort(copies, std::greater{}, &results::CopiedPiece::notes);
    copies.resize(std::min(copies.size(), count));
    return copies;
}

} // namespace rostrum::reports
