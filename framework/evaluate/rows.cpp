#include "evaluate/rows.hpp"

#include "corpus/given.hpp"

namespace rostrum::evaluate {

results::FeatureValue Feature::value(std::span<const double> numbers) const {
    if (std::isnan(numbers.front())) return {};
    return {{numbers.begin(), numbers.end()}, !metric.columns().empty()};
}

Features::Features(const std::vector<LabelledMetric>& metrics) {
    for (const auto& [label, plugin] : metrics) {
        features_.push_back({label, registry::Metric(plugin), width_});
        width_ += features_.back().metric.size();
        count_bars_ |= plugin.manifest->counts_bars;
    }
}

std::vector<double> Features::measure(const Piece& piece,
                                      std::vector<std::vector<double>>* units) const {
    std::vector<double> row(width_);
    for (const Feature& feature : features_) {
        feature.metric.measure(piece, std::span(row).subspan(feature.offset, feature.metric.size()),
                               units ? &units->emplace_back() : nullptr);
    }
    return row;
}

void keep_measured(Score& score, const corpus::Selector& tracks, Score* with_given) {
    tracks.apply(score);
    corpus::drop_primer(score);
    if (with_given && std::ranges::any_of(score.tracks, &Score::Part::is_given))
        *with_given = score;
    corpus::drop_given(score);
}

} // namespace rostrum::evaluate
