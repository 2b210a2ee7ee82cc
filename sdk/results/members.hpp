// The members that are written and read, in the order of results.json.
#pragma once

#include <rostrum/results.hpp>

#include <boost/describe.hpp>

namespace rostrum::results {

using WarningKind = Warning::Kind;

BOOST_DESCRIBE_ENUM(Role, reference, candidate, train, replicate)
BOOST_DESCRIBE_ENUM(WarningKind, length, key, tempo, tracks)

BOOST_DESCRIBE_STRUCT(Preparation, (), (bars, seconds, key, transforms))
BOOST_DESCRIBE_STRUCT(Settings, (Preparation),
                      (seed, tracks, method, profile, by, audit, pair_limit, confidence, match,
                       primers, rank_by, choose))
BOOST_DESCRIBE_STRUCT(MetricDescription, (), (name, metric, version, summary, unit, groups, params))
BOOST_DESCRIBE_STRUCT(FeatureDescription, (MetricDescription), (shape, axes))
BOOST_DESCRIBE_STRUCT(PairMetricDescription, (MetricDescription), (better))
BOOST_DESCRIBE_STRUCT(FeatureSummary, (), (mean, sd, defined, undefined))
BOOST_DESCRIBE_STRUCT(Skipped, (), (name, reason))
BOOST_DESCRIBE_STRUCT(Character, (),
                      (median_seconds, median_quarters, median_bpm, median_tracks, tonics))
BOOST_DESCRIBE_STRUCT(PieceRef, (), (name, index))
BOOST_DESCRIBE_STRUCT(Location, (), (bars, ticks, track, track_position))
BOOST_DESCRIBE_STRUCT(Finding, (Location), (aspect, text, metric, severity))
BOOST_DESCRIBE_STRUCT(JudgedPiece, (PieceRef), (score, aspects, findings))
BOOST_DESCRIBE_STRUCT(Passage, (Location), (set, piece))
BOOST_DESCRIBE_STRUCT(Problem, (), (aspect, text, evidence, score, metrics, example, real))
BOOST_DESCRIBE_STRUCT(Provenance, (),
                      (generator, version, role, params, figures, training_curve, operation,
                       sample_params, seed))
BOOST_DESCRIBE_STRUCT(SetIdentity, (), (name, role, digest, labels, provenance))
BOOST_DESCRIBE_STRUCT(SetSummary, (SetIdentity), (pieces, sampled, empty, valid_share, features))
BOOST_DESCRIBE_STRUCT(Set, (SetSummary),
                      (off_grid, no_metre, primers_removed, faults, skipped, character, typical,
                       outlying, judged, names, scores, aspects, values))
BOOST_DESCRIBE_STRUCT(Densities, (), (from, to, intra_reference, intra_candidate, inter))
BOOST_DESCRIBE_STRUCT(FeatureStatistics, (),
                      (oa, kld, oa_interval, candidate_oa, candidate_kld, candidate_oa_interval,
                       score, intra_reference_mean, intra_candidate_mean, inter_mean, energy,
                       p_value, p_adjusted, note, density))
BOOST_DESCRIBE_STRUCT(Departure, (), (feature, overlap, text))
BOOST_DESCRIBE_STRUCT(Warning, (), (kind, text, cure))
BOOST_DESCRIBE_STRUCT(MetricGap, (), (mean, reference_mean, shift))
BOOST_DESCRIBE_STRUCT(AspectScore, (), (score, score_interval, ceiling, metrics))
BOOST_DESCRIBE_STRUCT(Detection, (), (auc, auc_interval))
BOOST_DESCRIBE_STRUCT(PairedFigure, (), (mean, interval, chance, target))
BOOST_DESCRIBE_STRUCT(Pairing, (), (score, by, targets, missing, unmatched, names, values))
BOOST_DESCRIBE_STRUCT(ComparisonSummary, (),
                      (reference, candidate, score, score_interval, ceiling, ceiling_sizes,
                       valid_share, aspects, detection, paired, pairing, notes, features,
                       departures))
BOOST_DESCRIBE_STRUCT(AuditedSets, (), (candidate, train))
BOOST_DESCRIBE_STRUCT(Comparison, (ComparisonSummary), (problems, warnings, set_metrics, audited))
BOOST_DESCRIBE_STRUCT(Rank, (),
                      (rank, candidate, score, score_interval, ceiling, valid_share, flagged, text,
                       paired_score))
BOOST_DESCRIBE_STRUCT(Verdict, (),
                      (a, b, difference, difference_interval, p_value, p_adjusted, ahead, text))
BOOST_DESCRIBE_STRUCT(Part, (), (by, name, ranking, verdicts, comparisons, sets))
BOOST_DESCRIBE_STRUCT(TrackMatch, (), (set, part, by, share, track, track_share))
BOOST_DESCRIBE_STRUCT(SeedMean, (), (mean, margin, interval, sd))
BOOST_DESCRIBE_STRUCT(StudyRow, (),
                      (system, labels, seeds, sets, score, aspects, features, paired_score, paired,
                       copied_share, flagged))
BOOST_DESCRIBE_STRUCT(Study, (), (systems, checkpoints, comparisons))
BOOST_DESCRIBE_STRUCT(Results, (),
                      (format, version, signature, settings, features, set_metrics, judged_by,
                       pair_metrics, notes, blind_spots, ranking, verdicts, comparisons, sets,
                       parts, track_matches, study))

BOOST_DESCRIBE_STRUCT(CopiedPiece, (),
                      (name, copied_share, notes, source, bars, source_bars, ticks, source_ticks,
                       semitones))
BOOST_DESCRIBE_STRUCT(Duplicate, (), (name, source))
BOOST_DESCRIBE_STRUCT(CopyAudit, (),
                      (copied_share, baseline_share, flagged, min_notes, pieces, duplicates))

} // namespace rostrum::results
