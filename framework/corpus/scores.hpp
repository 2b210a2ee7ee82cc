#pragma once

#include <rostrum/score.hpp>

/// What a file gets from its reader and its bytes, for scores that come from elsewhere.
namespace rostrum::corpus {

/// Throws an `Error` if the score holds something that no reader would give, such as a note on no
/// track. Metrics rely on these bounds.
void check_score(const Score& score);

/// Stands for all that a normalised score holds but its name.
std::string digest_of_score(const Score& score);

} // namespace rostrum::corpus
