#include "cli/command.hpp"
#include "cli/table.hpp"

#include <results/wording.hpp>

#include <fmt/format.h>

#include <ranges>

namespace rostrum::cli {
namespace {

void print_pieces_as_json(const Judgement& judgement) {
    Value tree = Value::object({{"pieces", Value::list()}, {"skipped", Value::list()}});
    for (const auto& [name, set, score, aspects, is_malformed, findings] : judgement.pieces) {
        Value piece = Value::object(
            {{"name", name}, {"set", set}, {"score", score}, {"malformed", is_malformed}});
        for (const auto& [aspect, own] : aspects) piece["aspects"][aspect] = own;
        piece["findings"] = Value::list();
        for (const results::Finding& finding : findings)
            piece["findings"].push_back(to_value(finding));
        tree["pieces"].push_back(std::move(piece));
    }
    for (const auto& [name, reason] : judgement.skipped)
        tree["skipped"].push_back(Value::object({{"name", name}, {"reason", reason}}));
    print_json(tree);
}

/// A row for each of the worst three findings of each piece.
Table findings_table(const Judgement& judgement) {
    constexpr std::size_t most_shown = 3;
    Table table{{"set", "name", "bars", "track", "aspect", "finding"}};
    for (const JudgedPiece& piece : judgement.pieces) {
        for (const results::Finding& finding : piece.findings | std::views::take(most_shown)) {
            table.rows.push_back({piece.set, piece.name, results::wording::bars(finding),
                                  finding.track.value_or("all"), finding.aspect, finding.text});
        }
    }
    return table;
}

std::string in_one_line(std::span<const results::Finding> findings) {
    std::string line;
    for (const results::Finding& finding : findings)
        line += fmt::format("{}{}: {}", line.empty() ? "" : " ", results::wording::place(finding),
                            finding.text);
    return line;
}

void print_pieces(const Judgement& judgement, Format format) {
    if (format == Format::json) return print_pieces_as_json(judgement);
    const auto figure = [&](double score) {
        return format == Format::table ? Value(fmt::format("{:.3f}", score)) : Value(score);
    };
    Table table{{"set", "name", "score"}};
    for (const auto& [name, set, score, aspects, is_malformed, findings] : judgement.pieces) {
        auto& row = table.rows.emplace_back(std::vector<Value>{set, name, figure(score)});
        for (const auto& [aspect, own] : aspects) {
            if (std::ranges::count(table.header, aspect) == 0) table.header.push_back(aspect);
            row.resize(table.header.size());
            row[std::ranges::find(table.header, aspect) - table.header.begin()] = figure(own);
        }
    }
    for (auto& row : table.rows) row.resize(table.header.size());
    if (format == Format::csv) {
        table.header.emplace_back("findings");
        for (std::size_t i = 0; i < table.rows.size(); ++i)
            table.rows[i].emplace_back(in_one_line(judgement.pieces[i].findings));
    }
    table.print(format);
    const Table findings = format == Format::table ? findings_table(judgement) : Table();
    if (findings.rows.empty()) return;
    fmt::println("");
    findings.print();
}

int judge_pieces(const Call& call) {
    const Judgement judgement = call.engine().judge(
        {.reference = *call.set("REFERENCE"),
         .sets = call.sets("PATH"),
         .params = call.params(JudgeRequest::parameters()),
         .keep_best = call.number<std::size_t>("--keep-best", 0, 1, 1'000'000'000),
         .options = call.run_options()});
    print_pieces(judgement, call.format);
    if (call.format == Format::table && !judgement.written.empty())
        fmt::println("\nWrote {} pieces to {}", judgement.written.size(), shown(call.one("--out")));
    return 0;
}

} // namespace

Commands judge_commands() {
    std::vector<Option> options{
        {"REFERENCE", "Real music: a file, folder, quoted glob or archive.", Option::one, true},
        {"PATH", "The pieces to score.", Option::many, true},
        {"--keep-best", "Copy so many of the best pieces to --out."},
        {"--out", "The folder for the best pieces."}};
    std::ranges::move(options_for(JudgeRequest::parameters()), std::back_inserter(options));
    return {{"judge", "Score each piece against a reference, and say where it goes wrong.", options,
             judge_pieces}};
}

} // namespace rostrum::cli
