#include "evaluate/study/study.hpp"

#include "evaluate/study/merging.hpp"
#include "stats/choice.hpp"

#include <results/study_wording.hpp>
#include <results/wording.hpp>

#include <map>
#include <set>

namespace rostrum::evaluate {
namespace {

void cut_to_share(results::SeedMean& share) {
    for (double* figure : {&share.mean, &share.interval.low, &share.interval.high})
        *figure = std::clamp(*figure, 0.0, 1.0);
}

/// The findings of one layer, as they stand for single sets.
struct Seeds {
    const results::Findings& findings;
    std::span<const ScoredCandidate> scored;
    std::span<const SetFigures> figures;
    /// The rows to fill: systems, or their checkpoints.
    std::span<const Replicates> rows;

    /// A figure's mean in each row. A row of one seed is taken to vary as the others do.
    std::vector<stats::SeedMean> means_of(const FigureOfSet& figure) const {
        std::vector<stats::SeedMean> means;
        means.reserve(rows.size());
        for (const Replicates& row : rows)
            means.push_back(
                stats::without_optimism(by_seed(row, figure), row.scores, row.optimism));
        const stats::SeedSpread usual = stats::borrowed_spread(means);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            if (rows[i].is_trained && means[i].seeds == 1) means[i].spread = usual;
        }
        return means;
    }

    /// A seed with nothing to measure scores 0 with no noise, and so does not limit the others.
    std::size_t units_of(const Replicates& row, const auto& score_of) const {
        std::size_t units = 0;
        for (const std::size_t set : row.sets()) {
            const stats::SetScore& score = score_of(set);
            if (score.measured()) units = units == 0 ? score.units : std::min(units, score.units);
        }
        return units;
    }

    /// The same means with their intervals. `score_of` gives a set's figure with its units.
    std::vector<results::SeedMean> intervals_of(const auto& score_of) const {
        std::vector<results::SeedMean> described;
        for (const auto& [estimate, spread, seeds] :
             means_of([&](std::size_t set) { return score_of(set).score; })) {
            const std::size_t units = units_of(rows[described.size()], score_of);
            results::SeedMean& own = described.emplace_back(estimate.value);
            if (seeds > 1) own.sd = std::sqrt(spread.variance * static_cast<double>(seeds));
            if (seeds == 0 || units < 2) continue;
            own.margin = stats::Noise(estimate, units, spread).margin();
            own.interval = {own.mean - own.margin, own.mean + own.margin};
        }
        return described;
    }

    /// For a figure of whole sets, which lies between 0 and 1.
    std::vector<results::SeedMean> shares_of(const FigureOfSet& figure) const {
        auto shares = intervals_of([&](std::size_t set) {
            return stats::SetScore{.score = figure(set), .units = figures[set].score.units};
        });
        std::ranges::for_each(shares, cut_to_share);
        return shares;
    }

    /// For a paired figure, which is taken for a share if it is one in every set.
    std::vector<results::SeedMean> paired_means_of(const auto& score_of,
                                                   const auto& figure_of) const {
        auto means = intervals_of(score_of);
        const auto is_no_share = [&](const results::Comparison& set) {
            const results::PairedFigure figure = figure_of(set);
            return figure.interval.low < 0 || figure.interval.high > 1 || figure.target > 1;
        };
        if (std::ranges::none_of(findings.comparisons, is_no_share))
            std::ranges::for_each(means, cut_to_share);
        return means;
    }

    void add_paired(std::span<results::StudyRow> described) const {
        if (!findings.comparisons.front().pairing) return;
        const auto scores =
            paired_means_of([&](std::size_t set) { return scored[set].score; },
                            [](const auto& set) {
                                return set.pairing ? set.pairing->score : results::PairedFigure();
                            });
        for (std::size_t i = 0; i < rows.size(); ++i) described[i].paired_score = scores[i];
        for (const auto& [metric, first] : figures.front().paired) {
            const auto means = paired_means_of(
                [&](std::size_t set) { return figures[set].paired.of(metric); },
                [&](const auto& set) {
                    return set.paired ? set.paired->of(metric) : results::PairedFigure();
                });
            for (std::size_t i = 0; i < rows.size(); ++i)
                described[i].paired.emplace_back(metric, means[i]);
        }
    }

    /// The score that ranks each row, and the flag of any of its seeds.
    std::vector<ScoredCandidate> scores() const {
        std::vector<ScoredCandidate> pooled;
        for (const auto& mean :
             means_of([&](std::size_t set) { return scored[set].score.score; })) {
            const Replicates& row = rows[pooled.size()];
            const auto ceilings = by_seed(row, [&](std::size_t set) {
                return stats::Estimate::fixed(scored[set].score.ceiling.score);
            });
            ScoredCandidate& own = pooled.emplace_back(stats::SetScore{
                .score = mean.estimate,
                .ceiling = {stats::mean_over(ceilings).estimate.value},
                .units = units_of(row, [&](std::size_t set) { return scored[set].score; }),
                .spread = mean.spread,
                .is_skewed =
                    mean.spread.freedom == 0 && scored[row.sets().front()].score.is_skewed});
            for (const std::size_t set : row.sets()) {
                if (own.flag.empty()) own.flag = scored[set].flag;
            }
        }
        return pooled;
    }

    /// The best seed comes first.
    std::vector<std::size_t> sets_by_score(const Replicates& row) const {
        std::vector<std::size_t> sets = row.sets();
        std::ranges::stable_sort(sets, {}, [&](std::size_t set) {
            const double score = scored[set].score.score.value;
            return std::isnan(score) ? HUGE_VAL : -score;
        });
        return sets;
    }

    std::vector<results::StudyRow> describe() const {
        std::vector<results::StudyRow> described;
        for (const auto& score :
             shares_of([&](std::size_t set) { return figures[set].score.score; })) {
            const Replicates& row = rows[described.size()];
            results::StudyRow& own = described.emplace_back(
                results::StudyRow{row.system, row.labels, row.seeds.size(), {}, score});
            for (const std::size_t set : sets_by_score(row)) {
                const results::Comparison& comparison = findings.comparisons[set];
                own.sets.push_back(comparison.candidate);
                own.flagged = own.flagged || !scored[set].flag.empty();
                if (const Value& share = comparison.audits.of("copying")["copied_share"];
                    share.is_number())
                    own.copied_share = std::fmax(own.copied_share, share.number());
            }
        }
        const auto add = [&](auto member, const std::string& name, const FigureOfSet& figure) {
            for (std::size_t i = 0; const results::SeedMean& share : shares_of(figure)) {
                if (!std::isnan(share.mean)) (described[i].*member).emplace_back(name, share);
                ++i;
            }
        };
        for (const std::string& aspect : findings.aspect_names()) {
            add(&results::StudyRow::aspects, aspect,
                [&](std::size_t set) { return figures[set].aspects.of(aspect); });
        }
        const results::Comparison& any = findings.comparisons.front();
        for (std::size_t i = 0; i < any.features.size() && !any.aspects; ++i) {
            add(&results::StudyRow::features, any.features[i].first,
                [&](std::size_t set) { return figures[set].features[i].overlaps.reference.area; });
        }
        add_paired(described);
        return described;
    }

    void add_overlaps(std::span<results::Comparison> systems) const {
        for (std::size_t i = 0; i < systems.front().features.size(); ++i) {
            const auto feature = [&](std::size_t set) -> auto& { return figures[set].features[i]; };
            const auto terms = shares_of([&](std::size_t set) { return feature(set).score; });
            const auto real =
                shares_of([&](std::size_t set) { return feature(set).overlaps.reference.area; });
            const auto made =
                shares_of([&](std::size_t set) { return feature(set).overlaps.candidate.area; });
            for (std::size_t row = 0; row < systems.size(); ++row) {
                results::FeatureStatistics& own = systems[row].features[i].second;
                own.score = terms[row].mean;
                own.oa = real[row].mean;
                own.oa_interval = real[row].interval;
                own.candidate_oa = made[row].mean;
                own.candidate_oa_interval = made[row].interval;
            }
        }
    }
};

/// Puts the row's score and aspects in place of those of one seed.
void take_scores(results::Comparison& comparison, const results::StudyRow& row) {
    comparison.candidate = row.system;
    comparison.score = row.score.mean;
    comparison.score_interval = row.score.interval;
    if (comparison.pairing && comparison.paired && row.paired_score) {
        const auto take = [](results::PairedFigure& figure, const results::SeedMean& pooled) {
            figure.mean = pooled.mean;
            figure.interval = pooled.interval;
        };
        take(comparison.pairing->score, *row.paired_score);
        for (auto& [metric, figure] : *comparison.paired) take(figure, row.paired.of(metric));
    }
    if (!comparison.aspects) return;
    results::ByName<results::AspectScore> aspects;
    for (const auto& [name, share] : row.aspects) {
        results::AspectScore& aspect = aspects.emplace_back(name, comparison.aspect(name)).second;
        aspect.score = share.mean;
        aspect.score_interval = share.interval;
    }
    comparison.aspects = std::move(aspects);
}

/// An interval that is wide for want of seeds does not make a system like real music.
void reword_standings(results::Findings& findings, const results::Study& study) {
    std::set<std::string_view> below;
    for (const results::Comparison& seed : study.comparisons) {
        if (seed.score == 0 || seed.score_interval.high < seed.ceiling)
            below.insert(seed.candidate);
    }
    for (std::size_t i = 0; const auto& [rank, comparison, set] : findings.ranked()) {
        const bool has_seed_below = std::ranges::any_of(
            study.systems[i].sets, [&](const std::string& seed) { return below.contains(seed); });
        if (has_seed_below && !rank.flagged && !rank.paired_score &&
            rank.score_interval.high >= rank.ceiling) {
            findings.ranking[i].text =
                results::wording::standing(comparison, results::wording::seeds_hide_the_gap());
        }
        ++i;
    }
}

} // namespace

std::vector<SetFigures> figures_of(std::span<const ScoredCandidate> scored,
                                   std::span<const stats::SetComparison> tables,
                                   std::span<const judge::Verdict> judged,
                                   const judge::Panel& panel) {
    std::vector<SetFigures> figures;
    for (std::size_t set = 0; set < scored.size(); ++set) {
        SetFigures& own = figures.emplace_back(scored[set].score, tables[set].features);
        if (judged.empty()) continue;
        own.detection = judged[set].detection;
        for (std::size_t i = 0; i < judged[set].aspects.size(); ++i)
            own.aspects.emplace_back(panel.aspects()[i], judged[set].aspects[i].score);
    }
    return figures;
}

void Study::pool(results::Findings& findings, std::vector<ScoredCandidate>& scored,
                 std::span<const SetFigures> figures) {
    const bool is_whole = !design_;
    const StudyDesign& design = design_ ? *design_ : design_.emplace(*evaluation_, scored);
    const Seeds seeds{findings, scored, figures, design.systems};
    const std::vector<results::StudyRow> rows = seeds.describe();
    const auto detections =
        seeds.shares_of([&](std::size_t set) { return figures[set].detection; });
    std::vector<results::Comparison> comparisons;
    std::vector<results::Set> sets;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        std::vector<const results::Comparison*> own_comparisons;
        std::vector<const results::Set*> own_sets;
        for (const std::size_t set : seeds.sets_by_score(design.systems[i])) {
            own_comparisons.push_back(&findings.comparisons[set]);
            own_sets.push_back(&findings.sets[set + 1]);
        }
        const std::size_t typical = typical_seed(own_sets.size());
        results::Comparison& comparison =
            comparisons.emplace_back(merged_comparison(own_comparisons, *own_comparisons[typical]));
        take_scores(comparison, rows[i]);
        if (comparison.detection)
            comparison.detection = {detections[i].mean, detections[i].interval};
        results::Set& set = sets.emplace_back(merged_set(own_sets, *own_sets[typical]));
        set.name = rows[i].system;
        set.labels = rows[i].labels;
    }
    seeds.add_overlaps(comparisons);
    std::vector<ScoredCandidate> pooled = seeds.scores();
    if (is_whole) {
        study_ = {rows, Seeds{findings, scored, figures, design.checkpoints}.describe()};
        for (std::size_t i = 0; i < scored.size(); ++i) {
            if (evaluation_->candidates[i].place)
                study_.comparisons.push_back(std::move(findings.comparisons[i]));
        }
    }
    scored = std::move(pooled);
    findings.comparisons = std::move(comparisons);
    std::ranges::move(sets, std::back_inserter(findings.sets));
}

void Study::set_seeds_aside(results::Findings& findings, std::vector<results::Set>& seeds) const {
    const std::size_t count = evaluation_->candidates.size();
    const auto systems = std::span(findings.sets).subspan(count + 1);
    for (std::size_t i = 0; i < count; ++i) {
        results::Set& set = findings.sets[i + 1];
        if (evaluation_->candidates[i].place) {
            set.role = results::Role::replicate;
            seeds.push_back(std::move(set));
        } else {
            // A set that is a system by itself keeps what is said of its single pieces.
            results::Set& system = *std::ranges::find(systems, set.name, &results::Set::name);
            system = std::move(set);
        }
    }
    findings.sets.erase(findings.sets.begin() + 1,
                        findings.sets.begin() + 1 + static_cast<std::ptrdiff_t>(count));
}

void Study::add_to(results::Results& results) {
    if (!design_) return;
    set_seeds_aside(results, results.replicates);
    for (results::Part& part : results.parts) {
        std::vector<results::Set> unused;
        set_seeds_aside(part, unused);
    }
    std::map<std::string, std::size_t> ranks;
    for (const results::Rank& rank : results.ranking) ranks[rank.candidate] = rank.rank;
    std::ranges::sort(study_.systems, {}, [&](const auto& row) { return ranks[row.system]; });
    reword_standings(results, study_);
    results.notes.insert(results.notes.begin(), design_->notes.begin(), design_->notes.end());
    results.study = std::move(study_);
}

} // namespace rostrum::evaluate
