#pragma once

#include "evaluate/evaluate.hpp"
#include "judge/judge.hpp"
#include "stats/set_comparison.hpp"

#include <deque>

namespace rostrum::evaluate {

class Explainer;
struct MeasuredSet;
struct Part;

/// The judges of one evaluation: one for the whole pieces, then one for each part.
class Judges {
public:
    /// Without a panel there are no judges, and nothing is heard.
    explicit Judges(const Evaluation& evaluation);
    Judges(const Judges&) = delete;
    Judges& operator=(const Judges&) = delete;

    bool empty() const { return panel_.members().empty(); }
    const judge::Panel& panel() const { return panel_; }

    /// Until `fit`, the piece is taken to be the reference's. Many threads may call this at once.
    judge::HeardPiece hear(std::size_t layer, const Piece& piece) const;
    /// Takes over what was heard of the reference. The arguments must outlive the judges.
    void fit(MeasuredSet& reference, const Evaluation& evaluation, std::span<const Part> parts);

    judge::Judge& of_layer(std::size_t layer) { return judges_.at(layer); }
    /// That of the whole pieces, which is made when first needed.
    const Explainer& explainer(const MeasuredSet& reference, const Evaluation& evaluation);

private:
    judge::Panel panel_;
    std::deque<judge::Judge> judges_;
    std::shared_ptr<const Explainer> explainer_;
};

/// Adds the aspects, the detection, the problems and a note on any cut, and returns the score.
stats::SetScore describe_verdict(const judge::Verdict& verdict, const judge::Panel& panel,
                                 results::Comparison& comparison);

/// Says once for the whole run which differences the judge allowed for, and if a set is small.
void add_judging_notes(results::Results& results, const std::vector<results::Warning>& warnings);

} // namespace rostrum::evaluate
