#pragma once

#include "graph/node_type.hpp"

#include <deque>

/// A model's likelihood as a metric.
namespace rostrum::graph {

/// Throws if the generator's models have no likelihood.
void expect_likelihood(const registry::Manifest& generator);

registry::Scorer load_scorer(const registry::Manifest& generator, const Model& model,
                             const std::string& task);

/// The metric as a plan knows it, before any model is trained.
const registry::Manifest& likelihood_metric();

/// How a list of metrics names it. No plugin can have this name.
inline constexpr const char* likelihood_of_a_node = "likelihood()";

/// Gives each likelihood in the evaluation the model of its node. The result must outlive it.
std::deque<registry::Manifest> bind_likelihoods(const Job& job, evaluate::Evaluation& evaluation);

} // namespace rostrum::graph
