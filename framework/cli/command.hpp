#pragma once

#include "graph/executor.hpp"

#include <functional>

namespace rostrum::cli {

enum class Format { table, json, csv };

/// The arguments that a command was given, and what it may need to act on them.
class Call {
public:
    /// By option, such as "--out" or "GRAPH".
    std::map<std::string, std::vector<std::string>> arguments;
    std::optional<std::uint64_t> seed;
    int threads = 0;
    std::vector<std::string> plugin_path;
    bool is_quiet = false;
    Format format = Format::table;

    bool has(const std::string& option) const { return !all(option).empty(); }
    std::string one(const std::string& option, const std::string& fallback = {}) const;
    const std::vector<std::string>& all(const std::string& option) const;

    /// Reads the manifests on first use.
    const graph::Installation& installation() const;

    /// Runs a graph, with the common options that this command has.
    graph::Outcome run(const graph::Plan& plan, const fs::path& out = {}) const;
    /// An empty graph whose paths start in the working folder.
    graph::Description new_graph() const { return {.seed = seed.value_or(0)}; }

private:
    mutable std::optional<graph::Installation> installation_;
};

/// The folder above the program's own, which holds `include`, `lib` and `share`.
fs::path install_prefix();

/// A `corpus` node from `PATH` or `NAME=PATH`, added under a name of its own, which it returns.
std::string add_corpus(graph::Description& graph, const std::string& argument);

struct Option {
    enum Kind { flag, one, many };

    /// "--name", or in capitals for a positional argument.
    std::string name;
    std::string help;
    Kind kind = one;
    bool is_required = false;
};

/// An option for each parameter, and the parameters that a call gave through them.
std::vector<Option> options_for(const registry::ParamSpecs& specs);
Value params_given(const registry::ParamSpecs& specs, const Call& call);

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
Commands feature_commands();
Commands model_commands();
Commands authoring_commands();
Commands cache_commands();
Commands survey_commands();

/// Fills `call` and returns the command, or null after printing help or the version.
/// Throws `UsageError`.
const Command* parse_arguments(const Commands& commands, std::span<char*> arguments, Call& call);

} // namespace rostrum::cli
