#pragma once

#include <cstdint>
#include <vector>

namespace rostrum::generators {

using Token = std::int32_t;
using Tokens = std::vector<Token>;

/// What a network reads before the first token of a sequence.
inline constexpr Token no_token = -1;

} // namespace rostrum::generators
