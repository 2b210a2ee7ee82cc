#include "engine/parameters.hpp"
#include "engine/session.hpp"
#include "engine/sets.hpp"
#include "graph/metric_list.hpp"
#include "graph/services.hpp"
#include "runtime/log.hpp"
#include "store/output.hpp"
#include "survey/analysis.hpp"
#include "survey/build.hpp"

#include <support/json_text.hpp>

#include <fmt/format.h>

namespace rostrum {
namespace {

/// Runs the report that the installed defaults name for `purpose`. `songs` are all that it can ask
/// for.
void write_survey_report(const graph::Installation& installation, const char* purpose,
                         const Value& tree, std::span<Score> songs, store::Output& output) {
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

survey::SurveyOptions survey_options(const SurveyRequest& request,
                                     const graph::Installation& installation) {
    const Value params = registry::check_params(engine::survey_params(), request.params);
    const auto measuring =
        graph::resolve_metrics(params, graph::Purpose::measuring, installation, {});
    if (!measuring.set_metrics.empty()) {
        throw UsageError(fmt::format("'{}' is a set metric, which has no value for one song",
                                     measuring.set_metrics[0].label));
    }
    survey::SurveyOptions options{.seed = request.seed,
                                  .title = params["title"].text(),
                                  .songs = static_cast<std::size_t>(params["songs"].integer()),
                                  .seconds =
                                      params["seconds"].is_null() ? 0 : params["seconds"].number(),
                                  .quality_alone = request.asks_quality_only,
                                  .tracks = measuring.tracks,
                                  .metrics = measuring.metrics};
    const std::vector<std::string> names = engine::names_of(request.systems);
    for (std::size_t i = 0; i < names.size(); ++i)
        options.systems.push_back({names[i], engine::open_set(request.systems[i])});
    return options;
}

} // namespace

SurveyFiles Engine::build_survey(const SurveyRequest& request) {
    engine::Session session(*state_);
    if (request.out.empty()) throw UsageError("a survey needs a folder to write to");
    const graph::Installation& installation = session.installation();
    survey::Survey built =
        survey::build(survey_options(request, installation), graph::services_for("survey"));
    const fs::path key = request.out / "key.json";
    store::Output output(request.out, "survey");
    if (fs::exists(key) && survey::read_key(key).survey != built.key.survey) {
        throw UsageError(fmt::format(
            "{} is the key of another survey, whose answers need it; choose another folder",
            key.string()));
    }
    write_survey_report(installation, "survey_page", survey::blind_description(built.key),
                        built.songs, output);
    output.write("key.json", to_json(survey::describe(built.key), 1) + "\n");
    return {key, output.publish()};
}

results::SurveyAnalysis Engine::analyse_survey(const AnalysisRequest& request) {
    engine::Session session(*state_);
    const survey::Key key = survey::read_key(request.key);
    const survey::Answers answers = survey::read_answers(key, request.answers);
    for (const auto& [file, reason] : answers.left_out)
        log::warn(fmt::format("left out {}: {}", file, reason));
    if (answers.listeners.empty()) throw Error("no file holds complete answers to this survey");
    log::info(fmt::format("listeners counted: {}", answers.listeners.size()));
    results::SurveyAnalysis analysis = survey::analyse(key, answers);
    if (!request.out.empty()) {
        store::Output output(request.out, "survey-analysis");
        const Value tree = to_value(analysis);
        write_survey_report(session.installation(), "survey_report", tree, {}, output);
        output.write("analysis.json", to_json(tree, 1) + "\n");
        for (const fs::path& file : output.publish())
            log::info(fmt::format("wrote {}", file.string()));
    }
    return analysis;
}

} // namespace rostrum
