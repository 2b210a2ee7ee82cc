#include <results/wording.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "content/sections.hpp"

namespace rostrum::reports {
namespace {

/// This bounds the page's size however many systems there are.
constexpr std::size_t most_pairs = 900;
constexpr std::size_t most_unfolded_systems = 5;

/// A system's diagnosis, and the passages that each of its faults would like.
struct Case {
    Diagnosis diagnosis;
    std::vector<Pair> pairs{};

    void add(Fault fault, Pair pair) {
        for (const Request& request : pair.requests) {
            const auto* next = pair.stacked ? "Its source is" : "Compare the real";
            fault.where += fmt::format("{}{} {}{}.", fault.where.empty() ? "" : " ",
                                       fault.where.empty() ? "Hear" : next, text(request.piece),
                                       request.remark);
        }
        diagnosis.faults.push_back(std::move(fault));
        pairs.push_back(std::move(pair));
    }
};

Pair passages_of(const results::Problem& problem, const std::string& system) {
    Pair pair;
    const auto add = [&](const results::Passage& passage, std::string title,
                         std::string_view look) {
        pair.requests.push_back({.set = passage.set,
                                 .piece = passage.piece,
                                 .owner = system,
                                 .title = std::move(title),
                                 .remark = ", " + place_text(passage),
                                 .framing = Framing::passage,
                                 .focus = passage,
                                 .look = look});
    };
    if (!problem.example) return pair;
    add(*problem.example, "Generated.", "fault");
    if (problem.real) add(*problem.real, "Real.", "");
    return pair;
}

/// Adds the fault of copying, if the system has it.
bool add_copying_fault(Case& found, const Comparison& comparison) {
    const auto audit = results::copy_audit(comparison);
    if (!audit || !audit->flagged) return false;
    const auto longest = longest_copies(*audit, 1);
    found.add({.aspect = "Copying",
               .text = "It copies from its training set.",
               .evidence = fmt::format(
                   "{} of its notes lie in passages that the training set has, against {} in the "
                   "reference.",
                   results::wording::percent(audit->copied_share),
                   results::wording::percent(audit->baseline_share))},
              longest.empty() ? Pair() : copy_over_source(comparison, longest[0]));
    return true;
}

Case case_of(const results::RankedCandidate& candidate, const Selection& shown) {
    const auto& [rank, comparison, set] = candidate;
    const double score = rank.paired_score ? rank.paired_score->mean : rank.score;
    Case found{
        {.id = diagnosis_id(rank, shown),
         .system = text(rank.candidate),
         .standing = fmt::format("rank {}, {}", rank.rank,
                                 std::isnan(score) ? "no score" : "score " + fixed(score, 3))}};
    std::vector<std::string>& notes = found.diagnosis.notes;
    if (!add_copying_fault(found, comparison) && rank.flagged) notes.push_back(text(rank.text));
    std::string invalid = set.faults.empty() ? ""
                                             : fmt::format("Outputs that are not valid: {}.",
                                                           results::wording::fault_counts(set));
    for (const results::Problem& problem : comparison.problems) {
        std::string evidence = text(problem.evidence);
        if (problem.text == results::wording::failed_outputs())
            evidence += ' ' + std::exchange(invalid, "");
        found.add({.aspect = heading(text(problem.aspect)),
                   .text = text(problem.text),
                   .evidence = std::move(evidence)},
                  passages_of(problem, found.diagnosis.system));
    }
    // A paper's method has features in place of the judge's causes.
    if (!comparison.aspects) {
        for (const results::Departure& departure : comparison.departures)
            notes.push_back(text(departure.text));
    }
    if (found.pairs.empty() && notes.empty() && comparison.score_interval.is_defined()) {
        notes.emplace_back(comparison.score_interval.high < comparison.ceiling
                               ? "It falls short of real music, but no single fault stands out."
                               : "The judge finds no fault in it beyond noise.");
    }
    for (const std::string& note : comparison.notes) notes.push_back(text(note));
    if (!invalid.empty()) notes.push_back(std::move(invalid));
    return found;
}

/// The best systems get all their passages. The others take turns, each with its worst fault first.
void add_passages(std::vector<Case>& cases, const Jukebox& jukebox) {
    std::vector<std::pair<std::size_t, std::size_t>> faults;
    for (std::size_t system = 0; system < cases.size(); ++system) {
        for (std::size_t fault = 0; fault < cases[system].pairs.size(); ++fault) {
            if (!cases[system].pairs[fault].requests.empty()) faults.emplace_back(system, fault);
        }
    }
    std::ranges::stable_sort(faults, {}, [](const auto& place) {
        return place.first < most_detailed ? 0 : place.second;
    });
    faults.resize(std::min(faults.size(), most_pairs));
    std::vector<Pair> pairs;
    pairs.reserve(faults.size());
    for (const auto& [system, fault] : faults) pairs.push_back(cases[system].pairs[fault]);
    auto played = jukebox.compare(pairs);
    for (std::size_t i = 0; const auto& [system, fault] : faults)
        cases[system].diagnosis.faults[fault].passages = std::move(played[i++]);
}

} // namespace

void add_problems(Document& document, const Selection& shown, const Jukebox& jukebox) {
    std::vector<Case> cases;
    cases.reserve(shown.ranked.size());
    for (const results::RankedCandidate& candidate : shown.ranked)
        cases.push_back(case_of(candidate, shown));
    add_passages(cases, jukebox);
    document.section("What is wrong");
    for (std::size_t i = 0; i < cases.size(); ++i) {
        cases[i].diagnosis.packed = i >= most_detailed;
        cases[i].diagnosis.open = i < most_unfolded_systems || cases[i].pairs.empty();
        document.add(std::move(cases[i].diagnosis),
                     {.summary = i < most_detailed
                                     ? ""
                                     : counted(cases.size() - most_detailed, "more system")});
    }
}

} // namespace rostrum::reports
