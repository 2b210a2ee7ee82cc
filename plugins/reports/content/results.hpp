/// The results of a comparison, laid out as docs/results.md says, with the look-ups that sections
/// share.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "content/tree.hpp"

namespace rostrum::reports {

struct Feature {
    explicit Feature(const Value& description);

    std::string key;
    std::string name;
    std::string title;
    std::string unit;
    std::string summary;
    /// The labels along each axis; numbers from 1 where the metric declares none.
    std::vector<std::vector<std::string>> axes;
    std::size_t size = 1;

    /// A set's `mean` or `sd`: always `size` numbers, undefined where the set has none.
    std::vector<double> figures(const Value& set, std::string_view which) const;
    /// The labels of one entry, over the first `axis_count` axes.
    std::string entry_name(std::size_t entry, std::size_t axis_count) const;
    std::string entry_name(std::size_t entry) const { return entry_name(entry, axes.size()); }
    /// All axes but the last, flattened, so that an array of any rank can be drawn as a matrix.
    std::vector<std::string> row_names() const;
};

using Sets = std::vector<std::reference_wrapper<const Value>>;

/// The sets of the whole results or of one part, without the training set.
Sets measured_sets(const Value& tree);

struct Results {
    explicit Results(const Value& whole);

    const Value& tree;
    std::vector<Feature> features;
    Sets sets;
    std::span<const Value> comparisons;

    /// These give null if there is none.
    const Value& set(const Value& name) const;
    const Value& comparison(const Value& candidate) const;
    const Value& training_set() const;
    /// Pieces skipped, over all sets.
    double skipped() const;
};

/// The records of a copy audit with the longest matches, longest first.
std::vector<const Value*> longest_copies(const Value& audit, std::size_t count);

} // namespace rostrum::reports
