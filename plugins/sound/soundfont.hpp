#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace rostrum::sound {

/// The file that is named, or else that of ROSTRUM_SOUNDFONT, of this installation or of the
/// system. If there is none, the error says how to get one.
std::filesystem::path find_soundfont(std::optional<std::string> named);

} // namespace rostrum::sound
