#include "cli/command.hpp"
#include "cli/table.hpp"
#include "graph/metric_list.hpp"
#include "graph/services.hpp"
#include "runtime/log.hpp"
#include "store/output.hpp"
#include "survey/analysis.hpp"
#include "survey/build.hpp"

#include <support/json_text.hpp>

#include <fmt/format.h>

namespace rostrum::cli {
namespace {

registry::ParamSpecs survey_params() {
    const survey::Plan usual;
    return {graph::declare::integer(
                "songs", fmt::format("From each set. The default is {}.", usual.songs).c_str(),
                usual.songs, 1, 100),
            graph::declare::number("seconds", "Cut each song after this long.", {}, 1, 3600),
            graph::declare::text("title", "The heading that listeners see.", usual.title)};
}

/// Runs the report that the installed defaults name for `purpose`. `songs` are all that it can ask
/// for.
void write_survey_report(const Call& call, const char* purpose, const Value& tree,
                         std::span<Score> songs, store::Output& output) {
    const graph::Installation& installation = call.installation();
    const registry::Manifest& plugin =
        installation.plugins.get(installation.defaults[purpose].text(), registry::Kind::report);
    registry::Report({&plugin, registry::check_params(plugin.params, {})})
        .write({.results = &tree,
                .write = [&](const std::string& name, std::string_view bytes,
                             WriteMode mode) { output.write(name, bytes, mode); },
                .pieces =
                    [&](const auto&, const auto&, const registry::Visit& visit) {
                        for (Score& song : songs) visit(song.view());
                    }},
               graph::services_for("survey"));
}

survey::Plan survey_plan(const Call& call) {
    const auto checked = [&](const registry::ParamSpecs& specs) {
        return registry::check_params(specs, params_given(specs, call));
    };
    const Value params = checked(survey_params());
    const auto measuring =
        graph::resolve_metrics(checked(graph::measuring_params()), false, call.installation(), {});
    if (!measuring.set_metrics.empty()) {
        throw UsageError(fmt::format("'{}' is a set metric, which has no value for one song",
                                     measuring.set_metrics[0].label));
    }
    survey::Plan plan{.seed = call.seed.value_or(0),
                      .title = params["title"].text(),
                      .songs = static_cast<std::size_t>(params["songs"].integer()),
                      .seconds = params["seconds"].is_null() ? 0 : params["seconds"].number(),
                      .quality_alone = call.has("--quality-only"),
                      .tracks = measuring.tracks,
                      .metrics = measuring.metrics};
    graph::Description named = call.new_graph();
    for (const std::string& argument : call.all("SET")) {
        const std::string name = add_corpus(named, argument);
        plan.systems.push_back(
            {name, corpus::Corpus::open(named.nodes.back().params["path"].text())});
    }
    return plan;
}

int build_survey(const Call& call) {
    survey::Survey built = survey::build(survey_plan(call), graph::services_for("survey"));
    const fs::path out = call.one("--out");
    const fs::path key = out / "key.json";
    store::Output output(out, "survey");
    if (fs::exists(key) && survey::read_key(key).survey != built.key.survey) {
        throw UsageError(fmt::format(
            "{} is the key of another survey, whose answers need it; choose another folder",
            key.string()));
    }
    write_survey_report(call, "survey_page", survey::blind_description(built.key), built.songs,
                        output);
    output.write("key.json", to_json(survey::describe(built.key), 1) + "\n");
    Table table{{"file", "for"}};
    for (const fs::path& file : output.publish())
        table.rows.push_back({file.string(), file == key ? "you alone" : "listeners"});
    table.print(call.format);
    return 0;
}

Value interval_end(const Value& figures, std::size_t end) {
    return figures["interval"].is_null() ? Value() : figures["interval"].items()[end];
}

void print_analysis(const Value& analysis, Format format) {
    if (format == Format::json) return print_json(analysis);
    Table means{{"question", "system", "mean", "low", "high", "experienced", "inexperienced"}};
    Table tests{{"question", "a", "b", "difference", "low", "high", "p_adjusted"}};
    for (const Value& question : analysis["questions"].items()) {
        for (const Value& system : question["systems"].items()) {
            const Value& all = system["all"];
            means.rows.push_back({question["name"], system["name"], all["mean"],
                                  interval_end(all, 0), interval_end(all, 1),
                                  system["experienced"]["mean"], system["inexperienced"]["mean"]});
        }
        for (const Value& pair : question["differences"].items()) {
            tests.rows.push_back({question["name"], pair["a"], pair["b"], pair["difference"],
                                  interval_end(pair, 0), interval_end(pair, 1),
                                  pair["p_adjusted"]});
        }
    }
    means.print(format);
    if (format == Format::csv || tests.rows.empty()) return;
    fmt::println("");
    tests.print();
}

int analyse_survey(const Call& call) {
    const survey::Key key = survey::read_key(call.one("--key"));
    const std::vector<fs::path> paths(call.all("ANSWERS").begin(), call.all("ANSWERS").end());
    const survey::Answers answers = survey::read_answers(key, paths);
    for (const auto& [file, reason] : answers.left_out)
        log::warn(fmt::format("left out {}: {}", file, reason));
    if (answers.listeners.empty()) throw Error("no file holds complete answers to this survey");
    log::info(fmt::format("listeners counted: {}", answers.listeners.size()));
    const Value analysis = survey::analyse(key, answers);
    if (call.has("--out")) {
        store::Output output(call.one("--out"), "survey-analysis");
        write_survey_report(call, "survey_report", analysis, {}, output);
        output.write("analysis.json", to_json(analysis, 1) + "\n");
        for (const fs::path& file : output.publish())
            log::info(fmt::format("wrote {}", file.string()));
    }
    print_analysis(analysis, call.format);
    return 0;
}

} // namespace

Commands survey_commands() {
    std::vector<Option> building{
        {"SET", "The pieces of each system, as PATH or NAME=PATH.", Option::many, true},
        {"--out", "The folder for the page and its key.", Option::one, true},
        {"--quality-only", "Ask for musical quality alone, without theme and completeness.",
         Option::flag}};
    for (const auto& specs : {survey_params(), graph::measuring_params()})
        std::ranges::move(options_for(specs), std::back_inserter(building));
    return {
        {"survey build", "Make a blind listening test.", building, build_survey},
        {"survey analyze",
         "Analyse its answers.",
         {{"ANSWERS", "The files that listeners saved, or folders of them.", Option::many, true},
          {"--key", "The survey's key.json.", Option::one, true},
          {"--out", "A folder for the analysis, its page and its plots."}},
         analyse_survey}};
}

} // namespace rostrum::cli
