#include "cli/command.hpp"

#include <support/names.hpp>

#include <CLI/CLI.hpp>

namespace rostrum::cli {
namespace {

void add_common_options(CLI::App& app, Call& call, std::string& format) {
    const auto common = [](CLI::Option* option) { return option->group("Common options"); };
    common(app.add_option("--seed", call.seed,
                          "The source of all randomness. The default is 0, or the graph's."))
        ->check(CLI::Range(std::int64_t{0}, std::int64_t{1} << 53).description(""));
    common(app.add_option("--threads", call.threads, "The default is all cores."))
        ->check(CLI::Range(1, 4096).description(""));
    common(
        app.add_option("--plugin-path", call.plugin_path, "A folder of plugins, or one library."))
        ->allow_extra_args(false);
    common(app.add_flag("--quiet", call.is_quiet, "No progress; only warnings and errors."));
    common(app.add_option("--format", format, "Of standard output."))
        ->check(CLI::IsMember({"table", "json", "csv"}));
}

void add_option(CLI::App& app, const Option& option, std::vector<std::string>& values) {
    if (option.kind == Option::flag) {
        app.add_flag_callback(option.name, [&values] { values = {"true"}; }, option.help);
        return;
    }
    // Taken raw, since CLI11 would read a glob such as [ab] as a list.
    CLI::Option* added = app.add_option(
                                option.name,
                                [&values](const CLI::results_t& given) {
                                    values = given;
                                    return true;
                                },
                                option.help)
                             ->required(option.is_required)
                             ->type_name(option.name[0] == '-' ? "VALUE" : "");
    if (option.kind != Option::many) return;
    added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    if (option.name[0] != '-') added->expected(1, CLI::detail::expected_max_vector_size);
}

/// CLI11 would only list what it did not expect; users get the nearest valid name.
void refuse_unknown_names(const CLI::App& root, std::span<char*> arguments) {
    const CLI::App* app = &root;
    while (!app->get_subcommands().empty()) app = app->get_subcommands().front();
    for (const std::string& extra : root.remaining(true)) {
        std::vector<std::string> valid;
        if (extra.starts_with("--")) {
            for (const CLI::App* level = app; level; level = level->get_parent()) {
                for (const CLI::Option* option : level->get_options()) {
                    if (!option->get_lnames().empty()) valid.push_back(option->get_name());
                }
            }
            throw unknown_name("option", extra.substr(0, extra.find('=')), valid);
        }
        for (const CLI::App* command : app->get_subcommands({}))
            valid.push_back(command->get_name());
        if (!valid.empty()) throw unknown_name("command", extra, valid);
    }
    if (arguments.size() == 1) throw UsageError("no command given\n\n" + root.help());
}

} // namespace

const Command* parse_arguments(const Commands& commands, std::span<char*> arguments, Call& call) {
    CLI::App root("Trains symbolic-music generators and judges what they write.", "rostrum");
    root.fallthrough()->require_subcommand(1)->set_version_flag("--version",
                                                                "rostrum " ROSTRUM_VERSION);
    std::string format = "table";
    add_common_options(root, call, format);
    const Command* chosen = nullptr;
    for (const Command& command : commands) {
        CLI::App* parent = &root;
        const std::size_t space = command.name.find(' ');
        if (space != std::string::npos) {
            const std::string family = command.name.substr(0, space);
            parent = root.get_subcommand_no_throw(family);
            if (!parent) parent = root.add_subcommand(family)->require_subcommand(1);
            parent->description(parent->get_description() +
                                (parent->get_description().empty() ? "" : " ") + command.summary);
        }
        CLI::App* app = parent->add_subcommand(command.name.substr(space + 1), command.summary);
        app->subcommand_fallthrough(false)->callback([&] { chosen = &command; });
        app->footer(
            "Also: --seed, --threads, --plugin-path, --quiet, --format. See rostrum --help.");
        for (const Option& option : command.options)
            add_option(*app, option, call.arguments[option.name]);
    }
    try {
        root.parse(static_cast<int>(arguments.size()), arguments.data());
    } catch (const CLI::Success& request) {
        root.exit(request);
        const auto* generator = root.get_subcommands().empty()
                                    ? nullptr
                                    : root.get_subcommands()[0]->get_option_no_throw("GENERATOR");
        if (generator && generator->count() > 0)
            std::cout << '\n' << call.engine().describe(generator->results()[0]);
        return nullptr;
    } catch (const CLI::ParseError& error) {
        refuse_unknown_names(root, arguments);
        throw UsageError(std::string(error.what()) + "; see --help");
    }
    call.format = format == "json" ? Format::json : format == "csv" ? Format::csv : Format::table;
    return chosen;
}

} // namespace rostrum::cli
