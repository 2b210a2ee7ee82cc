#pragma once

#include "evaluate/measured_set.hpp"
#include "evaluate/pairs/name_index.hpp"
#include "evaluate/pairs/pair_pieces.hpp"

namespace rostrum::evaluate {

/// How the outputs of one system find their targets.
struct Matching {
    /// Samples are often numbered, and may bear a target's name by accident. So the primer decides
    /// if the files record it, or if it was found and not every name matches.
    bool by_primer = false;
    /// Whether names need only hold those of the targets, since none is the same.
    bool by_words = false;
};

/// The reference of a paired comparison. It is held in memory, since outputs come in any order.
class Targets {
public:
    explicit Targets(const Evaluation& evaluation);

    std::span<const Target> all() const { return targets_; }
    const stats::Origins& origins() const { return origins_; }

    Matching matching_of(const LabelledSet& outputs) const;
    /// The target of the output with that name and origin.
    std::optional<std::size_t> find(const std::string& name, const std::string& origin,
                                    const Matching& matching) const;
    /// Whether two thirds of the continuations among `outputs` start with their primers.
    bool repeats_openings(const corpus::Corpus& outputs, const Matching& matching) const;

private:
    void add_primers(const corpus::Corpus& primers);
    /// The target that a primer is named after.
    std::optional<std::size_t> find_for_primer(const std::string& name) const;

    std::vector<Target> targets_;
    stats::Origins origins_;
    NameIndex names_;
    bool has_primers_;
};

/// The candidates whose pieces seem to be made for those of the reference, which is the first set.
std::vector<std::string> candidates_with_targets(std::span<const MeasuredSet> sets);

} // namespace rostrum::evaluate
