#pragma once

#include <rostrum/results.hpp>

#include <set>

/// Every sentence that the results hold. Callers decide what is so, and these say it.
namespace rostrum::results::wording {

/// A share in whole per cent. It reads 100% only for all, and 0% only for none.
std::string percent(double share);

/// The set's faults by kind, such as "270 unreadable, 3 too short".
std::string fault_counts(const Set& set);

/// How far the candidate's faults have lowered its score from `before`.
std::string lowered_score(double before, const Comparison& comparison, double reference_share);

/// For a metric that has no words of its own. A fitted metric's value is a surprise.
std::string unworded_complaint(std::string_view metric, bool is_fitted, bool is_above);
/// `share` of a set's pieces have more of a fault than nine in ten real pieces.
std::string pieces_beyond(double share);
std::string whole_set_evidence();
std::string little_variety();
std::string little_variety_evidence();
std::string failed_outputs();
/// Such as "9" or "9-10".
std::string bars(const Location& location);
/// Such as "bars 9-10 of MELODY".
std::string place(const Location& location);

std::string reference_was_cut(bool to_openings, double quarters);
std::string candidate_was_cut(std::size_t pieces);
std::string few_pieces(std::size_t pieces);
std::string tables_are_unlike(const std::vector<Warning>& warnings);

std::string compared_as_drums();
std::string chord_symbols_left_out(bool with_block_chords);
std::string note_values_scaled(std::string_view set, bool halved);
std::string chords_moved(const std::vector<std::string>& sets);

/// One line for the matches of one set, such as "MELODY is track 1 (97%), PIANO is missing".
std::string track_matches(std::span<const TrackMatch> matches);
std::string matched_by_name(const std::vector<std::string>& sets);
std::string given_parts(const std::vector<std::string>& parts);

struct PrimerCount {
    std::string set;
    std::size_t with_primer = 0;
    std::size_t pieces = 0;
};
std::string primers_found(std::span<const PrimerCount> counts);

/// Why a feature has no statistics. `needed` is the least number of defined values.
std::string too_few_values(std::size_t needed, std::size_t reference, std::size_t candidate,
                           bool counts_as_zero);
std::string constant_feature(bool is_same_in_both_sets);

enum class Gap : std::uint8_t {
    no_metrics,
    no_notes,
    reference_values,
    candidate_values,
    one_origin,
    small_reference
};
/// Why a score, its interval or its ceiling is undefined.
std::string missing_figure(Gap gap, std::size_t needed);

std::string often_undefined(std::string_view feature, std::size_t undefined, std::size_t pieces);
/// Tells of the mean or of the spread, whichever has moved more.
std::string departure(const FeatureDescription& feature, const FeatureValue& reference_mean,
                      const FeatureValue& candidate_mean, const FeatureStatistics& statistics);

Warning unlike(Warning::Kind kind, const Character& reference, const Character& candidate);

/// For a set metric that marks a candidate and gives no reason.
std::string flagged_by(std::string_view metric);

/// How a candidate stands against the ceiling, or else its `flag`, and any warning.
std::string standing(const Comparison& comparison, std::string_view flag);

enum class Outcome : std::uint8_t { untested, ahead, flagged, level, level_given_sizes };
/// `higher` has the higher score.
std::string verdict(Outcome outcome, const Comparison& higher, const Comparison& lower);

/// `measured` are the aspects that the metrics declare.
std::vector<std::string> blind_spots(const std::set<std::string>& measured, bool all_declare,
                                     bool knows_training_set);

} // namespace rostrum::results::wording
