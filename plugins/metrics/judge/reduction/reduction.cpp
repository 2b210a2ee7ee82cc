#include "reduction/reduction.hpp"

#include "reduction/sweep.hpp"

#include <rostrum/score.hpp>

namespace rostrum::judge {
namespace {

std::vector<DrumHit> drum_hits(const Piece& piece, const Clock& clock, Accents& accents) {
    std::vector<DrumHit> hits;
    for (const Track& track : piece.drums()) {
        for (const Note& note : track.notes()) {
            hits.push_back(
                {clock.snap(clock.steps(note.start)), note.pitch, 0, note.track, note.start});
            const bool is_kick = note.pitch == 35 || note.pitch == 36;
            accents.add(hits.back().step, is_kick ? 2 * quarter : quarter / 2);
        }
    }
    const auto order = [](const DrumHit& hit) { return hit.step * 128 + hit.key; };
    if (!std::ranges::is_sorted(hits, {}, order)) std::ranges::sort(hits, {}, order);
    const auto doubled = std::ranges::unique(hits, {}, order);
    hits.erase(doubled.begin(), doubled.end());
    return hits;
}

/// Finds the bar and the place in it of steps that come in order.
class Barring {
public:
    explicit Barring(const HeardMetre& metre)
        : length_(metre.bar_steps()), start_(metre.phase - length_) {}

    std::uint8_t place_of(std::int64_t step) {
        if (step - start_ >= length_) {
            const std::int64_t passed = (step - start_) / length_;
            start_ += passed * length_;
            bar += has_begun_ ? static_cast<std::uint32_t>(std::min<std::int64_t>(passed, 64)) : 0;
        }
        has_begun_ = true;
        return static_cast<std::uint8_t>(step - start_);
    }

    std::uint32_t bar = 0;

private:
    std::int64_t length_;
    std::int64_t start_;
    bool has_begun_ = false;
};

std::vector<LocalKey> set_keys(std::span<Attack> attacks) {
    std::vector<PitchClassWeights> passages;
    const auto opens_passage = [&](std::size_t i) {
        return i == 0 || attacks[i].bar / 2 != attacks[i - 1].bar / 2;
    };
    for (std::size_t i = 0; i < attacks.size(); ++i) {
        if (opens_passage(i)) passages.emplace_back();
        const float weight = std::min(attacks[i].gap, 2.0F * quarter);
        for (std::size_t pitch_class = 0; pitch_class < 12; ++pitch_class)
            passages.back()[pitch_class] +=
                (attacks[i].sounding & pitch_class_bits[pitch_class]) != 0 ? weight : 0.0F;
    }
    std::vector<LocalKey> keys = local_keys(passages);
    for (std::size_t i = 0, passage = 0; i < attacks.size(); ++i)
        attacks[i].key = keys[passage += i > 0 && opens_passage(i) ? 1 : 0];
    return keys;
}

} // namespace

Reduction::Reduction(const Piece& piece) {
    if (piece.all_tracks().empty()) return;
    const bool is_pitched = !piece.all_tracks().front().is_drums;
    // Where drums are measured beside pitched tracks, the pool would hear them as pitches.
    Score pitched;
    const bool pool_has_drums = is_pitched && piece.tracks().back().is_drums;
    if (pool_has_drums) {
        pitched.assign(piece);
        pitched.measures_drums = false;
    }
    const Piece heard = pool_has_drums ? pitched.view() : piece;
    clock.emplace(heard, is_pitched ? heard.pooled() : heard.drums().front());
    Accents accents;
    if (is_pitched) sweep_notes(heard, *this, accents);
    drums = drum_hits(heard, *clock, accents);
    metre = HeardMetre(accents);
    Barring bars(metre);
    for (Attack& attack : attacks) {
        attack.place = bars.place_of(attack.step);
        attack.bar = bars.bar;
    }
    bars = Barring(metre);
    for (DrumHit& hit : drums) hit.place = bars.place_of(hit.step);
    keys = set_keys(attacks);
}

} // namespace rostrum::judge
