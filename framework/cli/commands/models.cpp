#include "cli/command.hpp"
#include "cli/summary.hpp"
#include "cli/table.hpp"
#include "runtime/log.hpp"

#include <support/json_text.hpp>

namespace rostrum::cli {
namespace {

graph::Node with_settings(graph::Node node, const Call& call) {
    for (const std::string& assignment : call.all("--set")) node.set(assignment);
    return node;
}

graph::Node saved_model(const Call& call) {
    return {"MODEL", "model", {}, Value::object({{"path", call.one("MODEL")}})};
}

graph::Node writer(const char* use, const char* port, const std::string& source, const Call& call) {
    return {"--out", use, {{port, {source}}}, Value::object({{"path", call.one("--out")}})};
}

/// Feeds the corpus that an option names, if it was given, to the graph's first node.
void connect(graph::Description& graph, const std::string& port, const std::string& option,
             const Call& call) {
    if (!call.has(option)) return;
    const std::string name = add_corpus(graph, call.one(option));
    graph.nodes[0].inputs[port] = {name};
}

/// Runs a graph whose first node gives a model, saves that, and prints its figures.
int fit_and_save(graph::Description& graph, const Call& call) {
    graph.nodes.push_back(writer("write_model", "model", graph.nodes[0].name, call));
    const graph::Plan plan(graph, call.installation());
    const graph::Outcome outcome = call.run(plan);
    const auto fitted =
        std::ranges::find(plan.vertices(), graph.nodes[0].name, &graph::Vertex::node);
    const Value& figures = outcome.artifacts[fitted->index].at("model").provenance["figures"];
    Table table{{"figure", "value"}};
    for (const std::string& name : figures.keys()) table.rows.push_back({name, figures[name]});
    call.format == Format::json ? print_json(figures) : table.print(call.format);
    log::info("Wrote " + call.one("--out"));
    return 0;
}

int train_model(const Call& call) {
    const auto& generator =
        call.installation().plugins.get(call.one("GENERATOR"), registry::Kind::generator);
    if (generator.trains && !call.has("CORPUS"))
        throw UsageError(generator.name + " needs a CORPUS to train on");
    graph::Description graph = call.new_graph();
    graph.nodes.push_back(with_settings({generator.name, generator.name}, call));
    if (generator.trains) {
        connect(graph, "corpus", "CORPUS", call);
        connect(graph, "valid", "--valid", call);
    }
    return fit_and_save(graph, call);
}

int extend_model(const Call& call) {
    graph::Description graph = call.new_graph();
    graph.nodes = {{"extend", "extend", {{"model", {"MODEL"}}}}, saved_model(call)};
    connect(graph, "corpus", "CORPUS", call);
    return fit_and_save(graph, call);
}

int generate_pieces(const Call& call) {
    graph::Description graph = call.new_graph();
    graph.nodes = {with_settings({"sample", "sample", {{"model", {"MODEL"}}}}, call),
                   saved_model(call), writer("write_midi", "corpus", "sample", call)};
    graph.nodes[0].set("count=" + call.one("--count"));
    connect(graph, "primers", "--primers", call);
    const graph::Plan plan(graph, call.installation());
    return summarise(plan, call.run(plan),
                     call.format == Format::csv ? Format::table : call.format);
}

} // namespace

Commands model_commands() {
    const Option set{"--set", "A parameter: PARAM=VALUE. `rostrum plugins NAME` lists them.",
                     Option::many};
    const Option model{"MODEL", "A model's folder.", Option::one, true};
    const Option model_out{"--out", "The folder for the model.", Option::one, true};
    return {
        {"train",
         "Train a generator and print its held-out figures.",
         {{"GENERATOR", "A generator plugin.", Option::one, true},
          {"CORPUS", "A file, folder, quoted glob or archive."},
          model_out,
          {"--valid", "Held-out pieces. The default is a tenth of the corpus."},
          set,
          no_cache_option,
          allow_commands_option},
         train_model},
        {"generate",
         "Write pieces from a model.",
         {model,
          {"--count", "How many pieces.", Option::one, true},
          {"--out", "The folder for them.", Option::one, true},
          {"--primers", "Pieces to continue, accompany or reconstruct."},
          set,
          no_cache_option,
          allow_commands_option},
         generate_pieces},
        {"extend",
         "Add pieces to a model's database without training again.",
         {model, {"CORPUS", "The pieces to add.", Option::one, true}, model_out, no_cache_option},
         extend_model}};
}

} // namespace rostrum::cli
