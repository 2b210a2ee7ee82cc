#pragma once

#include "cli/command.hpp"

namespace rostrum::cli {

/// Prints a run's results and where its files are. Returns 1 if a threshold was breached, else 0.
int summarise(const Outcome& outcome, Format format, const Call& call);

} // namespace rostrum::cli
