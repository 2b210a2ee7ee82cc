#include "kit/arrangement/viewpoint.hpp"

namespace rostrum::generators::arrangement {
namespace {

/// A pitch that was played on one chord, moved to the like place in another.
int on_another_chord(int pitch, int from, int to) {
    if (from < 0 || to < 0) return pitch;
    const int moved = std::clamp(pitch + shift_between(from % 12, to % 12), 1, 126);
    const auto is_tone = [](int each, int chord) {
        return ((tones_of(chord) >> (each % 12)) & 1U) != 0;
    };
    if (!is_tone(pitch, from) || is_tone(moved, to)) return moved;
    return is_tone(moved - 1, to) ? moved - 1 : moved + 1;
}

/// The share of their onsets that two bars have in common. An equal pitch class counts double.
double agreement(std::span<const Hit> own, std::span<const Hit> other) {
    double shared = 0;
    for (const Hit hit : own) {
        const std::span<const Hit> there = Draft::hits_at(other, hit.place);
        shared += there.empty() ? 0 : 1;
        shared +=
            std::ranges::any_of(there, [&](Hit each) { return each.pitch % 12 == hit.pitch % 12; });
    }
    return shared / static_cast<double>(own.size() + std::max(own.size(), other.size()));
}

} // namespace

Viewpoint::Viewpoint(std::shared_ptr<const Commission> commission)
    : commission_(std::move(commission)), draft_(*commission_) {
    hear_earlier_parts();
    look_out();
}

void Viewpoint::accept(Token token) {
    const bool is_note = draft_.stage() > Stage::source;
    matches_ =
        is_note && token < first_loudness ? (2 * matches_) + (token == echo() ? 1 : 0) : matches_;
    draft_.accept(token);
    if (draft_.is_done() || draft_.stage() != Stage::barline) return;
    hear_earlier_parts();
    look_out();
}

Token Viewpoint::echo() const {
    if (draft_.stage() > Stage::source) {
        const Token token = draft_.following(model());
        if (token < 0 || token >= first_place || role().is_drums || role().is_melody) return token;
        if (!role().is_harmony)
            return on_another_chord(token, chord_of_model(), backdrop_->at(step()).chord);
        const int implied = implied_chord(place());
        return draft_.cell().form.back == 0 && implied >= 0 ? first_chord + implied : token;
    }
    if (draft_.stage() == Stage::source) return no_token;
    const Cell* guide = cell_of(outlook_.guide);
    const int back = guide && guide->form.back > 0 ? guide->form.back : earlier(1).form.back;
    return back > 0 ? first_source + back - 1 : no_token;
}

const Cell& Viewpoint::earlier(int back) const {
    static const Cell silence;
    return back <= draft_.bar() ? draft_.part().cells[draft_.bar() - back] : silence;
}

const Cell* Viewpoint::cell_of(std::size_t part) const {
    return part == SIZE_MAX ? nullptr : &song().parts[part].cells[draft_.bar()];
}

std::span<const Hit> Viewpoint::model() const {
    if (const int back = draft_.cell().form.back; back > 0) return earlier(back).hits;
    if (outlook_.previous == none) return {};
    return draft_.part().cells[outlook_.previous].hits;
}

int Viewpoint::chord_of_model() const {
    const int back = draft_.cell().form.back;
    const int bar = back > 0 ? draft_.bar() - back : outlook_.previous;
    return bar == none ? none : backdrop_->at(song().barlines[bar] + place()).chord;
}

int Viewpoint::implied_chord(int from) const {
    return backdrop_->chord_in(barline() + from,
                               barline() + from + chord_change(song().bar_length(draft_.bar())),
                               song().is_minor);
}

void Viewpoint::hear_earlier_parts() {
    if (backdrop_ && heard_ == draft_.turn()) return;
    auto fuller =
        backdrop_ ? std::make_shared<Backdrop>(*backdrop_) : std::make_shared<Backdrop>(song());
    fuller->add(song(), std::span(commission_->order).subspan(heard_, draft_.turn() - heard_));
    backdrop_ = std::move(fuller);
    heard_ = draft_.turn();
    counted_ = played_ = 0;
}

void Viewpoint::look_out() {
    constexpr int memory = 32;
    const int bar = draft_.bar();
    Outlook seen;
    unsigned used = 0;
    for (int back = 1; back <= std::min(bar, memory); ++back) {
        const Cell& cell = earlier(back);
        if (seen.previous == none && !cell.rests) seen.previous = bar - back;
        seen.run += seen.run == back - 1 && cell.rests == earlier(1).rests ? 1 : 0;
        seen.source_run +=
            seen.source_run == back - 1 && cell.form.back == earlier(1).form.back ? 1 : 0;
        if (back > 8 || !role().is_pitched()) continue;
        for (const Hit hit : cell.hits) used |= 1U << (hit.pitch % 12U);
    }
    for (; counted_ < bar; ++counted_) played_ += draft_.part().cells[counted_].rests ? 0 : 1;
    seen.owed = (role().activity * bar / 8) - played_;
    const auto around = backdrop_->weights(barline() - (8 * quarter), barline() + (16 * quarter));
    for (unsigned pitch = 0; pitch < 12; ++pitch) used |= around[pitch] > 0 ? 1U << pitch : 0;
    seen.unused = used == 0 || role().is_drums ? 0 : ~used & 0xfffU;

    double closest = -1;
    for (const std::size_t index : std::span(commission_->order).first(draft_.turn())) {
        const Part& other = song().parts[index];
        if (other.role.is_harmony && seen.players == 0) seen.guide = index;
        if (other.role.is_harmony) continue;
        seen.entering -= bar > 0 && !other.cells[bar - 1].rests ? 1 : 0;
        if (other.cells[bar].rests) continue;
        ++seen.entering;
        if (seen.players++ == 0) seen.guide = index;
        double alike = other.role.is_drums == role().is_drums ? 0.01 : 0;
        if (seen.previous != none)
            alike +=
                agreement(draft_.part().cells[seen.previous].hits, other.cells[seen.previous].hits);
        if (alike > closest) seen.partner = index;
        closest = std::max(closest, alike);
    }
    seen.kinship = static_cast<int>(6 * closest);
    outlook_ = seen;
}

} // namespace rostrum::generators::arrangement
