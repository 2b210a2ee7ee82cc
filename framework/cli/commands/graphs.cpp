#include "cli/command.hpp"
#include "cli/summary.hpp"
#include "cli/table.hpp"
#include "graph/metric_list.hpp"

#include <support/names.hpp>

#include <fmt/format.h>

namespace rostrum::cli {
namespace {

constexpr const char* default_out = "rostrum-out";

graph::Description graph_of(const Call& call) {
    graph::Description graph = graph::read_description(call.one("GRAPH"));
    graph.seed = call.seed.value_or(graph.seed);
    for (const std::string& assignment : call.all("--set")) graph.set(assignment);
    return graph;
}

int run_graph(const graph::Description& graph, const Call& call) {
    const graph::Plan plan(graph, call.installation());
    return summarise(plan, call.run(plan, call.one("--out", default_out)), call.format);
}

int check_graph(const Call& call) {
    const graph::Plan plan(graph_of(call), call.installation());
    if (call.has("--dot")) {
        fmt::print("{}", plan.dag().to_dot());
        return 0;
    }
    Table table{{"vertex", "use"}};
    for (const graph::Vertex* vertex : plan.schedule({}))
        table.rows.push_back({vertex->id, vertex->type->name});
    table.print(call.format);
    if (call.format == Format::table) fmt::println("\nThe graph is sound.");
    return 0;
}

int compare_corpora(const Call& call) {
    graph::Description graph = call.new_graph();
    graph.nodes.push_back({.name = "compare",
                           .use = "compare",
                           .params = params_given(graph::comparing_params(), call)});
    for (const auto& [port, option] :
         {std::pair("reference", "REFERENCE"), {"candidates", "CANDIDATE"}, {"train", "--train"}}) {
        for (const std::string& argument : call.all(option)) {
            const std::string name = add_corpus(graph, argument);
            graph.nodes[0].inputs[port].push_back(name);
        }
    }
    for (const std::string& names : call.all("--reports")) {
        for (const std::string& report : split_commas(names)) {
            const auto& plugin = call.installation().plugins.get(report, registry::Kind::report);
            graph.nodes.push_back({"--reports " + report, plugin.name, {{"results", {"compare"}}}});
        }
    }
    return run_graph(graph, call);
}

} // namespace

Commands graph_commands() {
    const Option graph{"GRAPH", "A graph's JSON file.", Option::one, true};
    const Option set{"--set", "Change a parameter: NODE.PARAM=VALUE.", Option::many};
    const Option out{"--out",
                     fmt::format("The folder for results. The default is {}.", default_out)};
    std::vector<Option> compare = options_for(graph::comparing_params());
    compare.insert(
        compare.begin(),
        {{"REFERENCE", "Real music: a file, folder, quoted glob or archive. NAME=PATH labels it.",
          Option::one, true},
         {"CANDIDATE", "The sets to judge.", Option::many, true},
         {"--train", "What the candidates' models were trained on, for the copy audit."},
         out,
         {"--reports", "Report plugins to run as well as the default ones.", Option::many}});
    return {{"run",
             "Run a graph.",
             {graph,
              out,
              set,
              {"--only", "Run this node or vertex alone, with what it needs.", Option::many},
              no_cache_option,
              allow_commands_option},
             [](const Call& call) { return run_graph(graph_of(call), call); }},
            {"check",
             "Check a graph and list its vertices.",
             {graph, set, {"--dot", "Print it for Graphviz.", Option::flag}},
             check_graph},
            {"compare", "Rank sets of pieces by how close they are to a reference.", compare,
             compare_corpora}};
}

} // namespace rostrum::cli
