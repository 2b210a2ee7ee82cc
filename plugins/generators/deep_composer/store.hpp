#pragma once

#include "deep_composer/codes.hpp"

#include <filesystem>

/// A model keeps its tunes and their segments' codes. The database is cut from the tunes again on
/// loading.
namespace rostrum::generators::composer {

/// Writes `database.safetensors`, and returns the rest for the model's state.
Value save_database(const Database& database, const Codes& codes,
                    const std::filesystem::path& folder);

struct Stored {
    std::vector<Tune> tunes;
    Codes codes;
};
/// Throws if the state or the file is damaged, or holds the codes of another number of networks.
Stored load_database(const Value& state, const std::filesystem::path& folder, int networks);

} // namespace rostrum::generators::composer
