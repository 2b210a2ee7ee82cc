#pragma once

#include <registry/params.hpp>

namespace rostrum::graph {

/// What a node's job may ask of a cluster. None of it is part of a cache key.
const registry::ParamSpecs& resource_specs();

/// The `resources` of a graph or a node, with time as Slurm spells it. Throws `UsageError`.
Value parse_resources(const Value& written);

/// A node's own resources, and the graph's for those that it does not name.
Value merge_resources(const Value& of_graph, const Value& of_node);

} // namespace rostrum::graph
