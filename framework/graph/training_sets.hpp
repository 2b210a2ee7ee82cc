#pragma once

#include "evaluate/evaluate.hpp"
#include "graph/artifact.hpp"

namespace rostrum::graph {

/// Gives each candidate a training set: the `stated` one, and whatever else its history says that
/// its model was trained on. A candidate with neither gets all that the others were trained on.
void assign_training_sets(evaluate::Evaluation& evaluation, std::span<const History> histories,
                          const std::optional<evaluate::LabelledSet>& stated);

} // namespace rostrum::graph
