#pragma once

#include "cli/table.hpp"

namespace rostrum::cli {

/// Puts the paired score, which ranks, before the unpaired one in a table of the ranking.
void add_paired_columns(Table& ranking, const results::Findings& findings);

/// A row for each pair metric that has a value, and a column for each of the best candidates.
Table pair_metrics_table(const results::Findings& findings);

} // namespace rostrum::cli
