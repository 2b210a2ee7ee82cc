#include "kit/arrangement/guide.hpp"

#include "kit/arrangement/backdrop.hpp"
#include "kit/sampling/sharpen.hpp"

#include <cmath>
#include <optional>

namespace rostrum::generators::arrangement {
namespace {

class DraftGuide final : public Guide {
public:
    explicit DraftGuide(std::shared_ptr<const Commission> commission)
        : commission_(std::move(commission)) {}

    std::unique_ptr<Guide> clone() const override {
        auto copy = std::make_unique<DraftGuide>(*this);
        if (!draft_) copy->start();
        return copy;
    }

    void forbid(std::span<float> logits) const override {
        draft_->forbid(logits);
        if (given_ && draft_->part().role.is_harmony) heed_given_tracks(logits);
        sharpen(logits.first(first_place), 1.4F);
    }

    bool accept(Token token) override {
        draft_->accept(token);
        return !draft_->is_done();
    }

private:
    void start() {
        draft_.emplace(*commission_);
        if (commission_->given == 0) return;
        auto given = std::make_shared<Backdrop>(commission_->song);
        given->add(commission_->song, std::span(commission_->order).first(commission_->given));
        given_ = std::move(given);
    }

    /// Weighs every way to get a chord: to name it, to hold the last, or to repeat a bar.
    void heed_given_tracks(std::span<float> logits) const {
        const int length = draft_->song().bar_length(draft_->bar());
        const int change = chord_change(length);
        const Cell& cell = draft_->cell();
        if (draft_->stage() == Stage::place) {
            for (Token chord = first_chord; chord < first_place; ++chord)
                logits[chord] += evidence_for(chord, draft_->place(), change);
        } else if (draft_->stage() == Stage::pitch && draft_->place() < change && change < length) {
            logits[end_token] += evidence_for(cell.hits.back().pitch, change, change);
        } else if (draft_->stage() == Stage::source) {
            const std::vector<Hit>& source =
                draft_->part().cells[draft_->bar() - cell.form.back].hits;
            logits[exact_token] += evidence_for(source.front().pitch, 0, change);
            if (change < length)
                logits[exact_token] += evidence_for(source.back().pitch, change, change);
        }
    }

    /// In nats, by how much more of the given notes the chord holds than chords usually do.
    float evidence_for(Token chord, int place, int steps) const {
        constexpr float weight = 8;
        constexpr float usual_share = 0.7F;
        const int from = draft_->song().barlines[draft_->bar()] + place;
        const double share = given_->share_held(chord - first_chord, from, from + steps);
        return share < 0 ? 0 : weight * (static_cast<float>(share) - usual_share);
    }

    std::shared_ptr<const Commission> commission_;
    std::optional<Draft> draft_; ///< Only the sampler's copies have one
    std::shared_ptr<const Backdrop> given_;
};

} // namespace

Request request_for(std::shared_ptr<const Commission> commission, std::uint64_t seed) {
    // The grammar ends a song. This is the most that it allows.
    constexpr std::size_t longest_cell = 3 + (places * (2 + (2 * largest_chord)));
    const std::size_t cells = commission->order.size() * commission->song.barlines.size();
    return {.seed = seed,
            .length = cells * longest_cell,
            .guide = std::make_shared<DraftGuide>(std::move(commission))};
}

} // namespace rostrum::generators::arrangement
