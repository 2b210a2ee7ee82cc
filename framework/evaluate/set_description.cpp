#include "evaluate/set_description.hpp"

#include "evaluate/examples.hpp"
#include "stats/set_comparison.hpp"

#include <support/digest.hpp>

namespace rostrum::evaluate {
namespace {

results::ByName<std::size_t> faults_by_kind(const corpus::Tally& tally) {
    results::ByName<std::size_t> faults{{"unreadable", tally.unreadable},
                                        {"empty", tally.empty},
                                        {"too_short", tally.too_short + tally.unusable}};
    faults.insert(faults.end(), tally.faults.begin(), tally.faults.end());
    std::erase_if(faults, [](const auto& kind) { return kind.second == 0; });
    return faults;
}

} // namespace

stats::Estimate valid_share(const MeasuredSet& set, std::uint64_t seed) {
    // Two sets with equal counts must not share their noise, or it would cancel in a verdict.
    return stats::share_of(set.tally.valid, set.tally.offered,
                           hash_bytes(set.source->pieces.content_digest(), seed));
}

results::SetIdentity identify_set(const LabelledSet& set, results::Role role) {
    return {.name = set.name,
            .role = role,
            .digest = set.pieces.content_digest(),
            .labels = set.labels,
            .provenance = set.provenance};
}

results::Set describe_layer(const MeasuredSet& set, std::size_t layer, const Features& features,
                            results::Role role) {
    const Measurements& measured = set.layers[layer];
    results::Set described{{identify_set(*set.source, role)}};
    described.pieces = set.tally.pieces;
    described.sampled = set.sampled.size();
    described.valid_share = valid_share(set, 0).value;
    described.empty = measured.empty;
    for (std::size_t i = 0; i < features.all().size(); ++i) {
        const Feature& feature = features.all()[i];
        const Moments& moments = measured.moments[i];
        described.features.emplace_back(
            feature.label,
            results::FeatureSummary{.mean = feature.value(moments.mean()),
                                    .sd = feature.value(moments.deviation()),
                                    .defined = moments.count(),
                                    .undefined = set.tally.pieces - moments.count()});
    }
    return described;
}

void add_set_details(results::Set& described, const MeasuredSet& set, const MeasuredSet& reference,
                     const Features& features) {
    if (features.count_bars()) {
        described.off_grid = set.off_grid;
        described.no_metre = set.no_metre;
    }
    described.primers_removed = set.primers_removed;
    described.faults = faults_by_kind(set.tally);
    for (const corpus::Skipped& skipped : set.tally.skipped)
        described.skipped.push_back({skipped.name, skipped.reason});
    described.character = set.character().describe();
    described.typical = typical_pieces(set);
    described.outlying = outlying_pieces(set, reference);
}

void move_values(results::Set& described, MeasuredSet& set, const Features& features) {
    if (set.sampled.size() < set.tally.pieces) return;
    auto& names = described.names.emplace();
    for (const SampledPiece& piece : set.sampled) names.push_back(piece.name);
    auto& values = described.values.emplace();
    for (std::size_t i = 0; i < features.all().size(); ++i)
        values.emplace_back(features.all()[i].label, std::move(set.layers.front().table[i].values));
}

} // namespace rostrum::evaluate
