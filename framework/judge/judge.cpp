#include "judge/judge.hpp"

#include "judge/detection.hpp"
#include "judge/diversity.hpp"
#include "runtime/cancel.hpp"
#include "runtime/parallel.hpp"

#include <support/digest.hpp>

namespace rostrum::judge {
namespace {

std::uint64_t origin_of(const Piece& piece) {
    return piece.origin().empty() ? 0 : hash_bytes(piece.origin()) | 1U;
}

std::vector<HeardPiece> completed(std::vector<HeardPiece> pieces, const SurpriseModels& models) {
    runtime::parallel_for(pieces.size(), [&](std::size_t index) {
        for (Observation& whole : pieces[index].excerpts) models.complete(whole);
    });
    return pieces;
}

double mean_of(const Rows& rows, std::size_t column) {
    double sum = 0;
    double count = 0;
    for (const Row& row : rows.all) {
        if (std::isnan(row.seen->values[column])) continue;
        sum += row.seen->values[column];
        ++count;
    }
    return sum / count;
}

double share_beyond(const Rows& reference, const Rows& rows, const MetricGap& gap) {
    const auto values_of = [&](const Rows& side) {
        std::vector<float> values;
        for (const Row& row : side.all) {
            if (const float value = row.seen->values[gap.column]; !std::isnan(value))
                values.push_back(gap.shift > 0 ? value : -value);
        }
        return values;
    };
    std::vector<float> real = values_of(reference);
    const auto edge = real.begin() + std::ssize(real) * 9 / 10;
    std::ranges::nth_element(real, edge);
    return static_cast<double>(
               std::ranges::count_if(values_of(rows), [&](float value) { return value > *edge; })) /
           static_cast<double>(rows.all.size());
}

std::vector<MetricGap> gaps_of(const Panel& panel, const Rows& reference, const Rows& rows,
                               const Distance& distance) {
    std::vector<MetricGap> gaps;
    for (std::size_t i = 0; i < distance.gaps.size(); ++i) {
        if (distance.gaps[i].coverage == 0) continue;
        const std::size_t member = panel.columns()[i].member;
        const bool is_new = gaps.empty() || gaps.back().member != member;
        if (is_new) gaps.emplace_back();
        const double penalty = gaps.back().penalty + distance.gaps[i].penalty;
        if (is_new || std::abs(distance.gaps[i].shift) > std::abs(gaps.back().shift))
            gaps.back() = {member,           panel.columns()[i].aspect, i,
                           mean_of(rows, i), mean_of(reference, i),     distance.gaps[i].shift};
        gaps.back().penalty = penalty;
    }
    for (MetricGap& gap : gaps) {
        if (gap.penalty > 0) gap.share_beyond = share_beyond(reference, rows, gap);
    }
    return gaps;
}

} // namespace

HeardPiece observe_reference(const Panel& panel, const Piece& piece) {
    HeardPiece heard{.origin = origin_of(piece)};
    if (!piece.all_notes().empty()) heard.excerpts.push_back(panel.observe(piece));
    return heard;
}

Judge::Judge(const Panel& panel, std::vector<HeardPiece> reference, Replay replay,
             std::uint64_t seed)
    : panel_(&panel), replay_(std::move(replay)), seed_(seed), models_(panel, reference),
      whole_(panel, completed(std::move(reference), models_), seed),
      lengths_(lengths_of(whole_.pieces())) {}

HeardPiece Judge::hear(const Piece& piece) const {
    HeardPiece heard{.origin = origin_of(piece)};
    if (piece.all_notes().empty() || whole_.rows().all.empty()) return heard;
    cut_candidate(piece, lengths_, [&](const Piece& excerpt) {
        models_.complete(heard.excerpts.emplace_back(panel_->observe(excerpt)));
    });
    return heard;
}

std::vector<Judge::CutBaseline> Judge::baselines_for(const Lengths& lengths) {
    std::vector<CutBaseline> baselines{{Cut::whole, &whole_}};
    if (lengths.front() == 0 || !is_shorter(lengths, lengths_)) return baselines;
    if (!excerpts_.contains({Cut::openings, lengths})) {
        // A small reference gives several passages a piece, so that its norms are less noisy.
        constexpr std::size_t enough_passages = 400;
        const std::vector<HeardPiece>& pieces = whole_.pieces();
        const std::size_t count = std::clamp<std::size_t>(enough_passages / pieces.size(), 1, 8);
        std::vector<HeardPiece> openings(pieces.size());
        std::vector<HeardPiece> passages(pieces.size());
        replay_([&](std::size_t index, const Piece& piece) {
            if (pieces[index].excerpts.empty()) return;
            for (const Cut cut : {Cut::openings, Cut::passages}) {
                HeardPiece& heard = (cut == Cut::openings ? openings : passages)[index];
                heard.origin = pieces[index].origin;
                cut_reference(piece, index, cut, lengths, count, [&](const Piece& excerpt) {
                    Observation& seen = heard.excerpts.emplace_back(panel_->observe(excerpt));
                    seen.family = pieces[index].excerpts.front().family;
                    models_.complete(seen);
                });
            }
        });
        excerpts_.try_emplace({Cut::openings, lengths}, *panel_, std::move(openings), seed_,
                              &whole_);
        excerpts_.try_emplace({Cut::passages, lengths}, *panel_, std::move(passages), seed_,
                              &whole_);
    }
    for (const Cut cut : {Cut::openings, Cut::passages})
        baselines.push_back({cut, &excerpts_.at({cut, lengths})});
    return baselines;
}

Judge::CutBaseline Judge::nearest(const Rows& rows, std::span<const CutBaseline> baselines) {
    if (baselines.size() == 1) return baselines.front();
    return std::ranges::min(baselines, {}, [&](const CutBaseline& each) {
        return each.baseline->norms().distance_of(rows).misfit;
    });
}

Verdict Judge::verdict_on(std::span<const HeardPiece> pieces,
                          std::span<const CutBaseline> baselines) const {
    const Rows rows(pieces, seed_);
    const auto [cut, baseline] = nearest(rows, baselines);
    const Distance distance = baseline->norms().distance_of(rows);
    const stats::Estimate twins = baseline->excess_twins(rows);
    Verdict verdict{.detection = detection_auc(baseline->norms(), baseline->rows(), rows, seed_),
                    .reference_units = baseline->rows().units,
                    .units = rows.units,
                    .piece_scores = baseline->score_pieces(pieces),
                    .gaps = gaps_of(*panel_, baseline->rows(), rows, distance),
                    .variety = score_for(sameness_penalty(twins.value, distance.spread)),
                    .cut = cut,
                    .quarters = lengths_of(pieces)[Lengths().size() / 2],
                    .baseline = baseline};
    for (const HeardPiece& piece : pieces) verdict.cut_pieces += piece.excerpts.size() > 1 ? 1 : 0;
    const auto estimates = baseline->estimates(rows, twins);
    const auto ceilings = baseline->ceilings(rows.units);
    for (std::size_t i = 0; i < estimates.size(); ++i)
        (i + 1 < estimates.size() ? verdict.aspects.emplace_back() : verdict.overall) =
            Figure{estimates[i], ceilings[i]};
    return verdict;
}

std::vector<Verdict> Judge::compare(std::span<const std::span<const HeardPiece>> sets) {
    std::vector<std::vector<CutBaseline>> baselines;
    baselines.reserve(sets.size());
    for (const auto& pieces : sets) baselines.push_back(baselines_for(lengths_of(pieces)));
    std::vector<Verdict> verdicts(sets.size());
    runtime::parallel_for(sets.size(), [&](std::size_t i) {
        runtime::throw_if_cancelled();
        verdicts[i] = verdict_on(sets[i], baselines[i]);
    });
    return verdicts;
}

const Baseline& Judge::baseline_for(std::span<const HeardPiece> pieces) {
    return *nearest(Rows(pieces, seed_), baselines_for(lengths_of(pieces))).baseline;
}

} // namespace rostrum::judge
