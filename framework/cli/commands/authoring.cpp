#include "cli/command.hpp"
#include "cli/table.hpp"

#include <support/json_text.hpp>

#include <fmt/ranges.h>

namespace rostrum::cli {
namespace {

int list_plugins(const Call& call) {
    const std::string name = call.one("NAME");
    const Value manifests = call.engine().plugins(name);
    const bool is_one = manifests.size() == 1 && manifests.items()[0]["name"] == name;
    if (!name.empty() && (manifests.size() == 0 || (is_one && call.format == Format::table))) {
        fmt::print("{}", call.engine().describe(name));
        return 0;
    }
    Table table{{"name", "kind", "version", "groups", "summary"}};
    for (const Value& plugin : manifests.items()) {
        table.rows.push_back({plugin["name"], plugin["kind"], plugin["version"],
                              fmt::to_string(fmt::join(texts_of(plugin["groups"]), ",")),
                              plugin["summary"]});
    }
    call.format == Format::json ? print_json(is_one ? manifests.items()[0] : manifests)
                                : table.print(call.format);
    return 0;
}

int new_plugin(const Call& call) {
    const bool is_neural = call.has("--neural");
    if (is_neural && call.one("KIND") != "generator")
        throw UsageError("--neural belongs to `rostrum new generator`");
    call.engine().start_plugin(is_neural ? "neural-generator" : call.one("KIND"), {},
                               call.one("NAME"));
    fmt::println("Wrote {0}/. Edit {0}/{0}.cpp, then:\n\n  cmake -S {0} -B {0}/build && cmake "
                 "--build {0}/build\n"
                 "  ctest --test-dir {0}/build\n  rostrum plugins {0} --plugin-path {0}/build",
                 call.one("NAME"));
    return 0;
}

int verify_plugins(const Call& call) {
    Table table{{"plugin", "check", "result"}};
    bool passed = true;
    for (const auto& [plugin, check, failure] : call.engine().verify(
             {call.all("NAME"), call.assignments("--set"), call.has(allow_commands_option.name)})) {
        table.rows.push_back({plugin, check, failure.empty() ? "ok" : "FAILED: " + failure});
        passed = passed && failure.empty();
    }
    table.print(call.format);
    return passed ? 0 : 1;
}

int write_reference(const Call& call) {
    for (const fs::path& file : call.engine().write_reference(call.one("--out")))
        fmt::println("Wrote {}", file.string());
    return 0;
}

} // namespace

Commands authoring_commands() {
    return {{"plugins",
             "List the plugins, or describe one.",
             {{"NAME", "A plugin, a group or a node."}},
             list_plugins},
            {"new",
             "Start a plugin of your own.",
             {{"KIND", "metric, pair-metric, set-metric, generator, transform or report.",
               Option::one, true},
              {"NAME", "The name of the plugin and of its folder.", Option::one, true},
              {"--neural", "For a generator: start from a network on the generator kit.",
               Option::flag}},
             new_plugin},
            {"verify",
             "Check that a plugin copes with odd pieces and repeats its answers.",
             {{"NAME", "Plugins or groups.", Option::many, true},
              {"--set", "A parameter: PARAM=VALUE.", Option::many},
              allow_commands_option},
             verify_plugins},
            {"reference",
             "Write reference pages and the graph's JSON Schema for the plugins found.",
             {{"--out", "The folder for them.", Option::one, true}},
             write_reference}};
}

} // namespace rostrum::cli
