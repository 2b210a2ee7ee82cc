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
                                    .out = call.one("--out"),
                                    .reference = call.set("--reference")});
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
    Table shares{{"listeners", "share", "low", "high"}};
    Table judge{{"judge on", "rho", "low", "high", "same_order", "low", "high", "pairs_agreed"}};
    const auto add_share = [&](const std::string& what,
                               const std::optional<results::Share>& share) {
        if (share)
            shares.rows.push_back({what, share->mean, share->interval.low, share->interval.high});
    };
    for (const results::QuestionAnalysis& question : analysis.questions) {
        for (const results::SystemRatings& system : question.systems) {
            means.rows.push_back({question.name, system.name, system.all.mean,
                                  system.all.interval.low, system.all.interval.high,
                                  system.experienced.mean, system.inexperienced.mean});
            add_share(fmt::format("tell {} from human", system.name), system.accuracy);
        }
        for (const results::SystemDifference& pair : question.differences) {
            tests.rows.push_back({question.name, pair.a, pair.b, pair.difference, pair.interval.low,
                                  pair.interval.high, pair.p_adjusted});
            add_share(fmt::format("prefer {} to {}", pair.a, pair.b), pair.preference);
        }
        if (const auto& own = question.judge) {
            judge.rows.push_back(
                {question.name, own->rho, own->interval.low, own->interval.high,
                 own->same_order.mean, own->same_order.interval.low, own->same_order.interval.high,
                 fmt::format("{} of {}", own->pairs_agreed, own->pairs_told_apart)});
        }
    }
    means.print(format);
    if (format == Format::csv) return;
    for (const Table* table : {&tests, &shares, &judge}) {
        if (table->rows.empty()) continue;
        fmt::println("");
        table->print();
    }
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
        {"--reference", "Real music, so that the analysis can say how well the judge agrees."},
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
