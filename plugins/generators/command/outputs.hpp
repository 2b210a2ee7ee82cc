#pragma once

#include <rostrum/host.hpp>
#include <rostrum/score.hpp>

#include <filesystem>
#include <vector>

namespace rostrum::command {

/// Reads what a program wrote, in the order of the names, with shorter ones first so that 2.mid
/// comes before 10.mid. A file or tune that cannot be read keeps its place, as an empty score.
std::vector<Score> read_outputs(const Host& host, const std::filesystem::path& folder);

/// Returns exactly `count` outputs, with an empty score for each that is missing. If their names
/// are numbered, the gaps are where the numbers are missing, so that each meets its own primer.
std::vector<Score> fill_gaps(std::vector<Score> outputs, std::size_t count);

} // namespace rostrum::command
