#pragma once

#include <rostrum/results.hpp>

/// The sentences of a study, and what the terminal and the reports both say of one.
namespace rostrum::results::wording {

/// Such as "seed=2 epoch=30".
std::string label_list(const Value& labels);
/// The value of a label, such as "30".
std::string label_text(const Value& value);

std::string best_checkpoints(const std::vector<std::string>& labels, bool is_audited);

/// What a study did about some of its sets.
enum class Irregularity : std::uint8_t { missing, copies, rare, own_checkpoints, one_seed };
/// `items` name the sets or systems. Only the first few are spelt out.
std::string irregular(Irregularity kind, const std::vector<std::string>& items);
std::string no_second_seed();
/// For a system whose interval holds the ceiling, though that of one of its seeds does not.
std::string seeds_hide_the_gap();

/// A sentence about one seed, as part of what is said of its system.
std::string of_replicate(std::string_view set, std::string_view sentence);

} // namespace rostrum::results::wording
