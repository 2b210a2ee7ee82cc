/// The results of a comparison, with what the sections of a report share.
#pragma once

#include <rostrum/results.hpp>

#include <cstddef>
#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "content/tree.hpp"

namespace rostrum::reports {

using results::Comparison;
using results::Set;

/// A feature as a report shows it.
struct Feature {
    explicit Feature(const results::FeatureDescription& description);

    std::string key;
    std::string name;
    std::string title;
    std::string unit;
    std::string summary;
    /// The labels along each axis; numbers from 1 where the metric declares none.
    std::vector<std::vector<std::string>> axes;
    std::size_t size = 1;

    /// These always give `size` numbers, undefined where the set has none.
    std::vector<double> means(const Set& set) const;
    std::vector<double> deviations(const Set& set) const;
    /// The labels of one entry, over the first `axis_count` axes.
    std::string entry_name(std::size_t entry, std::size_t axis_count) const;
    std::string entry_name(std::size_t entry) const { return entry_name(entry, axes.size()); }
    /// All axes but the last, flattened, so that an array of any rank can be drawn as a matrix.
    std::vector<std::string> row_names() const;
};

std::vector<Feature> features_of(const results::Results& results);

using Sets = std::vector<std::reference_wrapper<const Set>>;

/// Every candidate has its row in the ranking, but only this many of the best are drawn in detail.
inline constexpr std::size_t most_detailed = 20;

/// The results, and the sets and comparisons that the report details.
class Selection {
public:
    explicit Selection(const results::Results& results);

    /// The detailed sets among those of the whole pieces or of one part.
    Sets sets_in(const results::Findings& findings) const;
    bool is_detailed(const std::string& set) const { return comparison_by_set_.contains(set); }
    /// The comparison of a detailed set. That of the reference is empty.
    const Comparison& comparison_of(const Set& set) const;
    /// Pieces skipped, over all sets.
    std::size_t skipped() const;

    const results::Results& all;
    std::vector<Feature> features;
    /// Every candidate, best first.
    std::vector<results::RankedCandidate> ranked;
    /// The detailed candidates, best first.
    std::vector<results::RankedCandidate> best;
    /// The detailed sets and comparisons, in the order given.
    Sets sets;
    std::vector<std::reference_wrapper<const Comparison>> comparisons;

private:
    std::unordered_map<std::string, const Comparison*> comparison_by_set_;
};

/// The pieces of a copy audit with the longest matches, longest first.
std::vector<results::CopiedPiece> longest_copies(const results::CopyAudit& audit,
                                                 std::size_t count);

} // namespace rostrum::reports
