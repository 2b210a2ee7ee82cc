#include "store/model.hpp"

#include "store/ledger.hpp"

#include <support/digest.hpp>
#include <support/json_text.hpp>
#include <support/names.hpp>

#include <fmt/format.h>

#include <set>

namespace rostrum::store {
namespace {

constexpr const char* description_file = "model.json";

/// A link could bring any file of the user's into a model, and a pipe would never end.
void refuse_links(const fs::path& path) {
    const fs::file_status status = fs::symlink_status(path);
    if (fs::is_directory(status)) {
        for (const auto& entry : fs::directory_iterator(path)) refuse_links(entry);
    } else if (!fs::is_regular_file(status)) {
        throw Error(fmt::format("{} is {}, and a model holds only plain files", path.string(),
                                fs::is_symlink(status) ? "a link" : "a special file"));
    }
}

} // namespace

void save_model(Model model) {
    // A folder is digested whole, so that a corpus kept in a model does not fill the list.
    model.files = Value::object();
    for (const fs::path& file : std::set<fs::path>(fs::directory_iterator(model.folder), {})) {
        refuse_links(file);
        model.files[file.filename().string()] = digest_of_path(file);
    }
    write_file(model.folder / description_file,
               to_json(Value::object({{"format", model_format},
                                      {"generator", model.generator},
                                      {"version", model.version},
                                      {"seed", model.seed},
                                      {"params", model.params},
                                      {"files", model.files},
                                      {"figures", model.figures},
                                      {"state", model.state}}),
                       1));
}

Model read_model(const fs::path& folder) {
    if (!fs::exists(folder / description_file)) {
        throw UsageError(fmt::format("{} is not a model folder: it has no {}", folder.string(),
                                     description_file));
    }
    return with_context("cannot use the model " + folder.string(), [&] {
        refuse_links(folder / description_file);
        const Value stored = read_json(folder / description_file);
        if (stored["format"] != model_format) {
            throw Error(fmt::format("its format is {}, and this release reads {}",
                                    to_json(stored["format"]), model_format));
        }
        if (!stored["generator"].is_text() || !stored["files"].is_object() ||
            !stored["params"].is_object()) {
            throw Error("its model.json is damaged");
        }
        return Model{folder,
                     stored["generator"].text(),
                     static_cast<int>(stored["version"].integer()),
                     static_cast<std::uint64_t>(stored["seed"].integer()),
                     stored["params"],
                     stored["figures"],
                     stored["state"],
                     stored["files"]};
    });
}

std::string verify_model(const Model& model) {
    for (const std::string& name : model.files.keys()) {
        const fs::path file = model.folder / name;
        const bool is_there = file.filename() == name && !name.starts_with('.') && fs::exists(file);
        if (is_there) refuse_links(file);
        if (!is_there || model.files[name] != digest_of_path(file)) {
            throw Error(fmt::format("the model {} is damaged: {} {}", model.folder.string(), name,
                                    is_there ? "has changed" : "is missing"));
        }
    }
    return digest_of_path(model.folder / description_file);
}

fs::path folder_of_listed_files(const Model& model, const std::function<fs::path()>& make_folder) {
    std::set<std::string> listed(model.files.keys().begin(), model.files.keys().end());
    listed.insert(description_file);
    const auto is_expected = [&](const fs::directory_entry& entry) {
        return listed.contains(entry.path().filename()) ||
               (entry.path() == Ledger::path(model.folder, "model") && !entry.is_symlink());
    };
    if (std::ranges::all_of(fs::directory_iterator(model.folder), is_expected)) return model.folder;
    fs::path folder = make_folder();
    for (const std::string& name : listed)
        fs::create_symlink(fs::absolute(model.folder / name), folder / name);
    return folder;
}

} // namespace rostrum::store
