#pragma once

#include "graph/plan.hpp"

namespace rostrum::graph {

/// Where a vertex writes.
struct Destination {
    fs::path folder;
    /// The same folder with its links followed.
    fs::path real_folder;
    bool is_outside = false;
};

/// The folder of every vertex that writes, by its index, for a run into `out`. Throws `UsageError`
/// if two would write over each other.
std::map<std::size_t, Destination> destinations(const Plan& plan, const fs::path& out);

/// Whether `path` is `folder` or lies below it. Both must be real paths.
bool is_within(const fs::path& path, const fs::path& folder);

} // namespace rostrum::graph
