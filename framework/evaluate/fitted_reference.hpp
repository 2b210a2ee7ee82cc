#pragma once

#include "evaluate/measured_set.hpp"

#include <list>

namespace rostrum::evaluate {

/// An evaluation's reference, measured, with the judges that are fitted to it. Without a reference
/// it has only the parts.
struct FittedReference {
    FittedReference(const Evaluation& evaluation, const Features& features);

    std::vector<Part> parts;
    Judges judges;
    /// It has no `source`, since it may outlive the evaluation.
    std::optional<MeasuredSet> set;
};

/// Keeps fitted references for later evaluations, which must come one at a time. It holds several,
/// because a candidate may change which tracks of the reference are measured.
class ReferenceCache {
public:
    std::shared_ptr<FittedReference> find_or_fit(const Evaluation& evaluation,
                                                 const Features& features);

private:
    struct Entry {
        Value key;
        std::shared_ptr<FittedReference> fitted;
    };
    /// The latest used comes first.
    std::list<Entry> entries_;
};

} // namespace rostrum::evaluate
