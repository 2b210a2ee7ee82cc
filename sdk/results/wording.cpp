#include <results/paired_wording.hpp>
#include <results/wording.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <rostrum/music/key.hpp>

namespace rostrum::results::wording {
namespace {

std::string figure(double value) {
    return std::abs(value) >= 100 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
}

std::string spoken(std::string_view label) {
    std::string words(label);
    std::ranges::replace(words, '_', ' ');
    return words;
}

std::string entry_name(const FeatureDescription& feature, std::size_t entry) {
    const std::vector<std::string>& columns = feature.axes.back();
    if (feature.axes.size() == 1) return columns[entry];
    return fmt::format("{} to {}", feature.axes.front()[entry / columns.size()],
                       columns[entry % columns.size()]);
}

/// The entry in which two arrays of one size differ most.
std::size_t widest_gap(const std::vector<double>& first, const std::vector<double>& second) {
    std::size_t most = 0;
    for (std::size_t entry = 1; entry < first.size(); ++entry) {
        if (std::abs(first[entry] - second[entry]) > std::abs(first[most] - second[most]))
            most = entry;
    }
    return most;
}

std::string against_ceiling(const Comparison& comparison) {
    if (!comparison.score_interval.is_defined() || std::isnan(comparison.ceiling))
        return comparison.notes.empty() ? "" : comparison.notes.front();
    if (comparison.score_interval.high < comparison.ceiling) {
        return fmt::format("It scores {:.3f} below real music.",
                           comparison.ceiling - comparison.score);
    }
    return comparison.departures.empty()
               ? "Its score is within noise of real music's."
               : "Its score is within noise of real music's, though some features differ.";
}

/// A sentence with a space before it, or nothing if the candidate has no warning.
std::string not_like_for_like(const Comparison& comparison, std::string_view subject) {
    if (comparison.warnings.empty()) return {};
    std::vector<std::string_view> kinds;
    kinds.reserve(comparison.warnings.size());
    for (const Warning& warning : comparison.warnings) kinds.push_back(name_of(warning.kind));
    return fmt::format(" {} is not like for like with the reference ({}), which may decide this.",
                       subject, fmt::join(kinds, ", "));
}

std::string outcome_sentence(Outcome outcome, const Comparison& higher, const Comparison& lower) {
    const std::string& first = higher.candidate;
    const std::string& second = lower.candidate;
    switch (outcome) {
    case Outcome::untested:
        return fmt::format("{} and {} cannot be compared: one has too few defined values.", first,
                           second);
    case Outcome::ahead:
        return fmt::format("{} is ahead of {} by {:.3f}.", first, second,
                           deciding_score(higher) - deciding_score(lower));
    case Outcome::flagged:
        return fmt::format("{} scores higher than {}, but is flagged and so not ahead.", first,
                           second);
    case Outcome::level: return fmt::format("{} and {} cannot be told apart.", first, second);
    case Outcome::level_given_sizes: break;
    }
    return fmt::format(
        "{} and {} cannot be told apart, once the sizes of the sets are allowed for.", first,
        second);
}

} // namespace

std::string percent(double share) {
    if (std::isnan(share)) return "-";
    const bool is_whole = share == 0 || share == 1;
    return fmt::format("{:.0f}%", is_whole ? 100 * share : std::clamp(100 * share, 1.0, 99.0));
}

std::string fault_counts(const Set& set) {
    std::vector<std::string> counts;
    for (const auto& [kind, count] : set.faults)
        counts.push_back(fmt::format("{} {}", count, spoken(kind)));
    return fmt::format("{}", fmt::join(counts, ", "));
}

std::string lowered_score(double before, const Comparison& comparison, double reference_share) {
    const auto shown = [&](double share) {
        const bool round_alike = percent(comparison.valid_share) == percent(reference_share);
        return round_alike ? fmt::format("{:.2f}%", 100 * share) : percent(share);
    };
    return fmt::format("Its faults lower its score from {:.3f} to {:.3f}: {} of its pieces are "
                       "valid, against {} in the reference.",
                       before, comparison.score, shown(comparison.valid_share),
                       shown(reference_share));
}

std::string unworded_complaint(std::string_view metric, bool is_fitted, bool is_above) {
    return fmt::format("The value of {} is {} than in real music.", spoken(metric),
                       is_fitted ? (is_above ? "more surprising" : "more predictable")
                                 : (is_above ? "higher" : "lower"));
}

std::string pieces_beyond(double share) {
    return fmt::format("In {} of its pieces this is more marked than in nine real pieces of ten.",
                       percent(share));
}

std::string whole_set_evidence() {
    return "This shows in the set as a whole more than in single pieces.";
}

std::string little_variety() {
    return "The pieces are too much alike.";
}

std::string little_variety_evidence() {
    return "They differ less from each other than real pieces do.";
}

std::string failed_outputs() {
    return "Outputs are broken, empty or too short.";
}

std::string bars(const Location& location) {
    const auto [first, last] = location.bars;
    return first == last ? std::to_string(first) : fmt::format("{}-{}", first, last);
}

std::string place(const Location& location) {
    return fmt::format("{} {}{}", location.bars[0] == location.bars[1] ? "bar" : "bars",
                       bars(location), location.track ? " of " + *location.track : "");
}

std::string reference_was_cut(bool to_openings, double quarters) {
    return fmt::format("Its pieces are shorter, so it was judged against {} of the reference's, of "
                       "about {} quarters.",
                       to_openings ? "the openings" : "passages", quarters);
}

std::string candidate_was_cut(std::size_t pieces) {
    return fmt::format("Pieces that are much longer than the reference's were judged in passages "
                       "of its length: {} of them.",
                       pieces);
}

std::string few_pieces(std::size_t pieces) {
    return fmt::format("The smallest set has only {} independent pieces, so only a glaring fault "
                       "can be told from noise.",
                       pieces);
}

std::string tables_are_unlike(const std::vector<Warning>& warnings) {
    std::set<std::string_view> kinds;
    for (const Warning& warning : warnings) kinds.insert(name_of(warning.kind));
    return fmt::format("The scores allow for differences between the sets ({}). The tables of "
                       "features show the pieces as they are.",
                       fmt::join(kinds, ", "));
}

std::string compared_as_drums() {
    return "Most pieces of the reference have only drums, so the drums are compared.";
}

std::string chord_symbols_left_out(bool with_block_chords) {
    return with_block_chords
               ? "Chord symbols and tracks of block chords are left out of every set, since not "
                 "every candidate has chords."
               : "Chord symbols are not counted as notes, since the reference has no chords.";
}

std::string note_values_scaled(std::string_view set, bool halved) {
    return fmt::format("The note values and tempos of {} were {} to match the reference's, which "
                       "sounds the same.",
                       set, halved ? "halved" : "doubled");
}

std::string chords_moved(const std::vector<std::string>& sets) {
    constexpr std::size_t most_named = 3;
    return fmt::format("Chord symbols name no octave, so the chords of {} were moved to the "
                       "reference's.",
                       sets.size() > most_named ? fmt::format("{} sets", sets.size())
                                                : fmt::format("{}", fmt::join(sets, ", ")));
}

std::string track_matches(std::span<const TrackMatch> matches) {
    std::vector<std::string> clauses;
    std::set<std::string> grounds;
    for (const TrackMatch& match : matches) {
        if (match.track.empty()) {
            clauses.push_back(match.part + " is missing");
            continue;
        }
        grounds.insert(match.by);
        const bool is_name = match.track.starts_with("name:");
        clauses.push_back(2 * match.track_share <= match.share
                              ? fmt::format("{} is in varying tracks", match.part)
                              : fmt::format("{} is {} ({:.0f}%)", match.part,
                                            is_name ? fmt::format("{:?}", match.track.substr(5))
                                                    : "track " + match.track,
                                            100 * match.track_share));
    }
    return fmt::format("Tracks of '{}', matched by {}: {}.", matches.front().set,
                       grounds.empty() ? "notes" : fmt::to_string(fmt::join(grounds, " and ")),
                       fmt::join(clauses, ", "));
}

std::string matched_by_name(const std::vector<std::string>& sets) {
    return fmt::format("Tracks of '{}' go by their names.", fmt::join(sets, "', '"));
}

std::string given_parts(const std::vector<std::string>& parts) {
    return fmt::format("Given to a candidate, and so left out of every set: {}.",
                       fmt::join(parts, ", "));
}

std::string primers_found(std::span<const PrimerCount> counts) {
    std::vector<std::string> clauses;
    for (const auto& [set, with_primer, pieces] : counts)
        clauses.push_back(fmt::format("{} of {} outputs of '{}'", with_primer, pieces, set));
    return fmt::format("A primer was found, and left out, in {}.", fmt::join(clauses, ", "));
}

std::string too_few_values(std::size_t needed, std::size_t reference, std::size_t candidate,
                           bool counts_as_zero) {
    return fmt::format("Statistics need {} defined values on each side; the reference has {} and "
                       "the candidate {}. The feature {} the score.",
                       needed, reference, candidate,
                       counts_as_zero ? "counts 0 in" : "is left out of");
}

std::string constant_feature(bool is_same_in_both_sets) {
    return is_same_in_both_sets ? "The feature is the same in every piece of both sets."
                                : "Some of the distances are all equal, so they have no density, "
                                  "and overlap fully or not at all.";
}

std::string missing_figure(Gap gap, std::size_t needed) {
    switch (gap) {
    case Gap::no_metrics: return "There is no score, since no metric of single pieces was chosen.";
    case Gap::no_notes: return "There is no score, since the reference has no note to measure.";
    case Gap::one_origin:
        return "The score has no interval, since all the pieces of one set come from one piece or "
               "primer.";
    case Gap::reference_values:
        return fmt::format(
            "There is no score: no feature is defined for {} pieces of the reference.", needed);
    case Gap::candidate_values:
        return fmt::format("The score is 0 and has no interval: no feature is defined for {} "
                           "pieces of the candidate.",
                           needed);
    case Gap::small_reference: break;
    }
    return fmt::format("There is no ceiling: the reference is too small to split into two sets "
                       "with {} defined values each.",
                       needed);
}

std::string often_undefined(std::string_view feature, std::size_t undefined, std::size_t pieces) {
    return fmt::format("{} of its {} pieces have no value for {}.", undefined, pieces,
                       spoken(feature));
}

std::string departure(const FeatureDescription& feature, const FeatureValue& reference_mean,
                      const FeatureValue& candidate_mean, const FeatureStatistics& statistics) {
    const std::vector<double>& real = reference_mean.numbers;
    const std::vector<double>& made = candidate_mean.numbers;
    double squared_shift = 0;
    for (std::size_t entry = 0; entry < real.size(); ++entry)
        squared_shift += (made[entry] - real[entry]) * (made[entry] - real[entry]);
    const double widening = statistics.intra_candidate_mean - statistics.intra_reference_mean;
    if (widening * widening > squared_shift) {
        if (statistics.intra_candidate_mean == 0)
            return fmt::format("All its pieces are the same in {}, and real pieces are not.",
                               spoken(feature.name));
        return fmt::format("Its pieces differ {} in {} than real ones do: by {} on average, "
                           "against {}.",
                           widening > 0 ? "more" : "less", spoken(feature.name),
                           figure(statistics.intra_candidate_mean),
                           figure(statistics.intra_reference_mean));
    }
    const std::size_t most = widest_gap(real, made);
    const bool is_number = feature.axes.empty();
    return fmt::format("It is {} in {}{}: {}{} on average, against {} in the reference.",
                       made[most] > real[most] ? "higher" : "lower", spoken(feature.name),
                       is_number ? "" : " at " + entry_name(feature, most), figure(made[most]),
                       is_number && !feature.unit.empty() ? " " + feature.unit : "",
                       figure(real[most]));
}

Warning unlike(Warning::Kind kind, const Character& reference, const Character& candidate) {
    switch (kind) {
    case Warning::Kind::length:
        return {kind,
                fmt::format("The lengths differ: its pieces last {:.0f} s, against {:.0f} s in the "
                            "reference (medians).",
                            candidate.median_seconds, reference.median_seconds),
                "Compare excerpts of equal length, with --bars, --seconds or an excerpt node."};
    case Warning::Kind::key: {
        const std::size_t tonic = widest_gap(reference.tonics, candidate.tonics);
        return {kind,
                fmt::format("The keys differ: {:.0f}% of its pieces are in {} major or its "
                            "relative minor, against {:.0f}% in the reference.",
                            100 * candidate.tonics[tonic], pitch_class_names[tonic],
                            100 * reference.tonics[tonic]),
                "Move every piece to one key, with --key or a transpose node."};
    }
    case Warning::Kind::tempo:
        return {kind,
                fmt::format("The tempos differ: {:.0f} quarters a minute, against {:.0f} in the "
                            "reference (medians).",
                            candidate.median_bpm, reference.median_bpm),
                "Write the pieces at the reference's tempos, or leave the features that are "
                "measured in seconds out of --metrics."};
    case Warning::Kind::tracks: break;
    }
    return {kind,
            fmt::format("The numbers of tracks differ: {}, against {} in the reference (medians).",
                        candidate.median_tracks, reference.median_tracks),
            "Compare one part, with --tracks melody or a select node."};
}

std::string flagged_by(std::string_view metric) {
    return fmt::format("It is flagged by {}.", metric);
}

std::string standing(const Comparison& comparison, std::string_view flag) {
    if (comparison.pairing && flag.empty()) return against_chance(comparison.pairing->score);
    return (flag.empty() ? against_ceiling(comparison) : std::string(flag)) +
           not_like_for_like(comparison, "It");
}

std::string verdict(Outcome outcome, const Comparison& higher, const Comparison& lower) {
    if (higher.pairing) return outcome_sentence(outcome, higher, lower);
    return outcome_sentence(outcome, higher, lower) + not_like_for_like(higher, higher.candidate) +
           not_like_for_like(lower, lower.candidate);
}

std::vector<std::string> blind_spots(const std::set<std::string>& measured, bool all_declare,
                                     bool knows_training_set) {
    constexpr std::array<std::pair<const char*, const char*>, 5> aspects{{
        {"form", "a piece with its bars shuffled would score about the same"},
        {"melody", "wrong notes would go unnoticed"},
        {"rhythm", "wrong timing would go unnoticed"},
        {"harmony", "they do not look at which pitches sound together"},
        {"sound", "they do not look at how many voices sound, or when"},
    }};
    std::vector<std::string> sentences;
    for (const auto& [aspect, consequence] : aspects) {
        if (measured.contains(aspect)) continue;
        sentences.push_back(
            all_declare ? fmt::format("These metrics do not measure {}: {}.", aspect, consequence)
                        : fmt::format("None of these metrics says that it measures {}.", aspect));
    }
    if (!knows_training_set) {
        sentences.emplace_back("Copying was not checked, as the training set is not known: a copy "
                               "of real music scores like real music.");
    }
    return sentences;
}

} // namespace rostrum::results::wording
