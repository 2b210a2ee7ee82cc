#include "cli/command.hpp"
#include "cli/table.hpp"

#include <fmt/format.h>

namespace rostrum::cli {
namespace {

int build_survey(const Call& call) {
    const auto [key, written] =
        call.engine().build_survey({.systems = call.sets("SET"),
                                    .params = call.params(SurveyRequest::parameters()),
                                    .asks_quality_only = call.has("--quality-only"),
                                    .seed = call.seed.value_or(0),
                                    .out = call.one("--out")});
    Table table{{"file", "for"}};
    for (const fs::path& file : written)
        table.rows.push_back({file.string(), file == key ? "you alone" : "listeners"});
    table.print(call.format);
    return 0;
}

void print_analysis(const results::SurveyAnalysis& analysis, Format format) {
    if (format == Format::json) return print_json(to_value(analysis));
    Table means{{"question", "system", "mean", "low", "high", "experienced", "inexperienced"}};
    Table tests{{"question", "a", "b", "difference", "low", "high", "p_adjusted"}};
    for (const results::QuestionAnalysis& question : analysis.questions) {
        for (const results::SystemRatings& system : question.systems) {
            means.rows.push_back({question.name, system.name, system.all.mean,
                                  system.all.interval.low, system.all.interval.high,
                                  system.experienced.mean, system.inexperienced.mean});
        }
        for (const results::SystemDifference& pair : question.differences) {
            tests.rows.push_back({question.name, pair.a, pair.b, pair.difference, pair.interval.low,
                                  pair.interval.high, pair.p_adjusted});
        }
    }
    means.print(format);
    if (format == Format::csv || tests.rows.empty()) return;
    fmt::println("");
    tests.print();
}

int analyse_survey(const Call& call) {
    const auto& answers = call.all("ANSWERS");
    print_analysis(call.engine().analyse_survey(
                       {call.one("--key"), {answers.begin(), answers.end()}, call.one("--out")}),
                   call.format);
    return 0;
}

} // namespace

Commands survey_commands() {
    std::vector<Option> building{
        {"SET", "The pieces of each system, as PATH or NAME=PATH.", Option::many, true},
        {"--out", "The folder for the page and its key.", Option::one, true},
        {"--quality-only", "Ask for musical quality alone, without theme and completeness.",
         Option::flag}};
    std::ranges::move(options_for(SurveyRequest::parameters()), std::back_inserter(building));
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
