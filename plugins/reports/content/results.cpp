#include "content/results.hpp"

#include <algorithm>

namespace rostrum::reports {
namespace {

const Value& item_with(const Value& list, std::string_view field, std::string_view wanted) {
    static const Value none;
    const auto found = std::ranges::find(list.items(), wanted,
                                         [&](const Value& item) { return key(item[field]); });
    return found == list.items().end() ? none : *found;
}

} // namespace

Feature::Feature(const Value& description)
    : key(reports::key(description["name"])), name(text(description["name"])), title(heading(name)),
      unit(text(description["unit"])), summary(text(description["summary"])) {
    const auto declared = items(description["axes"]);
    for (const double extent : numbers(description["shape"])) {
        const auto labels =
            axes.size() < declared.size() ? items(declared[axes.size()]) : std::span<const Value>();
        auto& axis = axes.emplace_back(static_cast<std::size_t>(extent));
        for (std::size_t i = 0; i < axis.size(); ++i) {
            axis[i] = i < labels.size() ? text(labels[i]) : std::to_string(i + 1);
        }
        size *= axis.size();
    }
}

std::vector<double> Feature::figures(const Value& set, std::string_view which) const {
    auto found = numbers(set["features"][key][which]);
    found.resize(size, undefined);
    return found;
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

Sets measured_sets(const Value& tree) {
    Sets sets;
    for (const Value& set : items(tree["sets"])) {
        if (key(set["role"]) != "train") sets.emplace_back(set);
    }
    return sets;
}

Results::Results(const Value& whole)
    : tree(whole), sets(measured_sets(whole)), comparisons(items(whole["comparisons"])) {
    for (const Value& description : items(whole["features"])) features.emplace_back(description);
    std::erase_if(features, [](const Feature& feature) { return feature.size == 0; });
}

const Value& Results::set(const Value& name) const {
    return item_with(tree["sets"], "name", key(name));
}

const Value& Results::comparison(const Value& candidate) const {
    return item_with(tree["comparisons"], "candidate", key(candidate));
}

const Value& Results::training_set() const {
    return item_with(tree["sets"], "role", "train");
}

double Results::skipped() const {
    std::size_t count = 0;
    for (const Value& set : sets) count += set["skipped"].size();
    return static_cast<double>(count);
}

std::vector<const Value*> longest_copies(const Value& audit, std::size_t count) {
    std::vector<const Value*> copies;
    for (const Value& piece : items(audit["pieces"])) {
        if (piece["source"].is_text()) copies.push_back(&piece);
    }
    std::ranges::stable_sort(copies, std::greater{},
                             [](const Value* piece) { return number((*piece)["notes"]); });
    copies.resize(std::min(copies.size(), count));
    return copies;
}

} // namespace rostrum::reports
