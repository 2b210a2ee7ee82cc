#pragma once

#include <filesystem>

namespace rostrum::platform {

/// The folder that holds `bin`, `include`, `lib` and `share`, as found from the program or the
/// shared library that this code is part of.
std::filesystem::path install_prefix();

} // namespace rostrum::platform
