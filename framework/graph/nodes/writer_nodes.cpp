#include "corpus/fault_markers.hpp"
#include "formats/formats.hpp"
#include "graph/catalogue.hpp"
#include "graph/folders.hpp"
#include "graph/report.hpp"

#include <fmt/format.h>

namespace rostrum::graph {
namespace {

void write_pieces(const Job& job, store::Output& output) {
    std::map<std::string, int> copies;
    job.pieces("corpus").map([&](Score& score, const formats::Faults& faults) -> corpus::Commit {
        corpus::mark_faults(score, faults);
        const bool is_file = formats::format_of(score.name).has_value();
        return [&,
                stem = file_name_for(is_file ? score.name.substr(0, score.name.rfind('.'))
                                             : score.name),
                bytes = formats::write_midi(score.view())] {
            std::string name = stem + ".mid";
            while (output.has(name)) name = fmt::format("{}-{}.mid", stem, ++copies[stem] + 1);
            output.write(name, bytes);
        };
    });
}

void write_model(const Job& job, store::Output& output) {
    const store::Model& model = job.input<Model>("model").stored;
    output.copy(model.folder / "model.json", "model.json");
    for (const std::string& name : model.files.keys()) output.copy(model.folder / name, name);
}

void write_report(const Job& job, store::Output& output) {
    make_report(*job.input<std::shared_ptr<const Results>>("results"),
                {job.vertex.type->plugin, job.vertex.params}, job.vertex.id,
                std::bind_front(&store::Output::write, &output));
}

} // namespace

std::vector<NodeType> writer_nodes(const Installation& installation) {
    std::vector<NodeType> types{{.name = "write_midi",
                                 .summary = "Writes the pieces as MIDI files.",
                                 .inputs = {{"corpus"}},
                                 .params = {declare::target_path()},
                                 .write = write_pieces,
                                 .owner = pieces_owner},
                                {.name = "write_model",
                                 .summary = "Saves a model.",
                                 .inputs = {{"model", PortType::model}},
                                 .params = {declare::target_path()},
                                 .write = write_model,
                                 .owner = model_owner}};
    for (const registry::Manifest& plugin : installation.plugins.all()) {
        if (plugin.kind != registry::Kind::report || plugin.role == "internal") continue;
        types.push_back({.name = plugin.name,
                         .summary = plugin.summary,
                         .inputs = {{"results", PortType::results}},
                         .params = plugin.params,
                         .plugin = &plugin,
                         .runs_alongside = true,
                         .write = write_report,
                         .owner = file_name_for(plugin.name)});
    }
    return types;
}

} // namespace rostrum::graph
