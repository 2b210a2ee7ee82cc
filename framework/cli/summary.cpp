#include "cli/summary.hpp"

#include "cli/console.hpp"
#include "cli/paired_summary.hpp"
#include "cli/study_summary.hpp"
#include "cli/table.hpp"

#include <results/wording.hpp>
#include <support/json_text.hpp>

#include <fmt/format.h>

namespace rostrum::cli {
namespace {

using results::Comparison;
using results::Findings;
using results::Results;
using results::Set;

std::string mean_and_deviation(const results::FeatureSummary& feature) {
    if (feature.mean.is_array) return fmt::format("({} values)", feature.mean.numbers.size());
    const std::string mean = shown(feature.mean.at(0));
    return std::isnan(feature.sd.at(0)) ? mean : mean + " ± " + shown(feature.sd.at(0));
}

std::string count_of(const Set& set) {
    return set.skipped.empty() ? std::to_string(set.pieces)
                               : fmt::format("{} ({} skipped)", set.pieces, set.skipped.size());
}

/// Prints a table after a blank line, unless it has no rows.
void print_below(const Table& table) {
    if (table.rows.empty()) return;
    fmt::println("");
    table.print();
}

/// The aspect of the worst problem or, under a paper's method, the feature that departs most.
Value worst_side(const Comparison& comparison) {
    if (!comparison.problems.empty()) {
        const results::Problem& worst = comparison.problems.front();
        if (!worst.aspect.empty()) return worst.aspect;
        return worst.text == results::wording::little_variety() ? "variety" : "valid share";
    }
    return comparison.departures.empty() ? Value() : comparison.departures.front().feature;
}

Table ranking_table(const Findings& findings) {
    const bool is_audited = std::ranges::any_of(findings.comparisons, [](const Comparison& each) {
        return results::copy_audit(each).has_value();
    });
    Table table{{"Rank", "Candidate", "Pieces", "Valid", "Score", "95% interval", "Ceiling"}};
    if (is_audited) table.header.emplace_back("Copied (real)");
    table.header.emplace_back("Departs most in");
    for (const auto& [rank, comparison, set] : findings.ranked()) {
        auto& row = table.rows.emplace_back(std::vector<Value>{
            rank.rank, rank.candidate, count_of(set), results::wording::percent(rank.valid_share),
            fixed(rank.score), interval(rank.score_interval), fixed(rank.ceiling)});
        if (is_audited) {
            const auto audit = results::copy_audit(comparison).value_or(results::CopyAudit());
            row.emplace_back(fmt::format("{} ({}){}", fixed(audit.copied_share),
                                         fixed(audit.baseline_share),
                                         audit.flagged ? " copies" : ""));
        }
        row.push_back(worst_side(comparison));
    }
    add_paired_columns(table, findings);
    return table;
}

void print_aspects(const Findings& findings) {
    const std::vector<std::string> aspects = findings.aspect_names();
    const bool has_detection = findings.has_detection();
    if (aspects.empty() && !has_detection) return;
    Table table{{"Candidate"}};
    table.header.insert(table.header.end(), aspects.begin(), aspects.end());
    if (has_detection) table.header.insert(table.header.end(), {"Detection AUC", "95% interval"});
    for (const auto& [rank, comparison, set] : findings.ranked()) {
        auto& row = table.rows.emplace_back(std::vector<Value>{rank.candidate});
        for (const std::string& aspect : aspects)
            row.emplace_back(fixed(comparison.aspect(aspect).score));
        if (!has_detection) continue;
        const auto detection = comparison.detection.value_or(results::Detection());
        row.insert(row.end(), {fixed(detection.auc), interval(detection.auc_interval)});
    }
    print_below(table);
}

/// With many systems each gets only its worst problems, and the report has the rest.
void print_problems(const Findings& findings) {
    const std::size_t systems = findings.comparisons.size();
    const std::size_t most_shown = systems <= 3 ? SIZE_MAX : systems <= 10 ? 2 : 1;
    const auto where = [](const results::Passage& passage) {
        return shown(passage.piece + ", " + results::wording::place(passage));
    };
    for (const auto& [rank, comparison, set] : findings.ranked()) {
        const std::size_t count = std::min(comparison.problems.size(), most_shown);
        if (count == 0) continue;
        fmt::println("\nWhat is wrong with {}{}:", shown(rank.candidate),
                     count < comparison.problems.size()
                         ? fmt::format(" (the worst {} of {})", count, comparison.problems.size())
                         : "");
        for (const results::Problem& problem : std::span(comparison.problems).first(count)) {
            fmt::println("- {} {}", shown(problem.text), shown(problem.evidence));
            if (problem.example && problem.real)
                fmt::println("  Hear {}; and the real {}.", where(*problem.example),
                             where(*problem.real));
        }
    }
}

void print_features(const Findings& findings) {
    Table table{{"Feature", "Reference", "Candidate", "OA", "95% interval", "KLD", "p (Holm)"}};
    for (const auto& [name, figures] : findings.comparisons.front().features) {
        table.rows.push_back({name, mean_and_deviation(findings.sets[0].features.of(name)),
                              mean_and_deviation(findings.sets[1].features.of(name)),
                              fixed(figures.oa), interval(figures.oa_interval), fixed(figures.kld),
                              fixed(figures.p_adjusted)});
    }
    print_below(table);
}

void print_set_metrics(const Findings& findings) {
    Table table{{"Set metric", "Candidate", "Value", "Real music"}};
    for (const Comparison& comparison : findings.comparisons) {
        for (const auto& [name, record] : comparison.set_metrics)
            table.rows.push_back({name, comparison.candidate, record["value"], record["baseline"]});
    }
    print_below(table);
}

/// Verdicts between neighbours in the ranking, and whatever qualifies the figures.
std::vector<std::string> remarks_on(const Results& all) {
    std::vector<std::string> remarks;
    // Each candidate's first verdict is the one against its neighbour.
    for (std::size_t i = 0; i < all.verdicts.size(); ++i) {
        if (i == 0 || all.verdicts[i].a != all.verdicts[i - 1].a)
            remarks.push_back(all.verdicts[i].text);
    }
    remarks.insert(remarks.end(), all.notes.begin(), all.notes.end());
    for (const Comparison& comparison : all.comparisons) {
        for (const std::string& note : comparison.notes)
            remarks.push_back(fmt::format("{}: {}", comparison.candidate, note));
        for (const auto& [kind, text, cure] : comparison.warnings)
            remarks.push_back(fmt::format("{}: {} {}", comparison.candidate, text, cure));
    }
    for (const Set& set : all.sets) {
        if (!set.faults.empty())
            remarks.push_back(fmt::format("{}: Outputs that are not valid: {}.", set.name,
                                          results::wording::fault_counts(set)));
        if (set.off_grid.value_or(0) == 0 && set.no_metre.value_or(0) == 0) continue;
        remarks.push_back(
            fmt::format("{}: {} pieces lie off the grid, and {} have no believable metre.",
                        set.name, set.off_grid.value_or(0), set.no_metre.value_or(0)));
    }
    return remarks;
}

void print_remarks(const Results& all) {
    const std::vector<std::string> remarks = all.study ? study_remarks(all) : remarks_on(all);
    if (!remarks.empty()) fmt::println("");
    for (const std::string& remark : remarks) fmt::println("{}", shown(remark));
}

void print_means(const Findings& findings) {
    Table table{{"Set", "Pieces", "Valid", "Feature", "Mean ± deviation"}};
    for (const Set& set : findings.sets) {
        for (const auto& [name, feature] : set.features) {
            table.rows.push_back({set.name, count_of(set),
                                  results::wording::percent(set.valid_share), name,
                                  mean_and_deviation(feature)});
        }
    }
    table.print();
}

void print_results(const Results& all) {
    if (all.comparisons.empty()) return print_means(all);
    const Set& reference = all.sets.front();
    fmt::println("Reference: {}. Pieces: {}. Valid: {}\n", shown(reference.name),
                 count_of(reference), results::wording::percent(reference.valid_share));
    Table ranking = ranking_table(all);
    if (all.study) add_study_columns(ranking, all, *all.study);
    ranking.print();
    print_below(pair_metrics_table(all));
    print_aspects(all);
    print_problems(all);
    if (all.comparisons.size() == 1 && !all.study) print_features(all);
    print_set_metrics(all);
    print_remarks(all);
    for (const results::Part& part : all.parts) {
        fmt::println("\nThe {} {}:", shown(part.by), shown(part.name));
        ranking_table(part).print();
        print_below(pair_metrics_table(part));
        print_aspects(part);
    }
}

Table csv_table() {
    return {{"node", "reference", "candidate", "feature", "mean", "sd", "score", "ceiling", "oa",
             "kld", "candidate_oa", "candidate_kld", "energy", "p_value", "p_adjusted",
             "valid_share"}};
}

/// The cell of a row in the named column, which is added if the table lacks it.
Value& cell(Table& table, std::vector<Value>& row, const std::string& column) {
    const auto place =
        static_cast<std::size_t>(std::ranges::find(table.header, column) - table.header.begin());
    if (place == table.header.size()) table.header.push_back(column);
    row.resize(table.header.size());
    return row[place];
}

void add_paired_cells(Table& table, std::vector<Value>& row, const Comparison& comparison) {
    if (!comparison.paired || !comparison.pairing) return;
    cell(table, row, "paired_score") = comparison.pairing->score.mean;
    cell(table, row, "paired_chance") = comparison.pairing->score.chance;
    for (const auto& [metric, figure] : *comparison.paired) {
        cell(table, row, metric + "_mean") = figure.mean;
        cell(table, row, metric + "_chance") = figure.chance;
    }
}

/// Adds a row for each feature of each candidate, or of each set if nothing was compared.
void add_csv_rows(const std::string& node, const Results& all, Table& table) {
    const auto add = [&](const Set& set, const Comparison& comparison) {
        const Value reference = comparison.reference.empty() ? Value() : comparison.reference;
        for (const auto& [name, feature] : set.features) {
            const results::FeatureStatistics& figures = comparison.features.of(name);
            auto& row = table.rows.emplace_back(std::vector<Value>{
                node, reference, set.name, name, to_value(feature.mean), to_value(feature.sd),
                comparison.score, comparison.ceiling, figures.oa, figures.kld, figures.candidate_oa,
                figures.candidate_kld, figures.energy, figures.p_value, figures.p_adjusted,
                set.valid_share});
            if (comparison.detection) cell(table, row, "detection_auc") = comparison.detection->auc;
            add_paired_cells(table, row, comparison);
            if (!comparison.aspects) continue;
            for (const auto& [aspect, scored] : *comparison.aspects)
                cell(table, row, aspect + "_score") = scored.score;
        }
    };
    if (all.comparisons.empty()) {
        for (const Set& set : all.sets) add(set, {});
    }
    for (std::size_t i = 0; i < all.comparisons.size(); ++i)
        add(all.sets[i + 1], all.comparisons[i]);
    for (auto& row : table.rows) row.resize(table.header.size());
}

void print_paths(const std::vector<fs::path>& written, Format format, const Call& call) {
    const auto say = [&](const std::string& line) {
        format == Format::table ? fmt::println("{}", printable(line)) : call.inform(line);
    };
    std::map<fs::path, std::vector<fs::path>> by_folder;
    for (const fs::path& path : written) by_folder[path.parent_path()].push_back(path);
    for (const auto& [folder, paths] : by_folder) {
        if (paths.size() > 8) {
            say(fmt::format("Wrote {} files in {}", paths.size(), folder.string()));
            continue;
        }
        for (const fs::path& path : paths) say("Wrote " + path.string());
    }
}

} // namespace

int summarise(const Outcome& outcome, Format format, const Call& call) {
    Table csv = csv_table();
    for (const auto& [node, found, with_pieces] : outcome.results) {
        const Results& all = *found;
        if (format == Format::json) fmt::println("{}", to_json(borrow_as_value(all)));
        if (format == Format::csv) add_csv_rows(node, all, csv);
        if (format != Format::table) continue;
        if (outcome.results.size() > 1) fmt::println("== {} ==", printable(node));
        print_results(all);
        fmt::println("");
    }
    if (format == Format::csv) csv.print(format);
    if (format == Format::json && outcome.results.empty()) {
        print_json(Value::object({{"written", std::vector<std::string>(outcome.written.begin(),
                                                                       outcome.written.end())}}));
    }
    print_paths(outcome.written, format, call);
    for (const std::string& breach : outcome.breaches)
        call.console().message(LogLevel::error, breach);
    return outcome.breaches.empty() ? 0 : 1;
}

} // namespace rostrum::cli
