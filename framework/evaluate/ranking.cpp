#include "evaluate/ranking.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace rostrum::evaluate {
namespace {

const std::string& candidate_name(const Contender& contender) {
    return (*contender.tree)["candidate"].text();
}

std::string against_ceiling(const Contender& contender) {
    const Value& tree = *contender.tree;
    if (tree["notes"].size() > 0) return tree["notes"].items().front().text();
    const double score = contender.figures->score.value;
    const double ceiling = contender.figures->ceiling.score;
    if (tree["score_interval"].numbers().back() < ceiling)
        return fmt::format("It scores {:.3f} below real music.", ceiling - score);
    return tree["departures"].size() == 0
               ? "These metrics cannot tell it from real music."
               : "Its score is within noise of real music's, though some features differ.";
}

/// " It is not like for like ..." or nothing.
std::string unlike_text(const Contender& contender, std::string_view subject) {
    std::vector<std::string_view> kinds;
    for (const Value& warning : (*contender.tree)["warnings"].items())
        kinds.emplace_back(warning["kind"].text());
    if (kinds.empty()) return {};
    return fmt::format(" {} is not like for like with the reference ({}), which may decide this.",
                       subject, fmt::join(kinds, ", "));
}

Value rank_entry(const Contender& contender, std::size_t place) {
    const Value& tree = *contender.tree;
    const bool is_flagged = !contender.flag.empty();
    return Value::object({{"rank", place},
                          {"candidate", tree["candidate"]},
                          {"score", tree["score"]},
                          {"score_interval", tree["score_interval"]},
                          {"ceiling", tree["ceiling"]},
                          {"flagged", is_flagged},
                          {"text", (is_flagged ? contender.flag : against_ceiling(contender)) +
                                       unlike_text(contender, "It")}});
}

struct Duel {
    const Contender* a;
    const Contender* b;
    stats::Lead lead;
};

Value verdict_on(const Duel& duel, double p_adjusted) {
    const auto& [difference, margin, size_allowance, p_value] = duel.lead;
    const Contender& higher = difference >= 0 ? *duel.a : *duel.b;
    const std::string& first = candidate_name(higher);
    const std::string& second = candidate_name(difference >= 0 ? *duel.b : *duel.a);
    const bool is_clear = p_adjusted < stats::significance;
    const bool is_ahead = is_clear && higher.flag.empty();
    std::string text;
    if (std::isnan(p_value)) {
        text = fmt::format("{} and {} cannot be compared: one has too few defined values.", first,
                           second);
    } else if (is_ahead) {
        text = fmt::format("{} is ahead of {} by {:.3f}.", first, second, std::abs(difference));
    } else if (is_clear) {
        text = fmt::format("{} scores higher than {}, but is flagged and so not ahead.", first,
                           second);
    } else {
        const bool sizes_explain = size_allowance > 0 && std::abs(difference) > margin;
        text = fmt::format("{} and {} cannot be told apart{}.", first, second,
                           sizes_explain ? ", once the sizes of the sets are allowed for" : "");
    }
    for (const Contender* side : {duel.a, duel.b})
        text += unlike_text(*side, candidate_name(*side));
    return Value::object(
        {{"a", candidate_name(*duel.a)},
         {"b", candidate_name(*duel.b)},
         {"difference", difference},
         {"difference_interval",
          std::isnan(margin) ? Value()
                             : Value(std::vector{difference - margin, difference + margin})},
         {"p_value", p_value},
         {"p_adjusted", p_adjusted},
         {"ahead", is_ahead ? Value(first) : Value()},
         {"text", text}});
}

} // namespace

Standings rank(std::vector<Contender> contenders) {
    std::ranges::stable_sort(contenders, {}, [](const Contender& contender) {
        const double score = contender.figures->score.value;
        return std::pair(!contender.flag.empty(), std::isnan(score) ? 1 : -score);
    });
    Standings standings;
    std::vector<Duel> duels;
    std::vector<double> p_values;
    for (std::size_t place = 0; place < contenders.size(); ++place) {
        const Contender& a = contenders[place];
        standings.ranking.push_back(rank_entry(a, place + 1));
        for (const Contender& b : std::span(contenders).subspan(place + 1)) {
            duels.push_back({&a, &b, stats::lead_of(*a.figures, *b.figures)});
            p_values.push_back(duels.back().lead.p_value);
        }
    }
    const std::vector<double> adjusted = stats::holm(p_values);
    for (std::size_t i = 0; i < duels.size(); ++i)
        standings.verdicts.push_back(verdict_on(duels[i], adjusted[i]));
    return standings;
}

} // namespace rostrum::evaluate
