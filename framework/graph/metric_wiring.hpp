#pragma once

#include "graph/description.hpp"

#include <functional>

namespace rostrum::graph {

/// The metric node that a reference names, or null if it names another kind of node.
using FindMetricNode = std::function<const Node*(const std::string& reference)>;

/// Spells out the inputs of a `compare` or `measure` that metric nodes feed. The metric nodes go to
/// its port `metrics`, and the corpora that they measure go to its other ports.
Node wire_metric_nodes(Node node, const FindMetricNode& find);

} // namespace rostrum::graph
