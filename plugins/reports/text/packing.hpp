#pragma once

#include <string>
#include <string_view>

namespace rostrum::reports {

/// Raw deflate in Base64, which a browser can undo by itself.
std::string packed(std::string_view text);

} // namespace rostrum::reports
