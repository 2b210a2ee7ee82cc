#pragma once

#include "cli/table.hpp"

#include <rostrum/results.hpp>

namespace rostrum::cli {

/// Puts the seeds, the chosen checkpoint and the verdict against the next in rank into the
/// ranking's table, which then needs no sentence for each system.
void add_study_columns(Table& ranking, const results::Results& all, const results::Study& study);

/// A few sentences, however many sets there are.
std::vector<std::string> study_remarks(const results::Results& all);

} // namespace rostrum::cli
