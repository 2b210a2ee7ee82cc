#pragma once

#include "kit/tokens/token.hpp"

#include <span>
#include <string>
#include <string_view>

/// A Markov model is its training tokens, a melody a line: counting them again is quicker than
/// reading the counts.
namespace rostrum::generators {

inline constexpr const char* tokens_file = "tokens.txt";

std::string format_tokens(std::span<const Tokens> sequences);

/// Throws, naming the line, unless there are melodies and all their tokens are in the vocabulary.
std::vector<Tokens> parse_tokens(std::string_view text, int vocabulary);

} // namespace rostrum::generators
