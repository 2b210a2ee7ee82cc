#pragma once

#include "graph/artifact.hpp"

#include <registry/handles.hpp>

namespace rostrum::graph {

using TakeFile = std::function<void(const std::string& name, std::string_view bytes, WriteMode)>;

/// Runs a report plugin, which logs as `task`. `take` is called by one thread at a time.
void make_report(const Results& results, const registry::Configured& plugin,
                 const std::string& task, const TakeFile& take);

} // namespace rostrum::graph
