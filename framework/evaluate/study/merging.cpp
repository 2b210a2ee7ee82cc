#include "evaluate/study/merging.hpp"

#include <results/study_wording.hpp>
#include <support/digest.hpp>

#include <functional>

namespace rostrum::evaluate {
namespace {

/// Undefined figures are left out.
template <class Item> double mean_among(std::span<const Item* const> seeds, const auto& read) {
    double sum = 0;
    double count = 0;
    for (const Item* seed : seeds) {
        const double figure = std::invoke(read, *seed);
        if (std::isnan(figure)) continue;
        sum += figure;
        ++count;
    }
    return count > 0 ? sum / count : results::undefined;
}

results::FeatureSummary merged_summary(std::span<const results::Set* const> seeds,
                                       const std::string& feature) {
    results::FeatureSummary all{seeds.front()->features.of(feature).mean,
                                seeds.front()->features.of(feature).sd};
    std::vector<const results::FeatureSummary*> defined;
    for (const results::Set* seed : seeds) {
        const results::FeatureSummary& own = seed->features.of(feature);
        all.defined += own.defined;
        all.undefined += own.undefined;
        if (own.defined > 0) defined.push_back(&own);
    }
    if (defined.empty()) return all;
    all.mean = all.sd = defined.front()->mean;
    const auto count = static_cast<double>(all.defined);
    for (std::size_t i = 0; i < all.mean.numbers.size(); ++i) {
        double mean = 0;
        double scatter = 0;
        for (const auto* own : defined)
            mean += own->mean.at(i) * static_cast<double>(own->defined) / count;
        for (const auto* own : defined) {
            const auto pieces = static_cast<double>(own->defined);
            scatter += pieces * std::pow(own->mean.at(i) - mean, 2);
            if (pieces > 1) scatter += (pieces - 1) * std::pow(own->sd.at(i), 2);
        }
        all.mean.numbers[i] = mean;
        all.sd.numbers[i] = count > 1 ? std::sqrt(scatter / (count - 1)) : results::undefined;
    }
    return all;
}

void add_counts(results::Set& all, const results::Set& seed) {
    all.pieces += seed.pieces;
    all.sampled += seed.sampled;
    all.empty += seed.empty;
    all.primers_removed += seed.primers_removed;
    if (seed.off_grid) all.off_grid = all.off_grid.value_or(0) + *seed.off_grid;
    if (seed.no_metre) all.no_metre = all.no_metre.value_or(0) + *seed.no_metre;
    for (const auto& [kind, count] : seed.faults) {
        const auto known =
            std::ranges::find(all.faults, kind, [](auto& each) { return each.first; });
        (known == all.faults.end() ? all.faults.emplace_back(kind, 0) : *known).second += count;
    }
    for (const auto& [name, reason] : seed.skipped)
        all.skipped.push_back({seed.name + ": " + name, reason});
}

using Comparisons = std::span<const results::Comparison* const>;

void merge_statistics(results::FeatureStatistics& all, Comparisons seeds, const std::string& name) {
    using Figures = results::FeatureStatistics;
    for (const auto member :
         {&Figures::kld, &Figures::candidate_kld, &Figures::intra_reference_mean,
          &Figures::intra_candidate_mean, &Figures::inter_mean, &Figures::energy})
        all.*member = mean_among(seeds, [&](auto& seed) { return seed.features.of(name).*member; });
    for (const results::Comparison* seed : seeds) {
        all.p_value = std::fmax(all.p_value, seed->features.of(name).p_value);
        all.p_adjusted = std::fmax(all.p_adjusted, seed->features.of(name).p_adjusted);
    }
}

void merge_gaps(results::AspectScore& all, Comparisons seeds, const std::string& aspect) {
    using Gap = results::MetricGap;
    std::vector<const results::AspectScore*> scores;
    for (const results::Comparison* seed : seeds) {
        if (seed->aspects) scores.push_back(&seed->aspects->of(aspect));
    }
    const std::span<const results::AspectScore* const> judged = scores;
    all.ceiling = mean_among(judged, &results::AspectScore::ceiling);
    for (auto& [metric, gap] : all.metrics) {
        for (const auto member : {&Gap::mean, &Gap::reference_mean, &Gap::shift})
            gap.*member =
                mean_among(judged, [&](auto& own) { return own.metrics.of(metric).*member; });
    }
}

void merge_record(Value& all, Comparisons seeds, const std::string& metric) {
    for (std::size_t i = 0; i < all.keys().size(); ++i) {
        // One seed's interval says nothing of the mean.
        if (seeds.size() > 1 && all.keys()[i].ends_with("_interval")) all.mutable_items()[i] = {};
        if (all.items()[i].type() != Value::Type::number) continue;
        all.mutable_items()[i] = mean_among(seeds, [&](auto& seed) {
            const Value& figure = seed.set_metrics.of(metric)[all.keys()[i]];
            return figure.is_number() ? figure.number() : results::undefined;
        });
    }
}

/// Counts are over all seeds. The values for single targets stay with the seeds.
void merge_pairs(results::Comparison& all, Comparisons seeds) {
    using Figure = results::PairedFigure;
    if (!all.pairing || !all.paired || seeds.size() == 1) return;
    results::Pairing& pairing = *all.pairing = {.by = all.pairing->by};
    for (const results::Comparison* seed : seeds) {
        if (!seed->pairing) continue;
        pairing.targets += seed->pairing->targets;
        pairing.missing += seed->pairing->missing;
        pairing.unmatched += seed->pairing->unmatched;
    }
    for (const auto member : {&Figure::chance, &Figure::target}) {
        pairing.score.*member = mean_among(seeds, [&](auto& seed) {
            return seed.pairing ? seed.pairing->score.*member : results::undefined;
        });
        for (auto& [metric, figure] : *all.paired) {
            figure.*member = mean_among(seeds, [&](auto& seed) {
                return seed.paired ? seed.paired->of(metric).*member : results::undefined;
            });
        }
    }
}

/// Whether the first audit is the less worrying.
bool copies_less(const results::Comparison* a, const results::Comparison* b) {
    const auto worry = [](const results::Comparison& seed) {
        const Value& share = seed.audits.of("copying")["copied_share"];
        const bool is_flagged = std::ranges::any_of(
            seed.audits, [](const auto& audit) { return audit.second["flagged"] == Value(true); });
        return std::pair(is_flagged, share.is_number() ? share.number() : 0);
    };
    return worry(*a) < worry(*b);
}

} // namespace

results::Set merged_set(std::span<const results::Set* const> seeds, const results::Set& typical) {
    results::Set all{{static_cast<const results::SetIdentity&>(typical)}};
    std::string digests;
    for (const results::Set* seed : seeds) {
        add_counts(all, *seed);
        digests += seed->digest;
    }
    if (seeds.size() > 1) all.digest = digest(digests);
    all.valid_share = mean_among(seeds, &results::Set::valid_share);
    for (const auto& [name, summary] : typical.features)
        all.features.emplace_back(name, merged_summary(seeds, name));
    all.character = typical.character;
    all.typical = typical.typical;
    all.outlying = typical.outlying;
    return all;
}

results::Comparison merged_comparison(Comparisons seeds, const results::Comparison& typical) {
    results::Comparison all = typical;
    all.ceiling = mean_among(seeds, &results::Comparison::ceiling);
    all.valid_share = mean_among(seeds, &results::Comparison::valid_share);
    for (auto& [name, figures] : all.features) merge_statistics(figures, seeds, name);
    if (all.aspects) {
        for (auto& [name, aspect] : *all.aspects) merge_gaps(aspect, seeds, name);
    }
    for (auto& [name, record] : all.set_metrics) merge_record(record, seeds, name);
    merge_pairs(all, seeds);
    const results::Comparison& worst = *std::ranges::max(seeds, copies_less);
    all.audits = worst.audits;
    all.audited = worst.audited;
    if (seeds.size() == 1) return all;
    for (std::string& note : all.notes)
        note = results::wording::of_replicate(typical.candidate, note);
    for (results::Problem& problem : all.problems)
        problem.evidence = results::wording::of_replicate(typical.candidate, problem.evidence);
    for (results::Departure& departure : all.departures)
        departure.text = results::wording::of_replicate(typical.candidate, departure.text);
    for (const results::Comparison* seed : seeds) {
        for (const results::Warning& warning : seed->warnings) {
            if (std::ranges::count(all.warnings, warning.kind, &results::Warning::kind) == 0)
                all.warnings.push_back(warning);
        }
    }
    return all;
}

} // namespace rostrum::evaluate
