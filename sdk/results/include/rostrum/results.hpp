#pragma once

#include <rostrum/value.hpp>

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

/// The results of a comparison. Members are named as the keys of results.json, which
/// docs/3-formats/results.md describes. An empty `std::optional` is a key that is absent.
namespace rostrum::results {

/// A figure that has no value is NaN here, and `null` in JSON.
inline constexpr double undefined = std::numeric_limits<double>::quiet_NaN();

struct Interval {
    double low = undefined;
    double high = undefined;

    bool is_defined() const { return !std::isnan(low); }
};

/// An optional value whose key stays in JSON, as `null`.
template <class T> struct Nullable : std::optional<T> {
    using std::optional<T>::optional;
};

/// Items with their names, in the order of display. It is an object in JSON.
template <class T> struct ByName : std::vector<std::pair<std::string, T>> {
    using std::vector<std::pair<std::string, T>>::vector;

    const T* find(std::string_view name) const {
        for (const auto& [key, item] : *this) {
            if (key == name) return &item;
        }
        return nullptr;
    }
    /// An absent item reads as a default one, whose figures are undefined.
    const T& of(std::string_view name) const {
        static const T absent{};
        const T* found = find(name);
        return found ? *found : absent;
    }
};

/// What was done to the pieces before they were measured.
struct Preparation {
    std::optional<std::size_t> bars;
    std::optional<double> seconds;
    std::optional<std::string> key;
    /// By the port that they lead to, the graph's transforms with their parameters.
    std::optional<Value> transforms;
};

/// Everything that the user chose and that moves a figure, besides the metrics and the sets.
struct Settings : Preparation {
    std::uint64_t seed = 0;
    std::string tracks = "all";
    std::string method = "default";
    std::optional<std::string> profile;
    std::vector<std::string> by;
    bool audit = false;
    std::size_t pair_limit = 5000;
    double confidence = undefined;
    std::optional<std::vector<std::string>> match;
    std::optional<std::string> primers;
    /// In a paired comparison, the pair metrics whose mean is the paired score.
    std::optional<std::vector<std::string>> rank_by;
    /// In a study, the labels of which each system gets its best value.
    std::optional<std::vector<std::string>> choose;
};

struct MetricDescription {
    std::string name;
    std::string metric;
    std::int64_t version = 0;
    std::string summary;
    std::string unit;
    std::vector<std::string> groups;
    Value params = Value::object();
};

struct FeatureDescription : MetricDescription {
    std::vector<std::size_t> shape;
    std::vector<std::vector<std::string>> axes;
};

struct PairMetricDescription : MetricDescription {
    /// "higher", "lower" or "neither".
    std::string better;
};

/// One value of a feature: a number, or a flat array. It has no numbers if it is undefined.
struct FeatureValue {
    std::vector<double> numbers;
    bool is_array = false;

    double at(std::size_t entry) const {
        return entry < numbers.size() ? numbers[entry] : results::undefined;
    }
};

struct FeatureSummary {
    FeatureValue mean;
    FeatureValue sd;
    std::size_t defined = 0;
    std::size_t undefined = 0;
};

struct Skipped {
    std::string name;
    std::string reason;
};

/// What the like-for-like check reads.
struct Character {
    double median_seconds = undefined;
    double median_quarters = undefined;
    double median_bpm = undefined;
    double median_tracks = undefined;
    std::vector<double> tonics;
};

struct PieceRef {
    std::string name;
    std::size_t index = 0;
};

/// Some bars of a piece, in one track or in all.
struct Location {
    /// The file's own, counted from 1, with both ends included.
    std::array<std::size_t, 2> bars{};
    /// From the start of the first bar to the end of the last.
    Interval ticks;
    /// The track's name or, if it has none, "part N", from 1. A lone track may have neither.
    Nullable<std::string> track;
    /// Its place among the file's tracks that have notes, from 0.
    Nullable<std::size_t> track_position;
};

/// Where a piece goes wrong, and how.
struct Finding : Location {
    std::string aspect;
    std::string text;
    std::string metric;
    /// From 1, where a fault begins to stand out from real music.
    double severity = undefined;
};

/// A piece that a report may show.
struct JudgedPiece : PieceRef {
    double score = undefined;
    ByName<double> aspects;
    /// Worst first.
    std::vector<Finding> findings;
};

struct Passage : Location {
    std::string set;
    std::string piece;
};

/// One thing that is wrong with a system.
struct Problem {
    /// Empty for a fault of the set as a whole, such as pieces that are all alike.
    std::string aspect;
    /// A short sentence in a musician's words.
    std::string text;
    /// A sentence with the figures behind it.
    std::string evidence;
    /// The share of its score that the system would keep if this were its only fault.
    double score = undefined;
    /// Those that show it, the clearest first.
    std::vector<std::string> metrics;
    /// A passage of the system that shows it, and a comparable one of the reference.
    std::optional<Passage> example;
    std::optional<Passage> real;
};

/// A replicate is one seed of a system, at one checkpoint.
enum class Role : std::uint8_t { reference, candidate, train, replicate };

/// How a set's pieces were generated. `generator` is empty for pieces that the run did not make.
struct Provenance {
    std::string generator;
    int version = 0;
    std::string role;
    /// The generator's plugin chooses the keys of these objects.
    Value params = Value::object();
    Value figures = Value::object();
    std::optional<Value> training_curve;
    std::string operation;
    Value sample_params = Value::object();
    std::uint64_t seed = 0;
};

/// All that is said of the training set, which is not measured.
struct SetIdentity {
    std::string name;
    Role role = Role::candidate;
    std::string digest;
    Value labels = Value::object();
    Provenance provenance;
};

/// All that is said of a set within a part.
struct SetSummary : SetIdentity {
    std::size_t pieces = 0;
    std::size_t sampled = 0;
    std::size_t empty = 0;
    double valid_share = undefined;
    ByName<FeatureSummary> features;
};

struct Set : SetSummary {
    std::optional<std::size_t> off_grid;
    std::optional<std::size_t> no_metre;
    std::size_t primers_removed = 0;
    /// The outputs that are not valid, counted by kind.
    ByName<std::size_t> faults;
    std::vector<Skipped> skipped;
    Character character;
    std::vector<PieceRef> typical;
    std::vector<PieceRef> outlying;
    /// In the set's order: the typical and outlying pieces, the worst three, the median and the
    /// best, the worst in each aspect, and those of the problems' passages.
    std::vector<JudgedPiece> judged;
    std::optional<std::vector<std::string>> names;
    /// The score of each of `names`.
    std::optional<std::vector<double>> scores;
    /// For each aspect, the score of each of `names`.
    ByName<std::vector<double>> aspects;
    std::optional<ByName<std::vector<double>>> values;
};

struct Densities {
    double from = undefined;
    double to = undefined;
    std::vector<double> intra_reference;
    std::vector<double> intra_candidate;
    std::vector<double> inter;
};

struct FeatureStatistics {
    double oa = undefined;
    double kld = undefined;
    Interval oa_interval;
    double candidate_oa = undefined;
    double candidate_kld = undefined;
    Interval candidate_oa_interval;
    double score = undefined;
    double intra_reference_mean = undefined;
    double intra_candidate_mean = undefined;
    double inter_mean = undefined;
    double energy = undefined;
    double p_value = undefined;
    double p_adjusted = undefined;
    std::optional<std::string> note;
    std::optional<Densities> density;
};

struct Departure {
    std::string feature;
    double overlap = undefined;
    std::string text;
};

/// A way in which a candidate is not like for like with the reference.
struct Warning {
    enum class Kind : std::uint8_t { length, key, tempo, tracks };

    Kind kind = Kind::length;
    std::string text;
    std::string cure;
};

/// How a candidate differs from the reference in one of the judge's metrics.
struct MetricGap {
    double mean = undefined;
    double reference_mean = undefined;
    /// The difference, in units of the reference's spread and the metric's tolerance.
    double shift = undefined;
};

struct AspectScore {
    double score = undefined;
    Interval score_interval;
    double ceiling = undefined;
    ByName<MetricGap> metrics;
};

/// How well the candidate's pieces can be told from the reference's.
struct Detection {
    double auc = undefined;
    Interval auc_interval;
};

/// The mean of a pair metric over the targets.
struct PairedFigure {
    double mean = undefined;
    Interval interval;
    /// The same for outputs against targets that are not theirs.
    double chance = undefined;
    /// The same for each target against itself.
    double target = undefined;
};

/// How a candidate's outputs met their targets.
struct Pairing {
    /// It ranks the candidates.
    PairedFigure score;
    /// "name" or "primer".
    std::string by;
    std::size_t targets = 0;
    /// Targets without an output that has a note to compare.
    std::size_t missing = 0;
    /// Outputs without a target.
    std::size_t unmatched = 0;
    /// Within the pair limit, the targets and each metric's value for each of them.
    std::optional<std::vector<std::string>> names;
    std::optional<ByName<std::vector<double>>> values;
};

/// All that is said of a comparison within a part.
struct ComparisonSummary {
    std::string reference;
    std::string candidate;
    double score = undefined;
    Interval score_interval;
    double ceiling = undefined;
    std::array<std::size_t, 2> ceiling_sizes{};
    double valid_share = undefined;
    std::optional<ByName<AspectScore>> aspects;
    std::optional<Detection> detection;
    std::optional<ByName<PairedFigure>> paired;
    std::optional<Pairing> pairing;
    std::vector<std::string> notes;
    ByName<FeatureStatistics> features;
    std::vector<Departure> departures;

    /// Its figures are undefined if the aspect was not judged.
    AspectScore aspect(std::string_view name) const {
        return aspects ? aspects->of(name) : AspectScore();
    }
};

/// The sets that hold the pieces which a candidate's audits name.
struct AuditedSets {
    /// Differs from the candidate's name if excerpts were measured, as audits read whole pieces.
    std::string candidate;
    std::string train;
};

struct Comparison : ComparisonSummary {
    /// Worst first, once for each cause.
    std::vector<Problem> problems;
    std::vector<Warning> warnings;
    /// The record of each set metric, whose keys are the metric's own.
    ByName<Value> set_metrics;
    /// The records of those that read the training set. In JSON each is a key of the comparison.
    ByName<Value> audits;
    std::optional<AuditedSets> audited;
};

struct Rank {
    std::size_t rank = 0;
    std::string candidate;
    double score = undefined;
    Interval score_interval;
    double ceiling = undefined;
    double valid_share = undefined;
    bool flagged = false;
    std::string text;
    /// In a paired comparison this decides the rank, and the verdicts test it.
    std::optional<PairedFigure> paired_score;
};

struct Verdict {
    std::string a;
    std::string b;
    double difference = undefined;
    Interval difference_interval;
    double p_value = undefined;
    double p_adjusted = undefined;
    Nullable<std::string> ahead;
    std::string text;
};

/// A place in the ranking, with the candidate's comparison and set.
struct RankedCandidate {
    const Rank& rank;
    const Comparison& comparison;
    const Set& set;
};

/// What was found for the whole pieces, or for one part of them.
struct Findings {
    /// The reference comes first, if there is one.
    std::vector<Set> sets;
    std::vector<Comparison> comparisons;
    std::vector<Rank> ranking;
    std::vector<Verdict> verdicts;

    /// The candidates, best first. The result points into this object.
    ROSTRUM_EXPORT std::vector<RankedCandidate> ranked() const;
    /// The aspects in which any candidate was judged, in the order of display.
    ROSTRUM_EXPORT std::vector<std::string> aspect_names() const;
    ROSTRUM_EXPORT bool has_detection() const;
};

struct Part : Findings {
    std::string by;
    std::string name;
};

/// Which tracks of a set play one part of the reference.
struct TrackMatch {
    std::string set;
    std::string part;
    /// "statement", "name" or "notes".
    std::string by;
    /// The share of the set's pieces that have the part.
    double share = 0;
    /// The track that most often plays it, as a selector, and the share of pieces in which it does.
    std::string track;
    double track_share = 0;
};

/// A figure's mean over the seeds of a system.
struct SeedMean {
    double mean = undefined;
    /// Half the width of the interval, before that is cut to the figure's range.
    double margin = undefined;
    Interval interval;
    /// The standard deviation from seed to seed.
    double sd = undefined;
};

/// A system at one checkpoint, over its seeds.
struct StudyRow {
    std::string system;
    /// Those of its sets, without the seed.
    Value labels = Value::object();
    std::size_t seeds = 0;
    /// The names of its sets.
    std::vector<std::string> sets;
    SeedMean score;
    ByName<SeedMean> aspects;
    /// Under a paper's method, each feature's overlap.
    ByName<SeedMean> features;
    /// In a paired comparison, the score that ranks and chooses, and each pair metric.
    std::optional<SeedMean> paired_score;
    ByName<SeedMean> paired;
    /// That of the seed which copies most.
    double copied_share = undefined;
    bool flagged = false;
};

/// Systems that have several seeds or checkpoints.
struct Study {
    /// Each system at its best checkpoint, in the order of the ranking. The figures allow for the
    /// choice.
    std::vector<StudyRow> systems;
    /// Each system at each checkpoint, as measured.
    std::vector<StudyRow> checkpoints;
    /// One for each replicate.
    std::vector<Comparison> comparisons;
};

struct Results : Findings {
    int format = 1;
    std::string version;
    std::string signature;
    Settings settings;
    std::vector<FeatureDescription> features;
    std::vector<MetricDescription> set_metrics;
    /// The metrics behind the score. Absent under a paper's method, where they are the features.
    std::optional<std::vector<MetricDescription>> judged_by;
    std::optional<std::vector<PairMetricDescription>> pair_metrics;
    /// What the run did unasked to keep the comparison fair.
    std::vector<std::string> notes;
    std::vector<std::string> blind_spots;
    /// In JSON they are the last of `sets`.
    std::vector<SetIdentity> training_sets;
    std::vector<Part> parts;
    std::vector<TrackMatch> track_matches;
    std::optional<Study> study;
    /// The sets behind the systems of a study. In JSON they follow the candidates in `sets`.
    std::vector<Set> replicates;
};

/// A piece's longest passage that the training set also has.
struct CopiedPiece {
    std::string name;
    double copied_share = undefined;
    std::size_t notes = 0;
    Nullable<std::string> source;
    Interval bars;
    Interval source_bars;
    Interval ticks;
    Interval source_ticks;
    double semitones = undefined;
};

/// A piece of the reference that is also in the training set.
struct Duplicate {
    std::string name;
    std::string source;
};

struct CopyAudit {
    double copied_share = undefined;
    double baseline_share = undefined;
    bool flagged = false;
    std::size_t min_notes = 0;
    std::vector<CopiedPiece> pieces;
    std::vector<Duplicate> duplicates;
};

/// Reads the record of the audit called `copying`, if it ran.
ROSTRUM_EXPORT std::optional<CopyAudit> copy_audit(const Comparison& comparison);

/// The tree of results.json.
ROSTRUM_EXPORT Value to_value(const Results& results);
ROSTRUM_EXPORT Value to_value(const Settings& settings);
ROSTRUM_EXPORT Value to_value(const Finding& finding);
ROSTRUM_EXPORT Value to_value(const FeatureValue& value);
/// The same tree without a copy of the arrays, so `results` must outlive it.
ROSTRUM_EXPORT Value borrow_as_value(const Results& results);

/// The values of each piece are most of the results, and few readers need them.
enum class PieceValues : std::uint8_t { read, skip };

/// Keys that are absent, as in the results of an older release, keep their defaults.
ROSTRUM_EXPORT Results from_value(const Value& tree, PieceValues values = PieceValues::read);

ROSTRUM_EXPORT std::string_view name_of(Role role);
ROSTRUM_EXPORT std::string_view name_of(Warning::Kind kind);

} // namespace rostrum::results
