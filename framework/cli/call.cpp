#include "cli/command.hpp"
#include "cli/console.hpp"
#include "corpus/listing.hpp"
#include "graph/description.hpp"
#include "platform/process.hpp"

#include <support/names.hpp>

namespace rostrum::cli {
namespace {

std::string option_name(const registry::ParamSpec& spec) {
    std::string name = "--" + spec.name;
    std::ranges::replace(name, '_', '-');
    return name;
}

/// Folders such as `lr=0.1` are common, so an argument that names something is taken whole.
Pieces parse_set(const std::string& argument) {
    const std::size_t equals = argument.find('=');
    const bool is_labelled =
        equals != std::string::npos && equals > 0 && argument.find('/') > equals &&
        !fs::exists(argument) &&
        to_status([&] { corpus::list_files(argument); }).code == ROSTRUM_BAD_PARAMETER;
    return is_labelled ? Pieces{argument.substr(equals + 1), argument.substr(0, equals)}
                       : Pieces{argument};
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
    std::ranges::transform(all(option), std::back_inserter(sets), parse_set);
    return sets;
}

std::optional<Pieces> Call::set(const std::string& option) const {
    return has(option) ? std::optional(parse_set(one(option))) : std::nullopt;
}

Value Call::assignments(const std::string& option) const {
    Value params = Value::object();
    for (const std::string& assignment : all(option)) {
        const auto [name, value] = graph::parse_assignment(assignment);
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

Value parse_value(const std::string& text) {
    return graph::parse_assignment("=" + text).second;
}

std::vector<Option> options_for(const registry::ParamSpecs& specs) {
    std::vector<Option> options;
    for (const auto& spec : specs)
        options.push_back(
            {option_name(spec), spec.help, spec.is_list ? Option::many : Option::one});
    return options;
}

Value Call::params(const registry::ParamSpecs& specs) const {
    Value params = Value::object();
    for (const auto& spec : specs) {
        for (const std::string& text : all(option_name(spec))) {
            if (!spec.is_list) {
                params[spec.name] = spec.type == Value::Type::text ? text : parse_value(text);
                continue;
            }
            for (const std::string& item :
                 spec.choices.empty() ? std::vector{text} : split_commas(text))
                params[spec.name].push_back(item);
        }
    }
    return params;
}

} // namespace rostrum::cli
