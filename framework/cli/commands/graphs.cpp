#include "cli/command.hpp"
#include "cli/summary.hpp"
#include "cli/table.hpp"

#include <support/json_text.hpp>
#include <support/names.hpp>

#include <fmt/format.h>

namespace rostrum::cli {
namespace {

constexpr const char* default_out = "rostrum-out";

GraphRequest graph_request(const Call& call) {
    RunOptions options = call.run_options(default_out);
    options.allows_overwrite = call.has("--allow-overwrite");
    return {call.one("GRAPH"), call.all("--set"), call.all("--only"), options,
            call.one("--on", "local")};
}

int run_graph(const Call& call) {
    return summarise(call.engine().run(graph_request(call)), call.format, call);
}

int run_job(const Call& call) {
    call.engine().run_job(call.one("FOLDER"), call.has(allow_commands_option.name));
    return 0;
}

std::string words_for(const Value& resources) {
    std::string words;
    for (const std::string& name : resources.keys())
        words += fmt::format("{}{}={}", words.empty() ? "" : " ", name, to_text(resources[name]));
    return words;
}

int check_graph(const Call& call) {
    const CheckedGraph checked = call.engine().check(graph_request(call));
    if (call.has("--dot")) {
        fmt::print("{}", checked.dot);
        return 0;
    }
    Table table{{"vertex", "use", "writes_to", "place"}};
    const bool asks = std::ranges::any_of(
        checked.vertices, [](const auto& vertex) { return vertex.resources.size() > 0; });
    if (asks) table.header.emplace_back("resources");
    for (const auto& [id, use, folder, is_outside, resources] : checked.vertices) {
        table.rows.push_back({id, use, folder.string(), is_outside ? "outside --out" : ""});
        if (asks) table.rows.back().emplace_back(words_for(resources));
    }
    table.print(call.format);
    if (call.format == Format::table) fmt::println("\nThe graph is sound.");
    return 0;
}

int compare_corpora(const Call& call) {
    CompareRequest request{.reference = *call.set("REFERENCE"),
                           .candidates = call.sets("CANDIDATE"),
                           .train = call.set("--train"),
                           .primers = call.set("--primers"),
                           .params = call.params(CompareRequest::parameters()),
                           .options = call.run_options(default_out)};
    for (const std::string& names : call.all("--reports"))
        std::ranges::move(split_commas(names), std::back_inserter(request.reports));
    return summarise(call.engine().compare(request), call.format, call);
}

} // namespace

Commands graph_commands() {
    const Option graph{"GRAPH", "A graph's JSON file.", Option::one, true};
    const Option set{"--set", "Change a parameter: NODE.PARAM=VALUE.", Option::many};
    const Option out{"--out",
                     fmt::format("The folder for results. The default is {}.", default_out)};
    std::vector<Option> compare = options_for(CompareRequest::parameters());
    std::ranges::find(compare, "--paired", &Option::name)->kind = Option::flag;
    compare.insert(
        compare.begin(),
        {{"REFERENCE", "Real music: a file, folder, quoted glob or archive. NAME=PATH labels it.",
          Option::one, true},
         {"CANDIDATE", "The sets to judge.", Option::many, true},
         {"--train", "What the candidates' models were trained on, for the copy audit."},
         {"--primers", "The openings or tracks that the models were given, to be left out."},
         out,
         {"--reports",
          "Report plugins to run as well as the default ones. --set reaches any report: "
          "html_report.pieces=0.",
          Option::many}});
    return {
        {"run",
         "Run a graph.",
         {graph,
          out,
          set,
          {"--only", "Run this node or vertex alone, with what it needs.", Option::many},
          {"--on", "Where models and samples are made: local, the default, or slurm."},
          {"--allow-overwrite", "Let the graph replace earlier output outside --out.",
           Option::flag},
          no_cache_option,
          allow_commands_option},
         run_graph},
        {"job",
         "Do one job of a run on Slurm. The job's script calls this.",
         {{"FOLDER", "The job's folder in the cache.", Option::one, true}, allow_commands_option},
         run_job},
        {"check",
         "Check a graph, and list its vertices and where they write.",
         {graph, out, set, {"--dot", "Print it for Graphviz.", Option::flag}},
         check_graph},
        {"compare", "Rank sets of pieces by how close they are to a reference.", compare,
         compare_corpora}};
}

} // namespace rostrum::cli
