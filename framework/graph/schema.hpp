#pragma once

#include "graph/node_type.hpp"

namespace rostrum::graph {

/// A JSON Schema (draft 7) for graphs over the installed plugins, for completion in editors.
Value graph_schema(const Installation& installation);

} // namespace rostrum::graph
