#include "cli/command.hpp"
#include "cli/summary.hpp"
#include "cli/table.hpp"

#include <support/json_text.hpp>

#include <fmt/format.h>

namespace rostrum::cli {
namespace {

int print_figures(const Value& figures, const Call& call) {
    Table table{{"figure", "value"}};
    for (const std::string& name : figures.keys()) table.rows.push_back({name, figures[name]});
    call.format == Format::json ? print_json(figures) : table.print(call.format);
    call.inform("Wrote " + call.one("--out"));
    return 0;
}

int train_model(const Call& call) {
    return print_figures(call.engine().train({.generator = call.one("GENERATOR"),
                                              .corpus = call.set("CORPUS"),
                                              .valid = call.set("--valid"),
                                              .params = call.assignments("--set"),
                                              .options = call.run_options(),
                                              .from = call.one("--from")}),
                         call);
}

int extend_model(const Call& call) {
    return print_figures(
        call.engine().extend({call.one("MODEL"), *call.set("CORPUS"), call.run_options()}), call);
}

int generate_pieces(const Call& call) {
    Value params = call.assignments("--set");
    params["count"] = parse_value(call.one("--count"));
    return summarise(call.engine().generate({.model = call.one("MODEL"),
                                             .primers = call.set("--primers"),
                                             .params = params,
                                             .options = call.run_options()}),
                     call.format == Format::csv ? Format::table : call.format, call);
}

int score_pieces(const Call& call) {
    const Likelihoods all = call.engine().score({call.one("MODEL"), *call.set("CORPUS")});
    Table table{{"name", "nll", "tokens"}};
    Value tree = Value::object({{"nll", all.nll},
                                {"tokens", all.tokens},
                                {"pieces", Value::list()},
                                {"skipped", Value::list()}});
    for (const auto& [name, nll, tokens] : all.pieces) {
        table.rows.push_back({name, nll, tokens});
        tree["pieces"].push_back(Value::object({{"name", name}, {"nll", nll}, {"tokens", tokens}}));
    }
    for (const auto& [name, reason] : all.skipped)
        tree["skipped"].push_back(Value::object({{"name", name}, {"reason", reason}}));
    call.format == Format::json ? print_json(tree) : table.print(call.format);
    if (call.format == Format::table)
        fmt::println("\n{:.4f} nats a token, over {} tokens", all.nll, all.tokens);
    return 0;
}

} // namespace

Commands model_commands() {
    const Option set{"--set", "A parameter: PARAM=VALUE. `rostrum plugins NAME` lists them.",
                     Option::many};
    const Option model{"MODEL", "A model's folder.", Option::one, true};
    const Option model_out{"--out", "The folder for the model.", Option::one, true};
    return {
        {"train",
         "Train a generator and print its held-out figures.",
         {{"GENERATOR", "A generator plugin.", Option::one, true},
          {"CORPUS", "A file, folder, quoted glob or archive."},
          model_out,
          {"--valid", "Held-out pieces. The default is a tenth of the corpus."},
          {"--from", "A model of this generator to fine-tune."},
          set,
          no_cache_option,
          allow_commands_option},
         train_model},
        {"generate",
         "Write pieces from a model.",
         {model,
          {"--count", "How many pieces.", Option::one, true},
          {"--out", "The folder for them.", Option::one, true},
          {"--primers", "Pieces to continue, accompany or reconstruct."},
          set,
          no_cache_option,
          allow_commands_option},
         generate_pieces},
        {"score",
         "Print how unlikely a model finds each piece, in nats a token.",
         {model, {"CORPUS", "A file, folder, quoted glob or archive.", Option::one, true}},
         score_pieces},
        {"extend",
         "Add pieces to a model's database without training again.",
         {model, {"CORPUS", "The pieces to add.", Option::one, true}, model_out, no_cache_option},
         extend_model}};
}

} // namespace rostrum::cli
