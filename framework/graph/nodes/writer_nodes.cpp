#include "corpus/fault_markers.hpp"
#include "formats/formats.hpp"
#include "graph/audio.hpp"
#include "graph/catalogue.hpp"
#include "graph/folders.hpp"
#include "graph/report.hpp"

namespace rostrum::graph {
namespace {

void write_pieces(const Job& job, store::Output& output) {
    FileStems stems;
    job.pieces("corpus").map([&](Score& score, const formats::Faults& faults) -> corpus::Commit {
        corpus::mark_faults(score, faults);
        return [&, name = score.name, bytes = formats::write_midi(score.view())] {
            output.write(stems.claim(name) + ".mid", bytes);
        };
    });
}

registry::Configured configured(const registry::Manifest& plugin, const Job& job) {
    Value own = Value::object();
    for (const registry::ParamSpec& spec : plugin.params) own[spec.name] = job.param(spec.name);
    return {&plugin, own};
}

NodeType audio_node(const registry::Manifest& plugin) {
    registry::ParamSpecs params = plugin.params;
    params.push_back(declare::target_path());
    const auto write = [&plugin](const Job& job, store::Output& output) {
        std::vector<Score> scores = pieces_to_render(job.pieces("corpus"));
        if (scores.empty()) throw Error("no piece can be rendered");
        for (FileStems stems; Score& score : scores) score.name = stems.claim(score.name);
        render(configured(plugin, job), scores, std::bind_front(&store::Output::write, &output));
    };
    return {.name = "write_audio",
            .summary = "Writes the pieces as sound, played on a General MIDI SoundFont.",
            .inputs = {{"corpus"}},
            .params = params,
            // With no pieces it finds a missing library or SoundFont, before hours of training.
            .prepare = [&plugin](const Job& job) { render(configured(plugin, job), {}, {}); },
            .write = write,
            .owner = audio_owner};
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
        if (installation.defaults["renderer"] == plugin.name) types.push_back(audio_node(plugin));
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
