#pragma once

#include "evaluate/measured_set.hpp"
#include "judge/findings/finder.hpp"
#include "judge/findings/passages.hpp"

namespace rostrum::evaluate {

/// Shows what a judge holds against pieces and sets. It reads again only the pieces that it speaks
/// of, and once a sample of the reference.
class Explainer {
public:
    /// `judge` is that of the whole pieces, and must outlive it.
    Explainer(const judge::Judge& judge, const MeasuredSet& reference,
              const Evaluation& evaluation);

    /// For each of a set's sampled pieces. `baseline` is what they were scored by.
    std::vector<std::vector<results::Finding>> findings(const MeasuredSet& set,
                                                        const Evaluation& evaluation,
                                                        const judge::Baseline& baseline) const;

    /// Fills in `judged`, and gives each of the problems its passages.
    void explain(const MeasuredSet& set, const Evaluation& evaluation,
                 const judge::Verdict& verdict, results::Set& described,
                 std::span<results::Problem> problems) const;
    /// Fills in `judged` with its typical and outlying pieces.
    void explain_reference(const MeasuredSet& reference, const Evaluation& evaluation,
                           results::Set& described) const;

private:
    struct RealPiece {
        std::string name;
        judge::Setting setting;
        std::vector<float> deviations;
        double score;
    };

    results::Passage real_passage(const results::Passage& theirs, const judge::Setting& setting,
                                  std::optional<judge::Symptom> symptom) const;
    results::JudgedPiece describe(const SampledPiece& piece, std::span<const double> scores) const;

    const judge::Judge* judge_;
    std::unique_ptr<const judge::Finder> finder_;
    std::vector<RealPiece> real_;
};

} // namespace rostrum::evaluate
