#pragma once

#include <rostrum/results.hpp>

/// The sentences of a paired comparison.
namespace rostrum::results::wording {

/// The paired score if there is one, and otherwise the judge's.
double deciding_score(const Comparison& comparison);

/// What the paired score is, such as "the mean of note_f1 and chord_accuracy".
std::string paired_score_formula(const Results& results);
std::string ranked_in_pairs(const Results& results);
std::string could_be_paired(const std::vector<std::string>& candidates);

/// On missing and unmatched outputs.
std::vector<std::string> pairing_notes(const Pairing& pairing);
std::string against_chance(const PairedFigure& score);

} // namespace rostrum::results::wording
