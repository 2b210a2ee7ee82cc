#include "common/tallies.hpp"

#include <rostrum/metric.hpp>

namespace rostrum::metrics {

struct Diversity {
    static constexpr About about{
        .name = "diversity",
        .summary = "Distinct source songs for each segment of a concatenated piece.",
        .details = "Distinct names divided by markers, over the markers `source: NAME` that a "
                   "generator writes at "
                   "each segment. Undefined without one, as in real music. Royal, Hua and Zhang, "
                   "Deep Composer.",
        .groups = "diversity"};

    std::optional<double> operator()(const Piece& piece) const {
        std::vector<std::string_view> sources;
        for (const auto& marker : piece.markers()) {
            const std::string_view text = marker.text;
            if (text.starts_with("source: ")) sources.push_back(text);
        }
        return distinct_share(std::move(sources));
    }
};

} // namespace rostrum::metrics

ROSTRUM_PLUGINS(rostrum::metrics::Diversity)
