#include "cli/summary.hpp"

#include "cli/table.hpp"
#include "runtime/log.hpp"

#include <support/json_text.hpp>

#include <fmt/format.h>

namespace rostrum::cli {
namespace {

std::string fixed(const Value& number) {
    return number.is_null() ? "-" : fmt::format("{:.3f}", number.number());
}

std::string interval(const Value& ends) {
    return ends.is_null() ? "-"
                          : fmt::format("{:.3f} to {:.3f}", ends.numbers()[0], ends.numbers()[1]);
}

const Value& item_with(const Value& list, const char* key, const Value& wanted) {
    return *std::ranges::find_if(list.items(),
                                 [&](const Value& item) { return item[key] == wanted; });
}

std::string mean_and_deviation(const Value& set, const std::string& feature) {
    const Value& figures = set["features"][feature];
    if (figures["mean"].is_list()) return fmt::format("({} values)", figures["mean"].size());
    return figures["sd"].is_null() ? shown(figures["mean"])
                                   : shown(figures["mean"]) + " ± " + shown(figures["sd"]);
}

std::string count_of(const Value& set) {
    const std::size_t skipped = set["skipped"].size();
    return shown(set["pieces"]) + (skipped > 0 ? fmt::format(" ({} skipped)", skipped) : "");
}

void print_ranking(const Value& tree) {
    const bool is_audited = tree["comparisons"].items().front().contains("copying");
    Table table{{"Rank", "Candidate", "Pieces", "Score", "95% interval", "Ceiling"}};
    if (is_audited) table.header.emplace_back("Copied (real)");
    table.header.emplace_back("Departs most in");
    for (const Value& rank : tree["ranking"].items()) {
        const Value& comparison = item_with(tree["comparisons"], "candidate", rank["candidate"]);
        auto& row = table.rows.emplace_back(std::vector<Value>{
            rank["rank"], rank["candidate"],
            count_of(item_with(tree["sets"], "name", rank["candidate"])), fixed(rank["score"]),
            interval(rank["score_interval"]), fixed(rank["ceiling"])});
        const Value& audit = comparison["copying"];
        if (is_audited) {
            row.emplace_back(fmt::format("{} ({}){}", fixed(audit["copied_share"]),
                                         fixed(audit["baseline_share"]),
                                         rank["flagged"] == true ? " copies" : ""));
        }
        row.push_back(comparison["departures"].size() > 0
                          ? comparison["departures"].items()[0]["feature"]
                          : Value());
    }
    table.print();
}

void print_features(const Value& tree) {
    const Value& comparison = tree["comparisons"].items().front();
    const auto& sets = tree["sets"].items();
    Table table{{"Feature", "Reference", "Candidate", "OA", "95% interval", "KLD", "p (Holm)"}};
    for (const std::string& name : comparison["features"].keys()) {
        const Value& figures = comparison["features"][name];
        table.rows.push_back({name, mean_and_deviation(sets[0], name),
                              mean_and_deviation(sets[1], name), fixed(figures["oa"]),
                              interval(figures["oa_interval"]), fixed(figures["kld"]),
                              fixed(figures["p_adjusted"])});
    }
    fmt::println("");
    table.print();
}

void print_set_metrics(const Value& tree) {
    Table table{{"Set metric", "Candidate", "Value", "Real music"}};
    for (const Value& comparison : tree["comparisons"].items()) {
        for (const std::string& name : comparison["set_metrics"].keys()) {
            const Value& figures = comparison["set_metrics"][name];
            table.rows.push_back(
                {name, comparison["candidate"], figures["value"], figures["baseline"]});
        }
    }
    if (table.rows.empty()) return;
    fmt::println("");
    table.print();
}

/// Verdicts between neighbours in the ranking, and whatever qualifies the figures.
void print_remarks(const Value& tree) {
    std::vector<std::string> remarks;
    const auto& ranking = tree["ranking"].items();
    for (std::size_t rank = 1; rank < ranking.size(); ++rank) {
        for (const Value& verdict : tree["verdicts"].items()) {
            if (verdict["a"] == ranking[rank - 1]["candidate"] &&
                verdict["b"] == ranking[rank]["candidate"])
                remarks.push_back(shown(verdict["text"]));
        }
    }
    for (const Value& comparison : tree["comparisons"].items()) {
        const std::string name = shown(comparison["candidate"]);
        for (const Value& note : comparison["notes"].items())
            remarks.push_back(fmt::format("{}: {}", name, shown(note)));
        for (const Value& warning : comparison["warnings"].items())
            remarks.push_back(
                fmt::format("{}: {} {}", name, shown(warning["text"]), shown(warning["cure"])));
    }
    for (const Value& set : tree["sets"].items()) {
        if (!set.contains("off_grid") || (set["off_grid"] == 0 && set["no_metre"] == 0)) continue;
        remarks.push_back(
            fmt::format("{}: {} pieces lie off the grid, and {} have no believable metre.",
                        shown(set["name"]), shown(set["off_grid"]), shown(set["no_metre"])));
    }
    if (!remarks.empty()) fmt::println("");
    for (const std::string& remark : remarks) fmt::println("{}", remark);
}

void print_means(const Value& tree) {
    Table table{{"Set", "Pieces", "Feature", "Mean ± deviation"}};
    for (const Value& set : tree["sets"].items()) {
        for (const std::string& name : set["features"].keys())
            table.rows.push_back({set["name"], count_of(set), name, mean_and_deviation(set, name)});
    }
    table.print();
}

void print_results(const Value& tree) {
    if (tree["comparisons"].size() == 0) return print_means(tree);
    const Value& reference = tree["sets"].items().front();
    fmt::println("Reference: {}. Pieces: {}\n", shown(reference["name"]), count_of(reference));
    print_ranking(tree);
    if (tree["comparisons"].size() == 1) print_features(tree);
    print_set_metrics(tree);
    print_remarks(tree);
    for (const Value& part : tree["parts"].items()) {
        fmt::println("\nThe {} {}:", shown(part["by"]), shown(part["name"]));
        print_ranking(part);
    }
}

void add_csv_rows(const std::string& node, const Value& tree, Table& table) {
    for (const Value& set :
         tree["comparisons"].size() == 0 ? tree["sets"].items() : std::vector<Value>()) {
        for (const std::string& name : set["features"].keys()) {
            table.rows.push_back({node,
                                  {},
                                  set["name"],
                                  name,
                                  set["features"][name]["mean"],
                                  set["features"][name]["sd"]});
            table.rows.back().resize(table.header.size());
        }
    }
    for (const Value& comparison : tree["comparisons"].items()) {
        const Value& set = item_with(tree["sets"], "name", comparison["candidate"]);
        for (const std::string& name : comparison["features"].keys()) {
            auto& row = table.rows.emplace_back(std::vector<Value>{
                node, comparison["reference"], set["name"], name, set["features"][name]["mean"],
                set["features"][name]["sd"], comparison["score"], comparison["ceiling"]});
            while (row.size() < table.header.size())
                row.push_back(comparison["features"][name][table.header[row.size()]]);
        }
    }
}

void print_paths(const std::vector<fs::path>& written, Format format) {
    const auto say = [&](const std::string& line) {
        format == Format::table ? fmt::println("{}", log::printable(line)) : log::info(line);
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

int summarise(const Outcome& outcome, Format format) {
    Table csv{{"node", "reference", "candidate", "feature", "mean", "sd", "score", "ceiling", "oa",
               "kld", "candidate_oa", "candidate_kld", "energy", "p_value", "p_adjusted"}};
    for (const auto& [node, results] : outcome.results) {
        const Value& tree = *results;
        if (format == Format::json) fmt::println("{}", to_json(tree));
        if (format == Format::csv) add_csv_rows(node, tree, csv);
        if (format != Format::table) continue;
        if (outcome.results.size() > 1) fmt::println("== {} ==", log::printable(node));
        print_results(tree);
        fmt::println("");
    }
    if (format == Format::csv) csv.print(format);
    if (format == Format::json && outcome.results.empty()) {
        print_json(Value::object({{"written", std::vector<std::string>(outcome.written.begin(),
                                                                       outcome.written.end())}}));
    }
    print_paths(outcome.written, format);
    for (const std::string& breach : outcome.breaches) log::error(breach);
    return outcome.breaches.empty() ? 0 : 1;
}

} // namespace rostrum::cli
