#pragma once

#include <rostrum/engine.hpp>
#include <support/files.hpp>

#include <fmt/format.h>

#include <charconv>
#include <map>

namespace rostrum::cli {

enum class Format { table, json, csv };

/// The arguments that a command was given, and what it may need to act on them.
class Call {
public:
    /// The keys are options, such as "--out" or "GRAPH".
    std::map<std::string, std::vector<std::string>> arguments;
    std::optional<std::uint64_t> seed;
    int threads = 0;
    std::vector<std::string> plugin_path;
    bool is_quiet = false;
    Format format = Format::table;

    bool has(const std::string& option) const { return !all(option).empty(); }
    std::string one(const std::string& option, const std::string& fallback = {}) const;
    const std::vector<std::string>& all(const std::string& option) const;
    /// Throws `UsageError` unless the option is absent or a number of that type within the limits.
    template <class Number>
    Number number(const std::string& option, Number fallback, Number min, Number max) const {
        if (!has(option)) return fallback;
        const std::string text = one(option);
        Number value{};
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        if (error == std::errc() && end == text.data() + text.size() && value >= min &&
            value <= max)
            return value;
        throw UsageError(fmt::format("{} must be {} from {} to {}, not '{}'", option,
                                     std::integral<Number> ? "an integer" : "a number", min, max,
                                     text));
    }

    /// The sets that an option names, each as `PATH` or `NAME=PATH`.
    std::vector<Pieces> sets(const std::string& option) const;
    std::optional<Pieces> set(const std::string& option) const;
    /// The parameters that were given through `options_for(parameters)`.
    Value params(const std::vector<Parameter>& parameters) const;
    /// The parameters that an option gave, each as `PARAM=VALUE`.
    Value assignments(const std::string& option) const;
    RunOptions run_options(const std::string& default_out = {}) const;

    /// Both are made at the first need, from the common options.
    const LogSink& console() const;
    Engine& engine() const;
    void inform(std::string_view message) const { console().message(LogLevel::info, message); }

private:
    mutable LogSink console_;
    mutable std::optional<Engine> engine_;
};

struct Option {
    enum Kind { flag, one, many };

    /// "--name", or in capitals for a positional argument.
    std::string name;
    std::string help;
    Kind kind = one;
    bool is_required = false;
};

/// An option for each parameter.
std::vector<Option> options_for(const std::vector<Parameter>& parameters);

inline const Option no_cache_option{"--no-cache", "Make models and samples anew, and keep none.",
                                    Option::flag};
inline const Option allow_commands_option{"--allow-commands", "Let plugins run other programs.",
                                          Option::flag};

struct Command {
    /// One word, or two for a member of a family such as "cache list".
    std::string name;
    std::string summary;
    std::vector<Option> options;
    /// Returns the exit status.
    std::function<int(const Call&)> run;
};

using Commands = std::vector<Command>;

Commands graph_commands();
Commands judge_commands();
Commands feature_commands();
Commands model_commands();
Commands authoring_commands();
Commands cache_commands();
Commands render_commands();
Commands survey_commands();

/// Fills `call` and returns the command, or null after printing help or the version.
/// Throws `UsageError`.
const Command* parse_arguments(const Commands& commands, std::span<char*> arguments, Call& call);

} // namespace rostrum::cli
