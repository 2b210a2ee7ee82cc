#pragma once

#include "evaluate/measured_set.hpp"
#include "evaluate/pairs/name_index.hpp"
#include "evaluate/pairs/pair_pieces.hpp"

namespace rostrum::evaluate {

/// The reference of a paired comparison. It is held in memory, since outputs come in any order.
class Targets {
public:
    explicit Targets(const Evaluation& evaluation);

    std::span<const Target> all() const { return targets_; }
    const stats::Origins& origins() const { return origins_; }

    /// Samples are often numbered, and may bear a target's name by accident. So the primer decides
    /// if the files record it, or if it was found and not every name matches.
    bool goes_by_primer(const LabelledSet& outputs) const;
    /// The target of the output with that name and origin.
    std::optional<std::size_t> find(const std::string& name, const std::string& origin,
                                    bool by_primer) const;

private:
    std::vector<Target> targets_;
    stats::Origins origins_;
    NameIndex names_;
    bool has_primers_;
};

/// The candidates whose pieces seem to be made for those of the reference, which is the first set.
std::vector<std::string> candidates_with_targets(std::span<const MeasuredSet> sets);

} // namespace rostrum::evaluate
