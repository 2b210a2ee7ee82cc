#pragma once

#include <string_view>

namespace rostrum::reports {

/// The content of a file of `assets/`, which the build embeds. Throws for an unknown name.
std::string_view asset(std::string_view name);

} // namespace rostrum::reports
