#include "cli/command.hpp"
#include "cli/console.hpp"
#include "platform/process.hpp"

#include <support/json_text.hpp>
#include <support/names.hpp>

namespace rostrum::cli {
namespace {

std::string option_name(const Parameter& parameter) {
    std::string name = "--" + parameter.name;
    std::ranges::replace(name, '_', '-');
    return name;
}

} // namespace

const std::vector<std::string>& Call::all(const std::string& option) const {
    static const std::vector<std::string> none;
    const auto found = arguments.find(option);
    return found == arguments.end() ? none : found->second;
}

std::string Call::one(const std::string& option, const std::string& fallback) const {
    return has(option) ? all(option).back() : fallback;
}

std::vector<Pieces> Call::sets(const std::string& option) const {
    std::vector<Pieces> sets;
    std::ranges::transform(all(option), std::back_inserter(sets), Pieces::parse);
    return sets;
}

std::optional<Pieces> Call::set(const std::string& option) const {
    return has(option) ? std::optional(Pieces::parse(one(option))) : std::nullopt;
}

Value Call::assignments(const std::string& option) const {
    Value params = Value::object();
    for (const std::string& assignment : all(option)) {
        const auto [name, value] = parse_assignment(assignment);
        params[name] = value;
    }
    return params;
}

RunOptions Call::run_options(const std::string& default_out) const {
    const std::string out = one("--out", default_out);
    if (has("--out") && out.empty()) throw UsageError("--out is empty");
    return {.out = out,
            .seed = seed,
            .uses_cache = !has(no_cache_option.name),
            .allows_commands = has(allow_commands_option.name)};
}

const LogSink& Call::console() const {
    if (!console_.message) console_ = console_sink(is_quiet);
    return console_;
}

Engine& Call::engine() const {
    if (engine_) return *engine_;
    return engine_.emplace(EngineOptions{.threads = threads,
                                         .plugin_path = {plugin_path.begin(), plugin_path.end()},
                                         .log = console(),
                                         .prepare_thread = platform::reserve_signal_stack});
}

std::vector<Option> options_for(const std::vector<Parameter>& parameters) {
    std::vector<Option> options;
    options.reserve(parameters.size());
    for (const Parameter& parameter : parameters)
        options.push_back({option_name(parameter), parameter.help,
                           parameter.is_list ? Option::many : Option::one});
    return options;
}

Value Call::params(const std::vector<Parameter>& parameters) const {
    Value params = Value::object();
    for (const Parameter& parameter : parameters) {
        for (const std::string& text : all(option_name(parameter))) {
            if (!parameter.is_list) {
                params[parameter.name] =
                    parameter.type == Value::Type::text ? text : parse_value(text);
                continue;
            }
            for (const std::string& item :
                 parameter.choices.empty() ? std::vector{text} : split_commas(text))
                params[parameter.name].push_back(item);
        }
    }
    return params;
}

} // namespace rostrum::cli
