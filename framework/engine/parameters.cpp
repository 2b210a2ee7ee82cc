#include "engine/parameters.hpp"

#include "graph/metric_list.hpp"
#include "survey/build.hpp"

#include <rostrum/requests.hpp>

#include <fmt/format.h>

namespace rostrum {
namespace {

std::vector<Parameter> parameters_of(const registry::ParamSpecs& specs) {
    std::vector<Parameter> parameters;
    parameters.reserve(specs.size());
    for (const registry::ParamSpec& spec : specs)
        parameters.push_back({spec.name, spec.help, spec.type, spec.is_list, spec.choices});
    return parameters;
}

} // namespace

registry::ParamSpecs engine::survey_params() {
    const survey::SurveyOptions usual;
    registry::ParamSpecs params{
        graph::declare::integer(
            "songs", fmt::format("From each set. The default is {}.", usual.songs).c_str(),
            usual.songs, 1, 1000),
        graph::declare::integer("per_listener",
                                "Give each listener only so many songs of each set.", {}, 1, 1000),
        graph::declare::text("task",
                             "What listeners do: `ratings` from 1 to 5 (the default), a `choice` "
                             "between two, or say whether a `human` wrote it.",
                             "ratings", {"ratings", "choice", "human"}),
        graph::declare::text("human", "For that task, the name of the set that people wrote."),
        graph::declare::text("sound",
                             "What plays: the page's `plain` synthesiser (the default), a "
                             "SoundFont's `piano`, or each song's own `instruments`.",
                             {}, {"plain", "piano", "instruments"}),
        graph::declare::text("soundfont", "An .sf2 or .sf3 file in place of the installed one. It "
                                          "makes `piano` the default sound."),
        graph::declare::number("seconds", "Cut each song after this long.", {}, 1, 3600),
        graph::declare::text("title", "The heading that listeners see.", usual.title)};
    std::ranges::move(graph::measuring_params(), std::back_inserter(params));
    return params;
}

std::vector<Parameter> CompareRequest::parameters() {
    return parameters_of(graph::comparing_params());
}

std::vector<Parameter> MeasureRequest::parameters() {
    return parameters_of(graph::measuring_params());
}

std::vector<Parameter> JudgeRequest::parameters() {
    std::vector<Parameter> all = MeasureRequest::parameters();
    // A profile is a paper's method, which scores no single piece.
    std::erase_if(all, [](const Parameter& parameter) { return parameter.name == "profile"; });
    return all;
}

std::vector<Parameter> SurveyRequest::parameters() {
    return parameters_of(engine::survey_params());
}

} // namespace rostrum
