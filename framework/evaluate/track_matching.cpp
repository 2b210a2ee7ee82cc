#include "evaluate/track_matching.hpp"

#include "corpus/given.hpp"
#include "corpus/selector.hpp"
#include "evaluate/roles.hpp"

#include <results/wording.hpp>
#include <rostrum/random.hpp>
#include <support/names.hpp>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fmt/ranges.h>

#include <map>
#include <ranges>
#include <set>

namespace rostrum::evaluate {
namespace {

/// What the user says: that some tracks play a part.
struct Statement {
    /// PART, or SET:PART.
    std::string subject;
    corpus::Selector tracks;
};

Statement parse_statement(const std::string& text) {
    const std::size_t equals = text.rfind('=');
    if (equals == std::string::npos || equals == 0 || equals + 1 == text.size())
        throw UsageError(fmt::format("'match' takes PART=TRACK, such as MELODY=0, not '{}'", text));
    return {boost::trim_copy(text.substr(0, equals)),
            corpus::Selector(boost::trim_copy(text.substr(equals + 1)))};
}

template <class Names> bool holds_name(const Names& names, std::string_view name) {
    return std::ranges::any_of(names, [&](const auto& each) { return boost::iequals(each, name); });
}

/// Assigns roles to the tracks of one set's pieces: as stated, then by trusted names, then by their
/// notes.
struct RoleAssigner {
    std::shared_ptr<const Roles> roles;
    std::vector<std::pair<std::size_t, corpus::Selector>> stated;
    bool trusts_names = false;

    RoleAssignment as_stated(const Piece& piece) const {
        RoleAssignment assignment(piece.all_tracks().size());
        for (const auto& [role, tracks] : stated) {
            const std::vector<bool> chosen = tracks.choose(piece);
            for (std::size_t i = 0; i < chosen.size(); ++i) {
                if (chosen[i]) assignment[i] = role;
            }
        }
        return assignment;
    }

    /// Adds the tracks that their names settle.
    RoleAssignment with_names(const Ensemble& ensemble, const RoleAssignment& as_stated) const {
        RoleAssignment assignment =
            trusts_names ? roles->by_name(ensemble) : RoleAssignment(ensemble.size());
        for (std::size_t i = 0; i < assignment.size(); ++i) {
            if (as_stated[i] || std::ranges::count(as_stated, assignment[i]) > 0)
                assignment[i] = as_stated[i];
        }
        return assignment;
    }

    RoleAssignment operator()(const Ensemble& ensemble, const RoleAssignment& as_stated) const {
        return roles->complete(ensemble, with_names(ensemble, as_stated));
    }
};

/// The tracks of a set's pieces, or past a limit those of a random sample. Empty pieces are absent.
struct TrackSurvey {
    std::vector<Ensemble> ensembles;
    std::vector<RoleAssignment> stated;

    TrackSurvey(const corpus::Corpus& pieces, const RoleAssigner& assigner, std::uint64_t seed) {
        constexpr std::size_t limit = 2000;
        Random random(seed);
        std::size_t seen = 0;
        pieces.map([&](Score& score) -> corpus::Commit {
            if (score.notes.empty()) return {};
            const Piece piece = score.view();
            return [&, ensemble = ensemble_of(piece),
                    assignment = assigner.as_stated(piece)]() mutable {
                const std::size_t slot = ++seen <= limit ? seen - 1 : random.below(seen);
                ensembles.resize(std::min(seen, limit));
                stated.resize(ensembles.size());
                if (slot >= limit) return;
                ensembles[slot] = std::move(ensemble);
                stated[slot] = std::move(assignment);
            };
        });
    }
};

/// A track as the user can select it: by its name if that is its own, or else by its place.
std::string track_label(const Ensemble& ensemble, const TrackProfile& track) {
    const bool has_own_name =
        !track.name.empty() && std::ranges::count(ensemble, track.name, &TrackProfile::name) == 1;
    return has_own_name ? "name:" + track.name : std::to_string(track.position);
}

results::TrackMatch describe_match(const TrackSurvey& survey,
                                   std::span<const RoleAssignment> assignments,
                                   const RoleAssigner& assigner, std::size_t role) {
    std::map<std::string, std::size_t> tracks;
    std::map<std::string, std::size_t> grounds;
    std::size_t pieces = 0;
    for (std::size_t piece = 0; piece < assignments.size(); ++piece) {
        const Ensemble& ensemble = survey.ensembles[piece];
        const auto assigned = std::ranges::find(assignments[piece], role);
        if (assigned == assignments[piece].end()) continue;
        const auto track = static_cast<std::size_t>(assigned - assignments[piece].begin());
        ++pieces;
        ++tracks[track_label(ensemble, ensemble[track])];
        const bool is_named =
            assigner.trusts_names && assigner.roles->find(ensemble[track].name) == role;
        ++grounds[survey.stated[piece][track] ? "statement" : is_named ? "name" : "notes"];
    }
    const auto share = [&](std::size_t count) {
        return static_cast<double>(count) /
               static_cast<double>(std::max<std::size_t>(assignments.size(), 1));
    };
    results::TrackMatch match{
        .part = assigner.roles->name(role), .by = "notes", .share = share(pieces)};
    if (pieces == 0) return match;
    const auto commonest = [](const auto& counts) {
        return *std::ranges::max_element(counts, {},
                                         [](const auto& entry) { return entry.second; });
    };
    match.by = commonest(grounds).first;
    match.track = commonest(tracks).first;
    match.track_share = share(commonest(tracks).second);
    return match;
}

/// The roles of the tracks that most of a set's pieces were given.
std::set<std::size_t> given_roles(const TrackSurvey& survey,
                                  std::span<const RoleAssignment> assignments) {
    std::map<std::size_t, std::size_t> pieces_with;
    std::vector<std::size_t> counts;
    for (std::size_t piece = 0; piece < assignments.size(); ++piece) {
        std::set<std::size_t> roles;
        for (std::size_t track = 0; track < assignments[piece].size(); ++track) {
            const auto role = assignments[piece][track];
            if (role && survey.ensembles[piece][track].is_given) roles.insert(*role);
        }
        for (const std::size_t role : roles) ++pieces_with[role];
        counts.push_back(roles.size());
    }
    std::ranges::sort(counts);
    std::set<std::size_t> given;
    while (!counts.empty() && given.size() < counts[counts.size() / 2]) {
        const auto commonest =
            std::ranges::max_element(pieces_with, {}, [](auto entry) { return entry.second; });
        given.insert(commonest->first);
        pieces_with.erase(commonest);
    }
    return given;
}

/// The stage that writes an assignment into each piece.
struct Relabelling {
    RoleAssigner assigner;
    /// The names that the selector asks for. Tracks that bear one keep it.
    std::vector<std::string> wanted;
    bool renames_all = false;
    std::set<std::size_t> given;

    void operator()(Score& score, const corpus::Emit& emit) const {
        const Piece piece = score.view();
        const RoleAssignment assignment = assigner(ensemble_of(piece), assigner.as_stated(piece));
        const bool knows_given =
            std::ranges::count(score.tracks, true, &Score::Part::is_given) >= std::ssize(given);
        for (std::size_t i = 0; i < assignment.size(); ++i) {
            Score::Part& track = score.tracks[i];
            const auto role = assignment[i];
            if (role && !knows_given && given.contains(*role)) track.is_given = true;
            const std::string name = role ? assigner.roles->name(*role) : "";
            const bool is_wanted = holds_name(wanted, track.name);
            if (is_wanted && !assigner.roles->find(track.name)) continue;
            if (renames_all || is_wanted || holds_name(wanted, name)) track.name = name;
        }
        emit(score);
    }
};

/// Changes a set's pieces, and the whole pieces that they were cut from.
template <class Change> void change_set(LabelledSet& set, Change change) {
    set.pieces = change(set.pieces);
    if (set.whole) set.whole = change(*set.whole);
}

/// Whether the first pieces of a set have a given track or lack a wanted name.
bool needs_matching(const LabelledSet& set, std::span<const std::string> wanted) {
    struct SeenEnough : std::exception {};
    std::size_t left_to_see = 8;
    bool needs = false;
    const auto look = [&](const Score& score) -> corpus::Commit {
        if (score.notes.empty()) return {};
        const auto names = score.tracks | std::views::transform(&Score::Part::name);
        const auto is_there = [&](const std::string& name) { return holds_name(names, name); };
        const bool differs =
            corpus::has_given_track(score) || !std::ranges::all_of(wanted, is_there);
        return [&, differs] {
            needs = needs || differs;
            if (needs || --left_to_see == 0) throw SeenEnough();
        };
    };
    try {
        set.pieces.map(look);
    } catch (const SeenEnough&) {
        return needs;
    }
    return false;
}

/// Gives each assigner the statements that are about its set. The reference comes first.
void hand_out(std::span<const std::string> statements, std::span<LabelledSet* const> sets,
              std::span<RoleAssigner> assigners) {
    const Roles& roles = *assigners.front().roles;
    for (const std::string& text : statements) {
        const Statement statement = parse_statement(text);
        bool is_known = false;
        for (std::size_t i = 1; i < sets.size(); ++i) {
            std::string_view part = statement.subject;
            if (part.starts_with(sets[i]->name + ":")) part.remove_prefix(sets[i]->name.size() + 1);
            const auto role = roles.find(part);
            if (role) assigners[i].stated.emplace_back(*role, statement.tracks);
            is_known = is_known || role;
        }
        if (!is_known)
            throw unknown_name("part of the reference", statement.subject, roles.names());
    }
}

void check_stated_tracks_exist(const LabelledSet& set, const RoleAssigner& assigner,
                               const TrackSurvey& survey) {
    for (const auto& statement : assigner.stated) {
        const auto has_role = [&](const RoleAssignment& assignment) {
            return std::ranges::count(assignment, statement.first) > 0;
        };
        if (survey.stated.empty() || std::ranges::any_of(survey.stated, has_role)) continue;
        throw UsageError(fmt::format(
            "no piece of '{}' has the track that 'match' states for {}. To state it for one set "
            "alone, write SET:PART=TRACK",
            set.name, assigner.roles->name(statement.first)));
    }
}

/// Returns a line that says how many outputs hold a primer.
std::string mark_primers(Evaluation& evaluation, const corpus::Corpus& primers) {
    const corpus::Primers library(primers);
    evaluation.primers = primers.content_digest();
    std::vector<results::wording::PrimerCount> counts;
    for (LabelledSet& set : evaluation.candidates) {
        std::size_t matched = 0;
        const corpus::Tally tally = set.pieces.map([&](Score& score) -> corpus::Commit {
            return [&matched, holds = library.mark(score)] { matched += holds ? 1 : 0; };
        });
        change_set(set, [&](const corpus::Corpus& pieces) { return library.mark(pieces); });
        counts.push_back({set.name, matched, tally.pieces});
    }
    return results::wording::primers_found(counts);
}

TrackMatching match_parts(Evaluation& evaluation) {
    if (!evaluation.reference) return {};
    std::vector<LabelledSet*> sets{&*evaluation.reference};
    for (LabelledSet& candidate : evaluation.candidates) sets.push_back(&candidate);
    Relabelling relabelling{.wanted = corpus::Selector(evaluation.tracks).names(),
                            .renames_all = std::ranges::count(evaluation.by, "track") > 0 ||
                                           !evaluation.match.empty()};
    if (!relabelling.renames_all && !evaluation.leaves_out_given()) return {};
    if (!relabelling.renames_all &&
        std::ranges::none_of(evaluation.candidates, [&](const auto& set) {
            return needs_matching(set, relabelling.wanted);
        }))
        return {};

    const TrackSurvey reference(sets.front()->pieces, {}, evaluation.seed);
    const auto roles = std::make_shared<const Roles>(reference.ensembles);
    std::vector<RoleAssigner> assigners(sets.size(), {roles});
    hand_out(evaluation.match, sets, assigners);
    TrackMatching matching;
    std::vector<std::string> matched_by_name;
    for (std::size_t i = 0; i < sets.size(); ++i) {
        const TrackSurvey survey =
            i == 0 ? reference : TrackSurvey(sets[i]->pieces, assigners[i], evaluation.seed);
        check_stated_tracks_exist(*sets[i], assigners[i], survey);
        assigners[i].trusts_names = roles->trusts_names(survey.ensembles);
        std::vector<RoleAssignment> assignments(survey.ensembles.size());
        std::ranges::transform(survey.ensembles, survey.stated, assignments.begin(), assigners[i]);
        if (i > 0 && evaluation.leaves_out_given())
            relabelling.given.merge(given_roles(survey, assignments));

        std::vector<results::TrackMatch> matches;
        for (std::size_t role = 0; role < roles->size(); ++role) {
            if (!relabelling.renames_all && !holds_name(relabelling.wanted, roles->name(role)))
                continue;
            matches.push_back(describe_match(survey, assignments, assigners[i], role));
            matches.back().set = sets[i]->name;
        }
        if (matches.empty()) continue;
        if (std::ranges::all_of(matches, [](const auto& match) { return match.by == "name"; })) {
            matched_by_name.push_back(sets[i]->name);
        } else {
            matching.notes.push_back(results::wording::track_matches(matches));
        }
        std::ranges::move(matches, std::back_inserter(matching.matches));
    }
    if (!matched_by_name.empty()) {
        matching.notes.insert(matching.notes.begin(),
                              results::wording::matched_by_name(matched_by_name));
    }

    // A reference that has nothing but those parts would be left with nothing to compare.
    if (relabelling.given.size() == roles->size()) relabelling.given.clear();
    std::vector<std::string> given;
    given.reserve(relabelling.given.size());
    for (const std::size_t role : relabelling.given) given.push_back(roles->name(role));
    if (!given.empty()) matching.notes.push_back(results::wording::given_parts(given));
    const std::string recipe = fmt::format("match {} {} {} {}", relabelling.renames_all,
                                           relabelling.wanted, evaluation.match, given);
    for (std::size_t i = 0; i < sets.size() && !matching.notes.empty(); ++i) {
        relabelling.assigner = assigners[i];
        change_set(*sets[i],
                   [&](const corpus::Corpus& pieces) { return pieces.then(recipe, relabelling); });
    }
    return matching;
}

} // namespace

void TrackMatching::add_to(results::Results& results) const {
    results.track_matches = matches;
    results.notes.insert(results.notes.begin(), notes.begin(), notes.end());
}

TrackMatching match_tracks(Evaluation& evaluation, const std::optional<corpus::Corpus>& primers) {
    const std::string found = primers ? mark_primers(evaluation, *primers) : "";
    TrackMatching matching = match_parts(evaluation);
    if (primers) matching.notes.insert(matching.notes.begin(), found);
    return matching;
}

void check_stated_matches(std::span<const std::string> statements) {
    for (const std::string& text : statements) parse_statement(text);
}

} // namespace rostrum::evaluate
