#pragma once

#include "corpus/corpus.hpp"
#include "judge/panel.hpp"

#include <registry/handles.hpp>
#include <rostrum/results.hpp>

namespace rostrum::evaluate {

/// A metric or set metric, under a name that is unique in its evaluation.
struct LabelledMetric {
    std::string label;
    registry::Configured plugin;
};

/// The label that marks a replicate.
inline constexpr const char* seed_label = "seed";

/// Where a set stands in a study.
struct StudyPlace {
    std::string system;
    /// Those that all sets of the system share.
    Value labels = Value::object();
    /// Null if the set has none.
    Value seed;
    /// The labels of which the best values are chosen.
    Value checkpoint = Value::object();
};

/// Of so many seeds in the order of their scores, the one whose pieces stand for the system.
constexpr std::size_t typical_seed(std::size_t count) {
    return (count - 1) / 2;
}

/// The pieces of a set as they were before their note values were halved or doubled.
struct ScaledValues {
    corpus::Corpus written;
    bool are_halved = false;
};

struct LabelledSet {
    std::string name;
    corpus::Corpus pieces;
    Value labels = Value::object();
    results::Provenance provenance;
    /// Which of `Evaluation::training_sets` a candidate is audited against.
    std::size_t training_set = 0;
    /// The pieces before they were cut to excerpts. Audits read these.
    std::optional<corpus::Corpus> whole;
    /// Absent for a set that is a system by itself.
    std::optional<StudyPlace> place;
    /// For pairs, where they differ from `pieces`: those before primers were looked for in them,
    /// and those before the evaluation's own `key`, `bars` or `seconds`.
    std::optional<corpus::Corpus> unmarked;
    std::optional<corpus::Corpus> uncut;
    std::optional<ScaledValues> scaled;
};

struct TrainingSet {
    std::string name;
    /// Several if a model was extended, for example.
    std::vector<corpus::Corpus> parts;
    Value labels = Value::object();
    results::Provenance provenance;
};

/// How outputs are held against their own targets. Without metrics, they are not.
struct PairedTask {
    std::vector<LabelledMetric> metrics;
    /// The labels of those whose mean ranks. If there are none, it is the first that can.
    std::vector<std::string> rank_by;
    std::optional<corpus::Corpus> primers;
};

class ReferenceCache;

struct Evaluation {
    std::uint64_t seed = 0;
    /// These get tables of means and distances.
    std::vector<LabelledMetric> metrics;
    /// These decide the score, unless a paper's method does.
    std::vector<judge::PanelMember> panel;
    /// The caller has added the audits that the defaults ask for.
    std::vector<LabelledMetric> set_metrics;
    PairedTask paired;
    /// The metrics and groups as the user named them, for the signature.
    std::string metric_names;
    /// A `corpus::Selector`. The sets arrive with all their tracks and their primers.
    std::string tracks = "all";
    /// "default", or a paper's: "yang_lerch" or "mgeval".
    std::string method = "default";
    std::optional<std::string> profile;
    /// What the caller has done to the sets, for the record.
    results::Preparation preparation;
    /// Also compare each "track" or each "family" apart.
    std::vector<std::string> by;
    /// The tracks that the user says play a part, each as PART=SELECTOR.
    std::vector<std::string> match;
    /// The digest of the primers that were looked for in the candidates, if any were.
    std::optional<std::string> primers;
    std::size_t pair_limit = 5000;
    /// Set for a study: the labels of its checkpoints, which may be none.
    std::optional<std::vector<std::string>> choose;

    /// Without one, the candidates are only measured.
    std::optional<LabelledSet> reference;
    std::vector<LabelledSet> candidates;
    std::vector<TrainingSet> training_sets;
    /// If set, the reference is fitted only if this does not hold it already.
    ReferenceCache* reference_cache = nullptr;

    /// A paper's method is kept as published: it measures what it is given, and counts no faults.
    bool follows_paper() const { return method != "default"; }
    bool is_audited() const;
    bool leaves_out_given() const { return !follows_paper() || primers; }
};

/// The reference, if there is one, then the candidates.
std::vector<const LabelledSet*> inputs_of(const Evaluation& evaluation);

/// Puts the reference in the evaluation's cache, ahead of any candidate.
void fit_reference(const Evaluation& evaluation);

results::Results evaluate(Evaluation evaluation, const registry::Services& services);

/// The judge's scores of single pieces.
struct JudgedPieces {
    struct Entry {
        std::string name;
        /// In each of `aspects`, then overall. An aspect that the reference lacks is NaN.
        std::vector<double> scores;
        bool is_malformed = false;
        /// Worst first, if they were asked for.
        std::vector<results::Finding> findings;
    };

    std::vector<std::string> aspects;
    /// For each candidate set, every piece in order.
    std::vector<std::vector<Entry>> sets;
    std::vector<corpus::Skipped> skipped;
};

/// Scores each piece of the candidates as `evaluate` does, however many there are.
JudgedPieces judge_pieces(Evaluation evaluation, bool with_findings = false);

/// Whether `a` is the better piece. A malformed piece comes after all others.
bool is_better(const JudgedPieces::Entry& a, const JudgedPieces::Entry& b);

} // namespace rostrum::evaluate
