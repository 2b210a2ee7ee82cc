#include "judge/surprise.hpp"

#include "runtime/parallel.hpp"

#include <numeric>

namespace rostrum::judge {
namespace {

/// No event costs more, so that what a small reference happens to lack does not decide a score.
constexpr float most_bits = 14;

/// Witten-Bell smoothing: a context leans on the symbols' overall shares by as much as it has
/// shown new symbols.
std::vector<float> surprises(std::span<const float> counts, rostrum_alphabet alphabet) {
    const auto symbols = static_cast<float>(alphabet.symbols);
    std::vector<float> overall(alphabet.symbols);
    for (std::size_t cell = 0; cell < counts.size(); cell += alphabet.symbols)
        std::ranges::transform(overall, counts.subspan(cell), overall.begin(), std::plus());
    const auto smooth = [](std::span<const float> row, auto fallback, std::span<float> shares) {
        const float kinds =
            1 +
            static_cast<float>(std::ranges::count_if(row, [](float count) { return count > 0; }));
        const float total = std::reduce(row.begin(), row.end(), kinds);
        for (std::size_t i = 0; i < row.size(); ++i)
            shares[i] = (row[i] + kinds * fallback(i)) / total;
    };
    smooth(overall, [&](std::size_t) { return 1 / symbols; }, overall);
    std::vector<float> bits(counts.size());
    for (std::size_t cell = 0; cell < counts.size(); cell += alphabet.symbols)
        smooth(
            counts.subspan(cell, alphabet.symbols), [&](std::size_t i) { return overall[i]; },
            std::span(bits).subspan(cell));
    const float rarest = std::exp2(-most_bits);
    for (float& share : bits) share = share > rarest ? -std::log2(share) : most_bits;
    return bits;
}

} // namespace

SurpriseModels::SurpriseModels(const Panel& panel, std::span<const HeardPiece> reference)
    : models_(panel.fitted().size()) {
    runtime::parallel_for(models_.size(), [&](std::size_t metric) {
        const rostrum_alphabet alphabet = panel.fitted()[metric].metric.alphabet();
        const std::size_t cells = std::size_t{alphabet.contexts} * alphabet.symbols;
        std::vector<std::uint32_t> counts(fold_count * cells);
        for (const HeardPiece& piece : reference) {
            for (const Observation& seen : piece.excerpts) {
                std::uint32_t* own = &counts[fold_of(seen.family) * cells];
                for (const std::uint16_t cell : seen.events(metric)) ++own[cell];
            }
        }
        models_[metric].column = panel.fitted()[metric].first_column;
        for (std::size_t fold = 0; fold < fold_count; ++fold) {
            std::vector<float> others(cells);
            for (std::size_t other = 0; other < fold_count; ++other) {
                for (std::size_t cell = 0; other != fold && cell < cells; ++cell)
                    others[cell] += static_cast<float>(counts[other * cells + cell]);
            }
            models_[metric].bits[fold] = surprises(others, alphabet);
        }
    });
}

void SurpriseModels::complete(Observation& seen) const {
    for (std::size_t metric = 0; metric < models_.size(); ++metric) {
        const auto events = seen.events(metric);
        if (events.empty()) continue;
        const float* bits = models_[metric].bits[fold_of(seen.family)].data();
        const double sum = std::transform_reduce(events.begin(), events.end(), 0.0, std::plus(),
                                                 [bits](std::uint16_t cell) { return bits[cell]; });
        seen.values[models_[metric].column] =
            static_cast<float>(sum / static_cast<double>(events.size()));
    }
    seen.cells = std::vector<std::uint16_t>();
    seen.ends = std::vector<std::uint32_t>();
}

} // namespace rostrum::judge
