#pragma once

#include <rostrum/value.hpp>
#include <support/files.hpp>

#include <functional>

namespace rostrum::store {

inline constexpr int model_format = 1;

/// A model folder's model.json. The other files there are the generator's own.
struct Model {
    fs::path folder;
    std::string generator;
    int version = 0;
    std::uint64_t seed = 0;
    Value params;
    Value figures;
    Value state;
    /// The digest of each other file, by name.
    Value files;
};

/// Lists the files in `model.folder` and writes model.json beside them.
void save_model(Model model);

/// Reads model.json alone.
Model read_model(const fs::path& folder);

/// Throws unless every file matches its digest and none is a link. Returns a digest of the model.
std::string verify_model(const Model& model);

/// A folder in which a generator finds the listed files alone. It is the model's own, unless that
/// holds others too; then the listed ones are linked into a folder from `make_folder`.
fs::path folder_of_listed_files(const Model& model, const std::function<fs::path()>& make_folder);

} // namespace rostrum::store
