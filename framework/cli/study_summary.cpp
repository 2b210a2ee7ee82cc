#include "cli/study_summary.hpp"

#include <results/study_wording.hpp>

#include <fmt/format.h>

#include <map>
#include <set>

namespace rostrum::cli {
namespace {

/// Adds a column before the one called `next`, or at the end.
void insert_column(Table& table, std::string_view next, const std::string& name, const auto& cell) {
    const auto place = std::ranges::find(table.header, next) - table.header.begin();
    table.header.insert(table.header.begin() + place, name);
    for (std::size_t i = 0; i < table.rows.size(); ++i)
        table.rows[i].insert(table.rows[i].begin() + place, cell(i));
}

} // namespace

void add_study_columns(Table& ranking, const results::Results& all, const results::Study& study) {
    const auto& systems = study.systems;
    for (const std::string& label : all.settings.choose.value_or(std::vector<std::string>())) {
        insert_column(ranking, "Pieces", "Best " + label, [&](std::size_t i) {
            return Value(results::wording::label_text(systems[i].labels[label]));
        });
    }
    insert_column(ranking, "Pieces", "Seeds", [&](std::size_t i) { return systems[i].seeds; });
    if (systems.size() == 1) return;
    std::map<std::string, const results::Verdict*> against_next;
    for (const results::Verdict& verdict : all.verdicts)
        against_next.try_emplace(verdict.a, &verdict);
    insert_column(ranking, "Departs most in", "Ahead of next", [&](std::size_t i) {
        const results::Verdict* verdict = against_next[systems[i].system];
        if (!verdict || std::isnan(verdict->p_adjusted)) return Value();
        return Value(verdict->ahead == verdict->a ? "yes" : "no");
    });
}

std::vector<std::string> study_remarks(const results::Results& all) {
    constexpr std::size_t most_notes = 7;
    std::vector<std::string> remarks;
    if (!all.verdicts.empty()) remarks.push_back(all.verdicts.front().text);
    for (const std::string& note :
         std::span(all.notes).first(std::min(all.notes.size(), most_notes)))
        remarks.push_back(note);
    if (all.notes.size() > most_notes)
        remarks.push_back(
            fmt::format("The report has {} more notes.", all.notes.size() - most_notes));
    std::set<results::Warning::Kind> warned;
    bool has_gap = false;
    for (const results::Comparison& comparison : all.comparisons) {
        for (const auto& [kind, text, cure] : comparison.warnings) {
            if (warned.insert(kind).second)
                remarks.push_back(fmt::format("{}: {} {}", comparison.candidate, text, cure));
        }
        if (has_gap || comparison.score_interval.is_defined() || comparison.notes.empty()) continue;
        remarks.push_back(fmt::format("{}: {}", comparison.candidate, comparison.notes.front()));
        has_gap = true;
    }
    return remarks;
}

} // namespace rostrum::cli
