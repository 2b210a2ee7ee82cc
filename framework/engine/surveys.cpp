#include "engine/parameters.hpp"
#include "engine/session.hpp"
#include "engine/sets.hpp"
#include "graph/audio.hpp"
#include "graph/metric_list.hpp"
#include "graph/services.hpp"
#include "runtime/log.hpp"
#include "store/output.hpp"
#include "survey/analysis.hpp"
#include "survey/blinding.hpp"

#include <support/json_text.hpp>

#include <boost/beast/core/detail/base64.hpp>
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

survey::Sound sound_of(const Value& params) {
    if (params["sound"] == "instruments") return survey::Sound::instruments;
    if (params["soundfont"].is_null())
        return params["sound"] == "piano" ? survey::Sound::piano : survey::Sound::plain;
    if (params["sound"] == "plain") throw UsageError("--sound plain uses no --soundfont");
    return survey::Sound::piano;
}

/// An MP3 file of each song in base 64, by its id.
Value recordings_of(std::span<Score> songs, const Value& soundfont,
                    const graph::Installation& installation) {
    const registry::Manifest& plugin = graph::renderer(installation);
    Value params = Value::object({{"encoding", "mp3"}, {"loudness", "even"}});
    if (!soundfont.is_null()) params["soundfont"] = soundfont;
    std::map<std::string, std::string> files;
    graph::render({&plugin, registry::check_params(plugin.params, params)}, songs,
                  [&](const std::string& name, std::string_view bytes, WriteMode) {
                      files[fs::path(name).stem()] += bytes;
                  });
    namespace base64 = boost::beast::detail::base64;
    Value recordings = Value::object();
    for (const auto& [id, bytes] : files) {
        std::string text(base64::encoded_size(bytes.size()), 0);
        base64::encode(text.data(), bytes.data(), bytes.size());
        recordings[id] = std::move(text);
    }
    return recordings;
}

void ask_judge(Engine& engine, survey::Survey& built, std::vector<Score> reference,
               std::uint64_t seed) {
    const Judgement judgement = engine.judge({.reference = {std::move(reference), "reference"},
                                              .sets = {{built.songs, "songs"}},
                                              .options = {.seed = seed}});
    std::map<std::string, double> scores;
    for (const JudgedPiece& piece : judgement.pieces) scores[piece.name] = piece.score;
    for (survey::Song& song : built.key.songs) {
        if (scores.contains(song.id)) song.judge = scores[song.id];
    }
}

survey::SurveyOptions survey_options(const SurveyRequest& request, const Value& params,
                                     const graph::Installation& installation) {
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
                                  .design = results::survey_design(params),
                                  .sound = sound_of(params),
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
    if (request.systems.empty()) throw UsageError("a survey needs a set of pieces");
    const Value params = registry::check_params(engine::survey_params(), request.params);
    const survey::SurveyOptions options = survey_options(request, params, installation);
    survey::Survey built = survey::build(options, graph::services_for("survey"));
    const fs::path key = request.out / "key.json";
    store::Output output(request.out, "survey");
    if (fs::exists(key) && survey::read_key(key).survey != built.key.survey) {
        throw UsageError(fmt::format(
            "{} is the key of another survey, whose answers need it; choose another folder",
            key.string()));
    }
    if (request.reference)
        ask_judge(*this, built,
                  survey::reference_for(built, engine::open_set(*request.reference), options),
                  request.seed);
    Value page = survey::blind_description(built.key);
    std::vector<Score> songs = survey::blind_songs(built, options.sound);
    for (const Score& song : songs) page["songs"].push_back(song.name);
    if (options.sound != survey::Sound::plain)
        page["recordings"] = recordings_of(songs, params["soundfont"], installation);
    write_survey_report(installation, "survey_page", page, songs, output);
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
    if (!analysis.questions[0].judge)
        log::info("to see how well the judge agrees, repeat `survey build` with --reference; the "
                  "answers still count");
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
