#include "graph/input_files.hpp"

#include "formats/formats.hpp"
#include "graph/destinations.hpp"

namespace rostrum::graph {

InputFiles::InputFiles(const std::vector<const Vertex*>& vertices, const Execution& outcome,
                       const fs::path& real_out) {
    for (const Vertex* vertex : vertices) {
        const auto add = [&](const registry::ParamSpec& spec, const std::string& path) {
            const fs::path real = store::real_folder(path);
            // A command that depends on a whole project does not read the results kept there.
            if (spec.is_input && (real == real_out || !is_within(real_out, real)))
                paths_.emplace(real, vertex);
            return path;
        };
        registry::map_paths(vertex->param_specs(), vertex->params, add);
        for (const auto& [port, artifact] : outcome.artifacts[vertex->index]) {
            if (const auto* pieces = std::get_if<PieceSet>(&artifact))
                unlisted_.emplace_back(vertex, pieces->corpus);
            if (const auto* model = std::get_if<Model>(&artifact)) {
                const fs::path folder = store::real_folder(model->stored.folder);
                paths_.emplace(folder / "model.json", vertex);
                for (const std::string& name : model->stored.files.keys())
                    paths_.emplace(folder / name, vertex);
                registry::map_paths(vertex->generator->params, model->stored.params, add);
            }
        }
    }
}

void InputFiles::list_corpora() {
    std::map<fs::path, fs::path> real_folders;
    for (const auto& [vertex, pieces] : std::exchange(unlisted_, {})) {
        for (const fs::path& file : pieces.files()) {
            std::error_code broken;
            if (fs::is_symlink(file, broken)) {
                paths_.emplace(fs::canonical(file, broken), vertex);
                continue;
            }
            const auto [folder, is_new] = real_folders.try_emplace(file.parent_path());
            if (is_new) folder->second = fs::canonical(folder->first, broken);
            paths_.emplace(folder->second / file.filename(), vertex);
        }
    }
}

const Vertex* InputFiles::reader_of(const fs::path& file) {
    if (formats::format_of_named_file(file.filename().string())) list_corpora();
    for (fs::path path = file; path.has_relative_path(); path = path.parent_path()) {
        if (const auto found = paths_.find(path); found != paths_.end()) return found->second;
    }
    return nullptr;
}

} // namespace rostrum::graph
