#include "cli/paired_summary.hpp"

#include <fmt/format.h>

#include <ranges>

namespace rostrum::cli {

void add_paired_columns(Table& ranking, const results::Findings& findings) {
    const auto ranked = findings.ranked();
    if (ranked.empty() || !ranked.front().comparison.pairing) return;
    const auto score = std::ranges::find(ranking.header, "Score");
    const auto place = score - ranking.header.begin();
    *score = "Unpaired";
    ranking.header.insert(score, {"Missing", "Paired", "95% interval", "Chance"});
    for (std::size_t i = 0; i < ranked.size(); ++i) {
        const auto& pairing = ranked[i].comparison.pairing;
        if (!pairing) continue;
        const auto& [mean, ends, chance, target] = pairing->score;
        ranking.rows[i].insert(ranking.rows[i].begin() + place,
                               {pairing->missing, fixed(mean), interval(ends), fixed(chance)});
    }
}

Table pair_metrics_table(const results::Findings& findings) {
    constexpr std::size_t most_shown = 6;
    const auto ranked = findings.ranked();
    Table table{{ranked.size() == 1 ? "Pair metric" : "Pair metric (chance)"}};
    if (ranked.empty()) return table;
    const auto figures_of = [](const results::RankedCandidate& candidate) {
        return candidate.comparison.paired.value_or(results::ByName<results::PairedFigure>());
    };
    const auto best = ranked | std::views::take(most_shown);
    for (const results::RankedCandidate& candidate : best)
        table.header.push_back(shown(candidate.rank.candidate));
    if (ranked.size() == 1) table.header.insert(table.header.end(), {"95% interval", "Chance"});
    table.header.emplace_back("Targets' own");
    for (const auto& [metric, leader] : figures_of(ranked.front())) {
        if (std::isnan(leader.mean)) continue;
        auto& row = table.rows.emplace_back(std::vector<Value>{metric});
        if (ranked.size() == 1) {
            row.insert(row.end(),
                       {fixed(leader.mean), interval(leader.interval), fixed(leader.chance)});
        } else {
            for (const results::RankedCandidate& candidate : best) {
                const results::PairedFigure figure = figures_of(candidate).of(metric);
                row.emplace_back(fmt::format("{} ({})", fixed(figure.mean), fixed(figure.chance)));
            }
        }
        row.emplace_back(fixed(leader.target));
    }
    return table;
}

} // namespace rostrum::cli
