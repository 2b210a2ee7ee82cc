#include "kit/arrangement/cue_groups.hpp"

#include <bit>
#include <cmath>
#include <ranges>

namespace rostrum::generators::arrangement {
namespace {

void add_pitch_and_class(CueList& cues, int pitch) {
    cues.add_if_any(pitch, first_place);
    cues.add_if_any(pitch < 0 || pitch >= first_chord ? none : pitch % 12, 12);
}

void describe_chord(const Viewpoint& view, CueList& cues) {
    const Backdrop::Moment& now = view.backdrop().at(view.step());
    const int chord = view.role().is_pitched() ? now.chord : none;
    const int lasts = chord < 0 ? none : slot * now.lasts;
    const int next =
        chord < 0 || lasts > 2 * quarter ? none : view.backdrop().at(view.step() + lasts).chord;
    cues.add_if_any(chord, Chord::kinds);
    add_classes(cues, tones_of(chord));
    cues.add_if_any(chord < 0
                        ? none
                        : length_class(std::min(lasts, view.song().bar_length(view.draft().bar()) -
                                                           view.place())),
                    lengths);
    cues.add_if_any(chord < 0                                               ? none
                    : view.backdrop().at(view.step() - slot).chord != chord ? 1
                                                                            : 0,
                    2);
    cues.add_if_any(next < 0 ? none : next % 12, 12);
    cues.add_if_any(chord < 0 ? none : view.chord_of_model() == chord ? 1 : 0, 2);
    const std::vector<Hit>& own = view.draft().cell().hits;
    cues.add_if_any(chord < 0 || own.empty() ? none : (own.back().pitch + 12 - (chord % 12)) % 12,
                    12);
}

/// For the harmony: its latest chords, and those that the given tracks imply.
void describe_progression(const Viewpoint& view, CueList& cues) {
    std::array<int, 3> latest{none, none, none};
    std::size_t count = 0;
    for (int back = 0; back <= 4 && view.role().is_harmony; ++back) {
        for (const Hit hit : view.earlier(back).hits | std::views::reverse) {
            if (count < latest.size()) latest[count++] = hit.pitch - first_chord;
        }
    }
    for (const int chord : latest) cues.add_if_any(chord, Chord::kinds);
    const int change = chord_change(view.song().bar_length(view.draft().bar()));
    const int now = view.role().is_harmony ? view.implied_chord(view.place()) : none;
    const int next = view.role().is_harmony ? view.implied_chord(view.place() + change) : none;
    cues.add_if_any(now, Chord::kinds);
    cues.add_if_any(next, Chord::kinds);
    // How much of what is given next the latest chord would hold.
    const int from = view.step() + (view.draft().stage() == Stage::pitch ? change : 0);
    const double held =
        latest[0] < 0 ? none : view.backdrop().share_held(latest[0], from, from + change);
    cues.add_if_any(held < 0 ? none : static_cast<int>(5 * held), 6);
}

void describe_others(const Viewpoint& view, CueList& cues) {
    static constexpr Backdrop::Moment silence;
    const bool is_pitched = !view.role().is_drums;
    const Backdrop::Moment& now = is_pitched ? view.backdrop().at(view.step()) : silence;
    add_classes(cues, now.sounding);
    add_pitch_and_class(cues, now.top);
    cues.add_if_any(now.bass < 0 || now.bass == now.top ? none : now.bass % 12, 12);
    cues.add_if_any(now.melody < 0 ? none : now.melody % 12, 12);
    for (const auto& [from, to] : {std::pair(0, 1), {1, 2}, {2, 4}}) {
        const int slots = (to - from) * quarter / slot;
        for (const int weight :
             view.backdrop().weights(view.step() + (from * quarter), view.step() + (to * quarter)))
            cues.add_if_any(is_pitched && weight > 0
                                ? (view.role().is_harmony ? 3 : 0) + (3 * weight / (slots + 1))
                                : none,
                            6);
    }
}

void describe_groove(const Viewpoint& view, CueList& cues) {
    const auto strikes = [&](int at) {
        const Backdrop::Moment& moment = view.backdrop().at(at);
        return (2 * moment.drums) + std::min(std::popcount(unsigned{moment.struck}), 1) - 1;
    };
    for (int ahead = 0; ahead <= quarter; ahead += 2 * slot)
        cues.add_if_any(strikes(view.step() + ahead), 15);
    cues.add(std::popcount(unsigned{view.backdrop().at(view.step()).struck}), 0, 4);
    int next = view.draft().place() < 0 ? -slot : view.place();
    for (int onset = 0; onset < 2; ++onset) {
        const bool is_first = next < 0 && view.backdrop().at(view.barline()).struck != 0;
        next = std::max(next, 0);
        next += is_first ? 0 : slot * view.backdrop().at(view.barline() + next).wait;
        cues.add_if_any(next < view.song().bar_length(view.draft().bar()) ? places_before(next)
                                                                          : none,
                        places + 1);
    }
}

void describe_partner(const Viewpoint& view, CueList& cues) {
    const Cell* partner = view.draft().stage() > Stage::source && !view.role().is_harmony
                              ? view.cell_of(view.outlook().partner)
                              : nullptr;
    Token token = partner ? view.draft().following(partner->hits) : no_token;
    if (token >= 0 && token < first_chord) {
        // A doubling lies in the part's own octave.
        const Role& other = view.song().parts[view.outlook().partner].role;
        token += 12 * static_cast<int>(std::lround((view.role().height - other.height) / 12.0));
        if (token >= first_chord || other.is_drums || view.role().is_drums) token = no_token;
    }
    cues.add_if_any(token < 0 ? none : token + (view.outlook().kinship >= 4 ? vocabulary : 0),
                    2 * vocabulary);
    cues.add_if_any(partner ? view.outlook().kinship : none, 7);
}

/// What the part plays where kept music resumes.
void describe_landing(const Viewpoint& view, CueList& cues) {
    const Draft& draft = view.draft();
    const auto next = std::ranges::upper_bound(draft.commission().resumes, draft.bar());
    const int resumes = next == draft.commission().resumes.end() ? view.song().bars() : *next;
    const int left = resumes - draft.bar();
    std::span<const Hit> onset;
    const bool is_near = left <= 2 && resumes < view.song().bars();
    if (is_near) {
        const Part& known = draft.commission().song.parts[draft.commission().order[draft.turn()]];
        onset = known.cells[resumes].hits;
        if (!onset.empty()) onset = Draft::hits_at(onset, onset.front().place);
    }
    cues.add_if_any(is_near ? (2 * (left - 1)) + (onset.empty() ? 1 : 0) : none, 4);
    add_pitch_and_class(
        cues, onset.empty() || left > 1 || view.role().is_drums ? none : onset.front().pitch);
}

} // namespace

void describe_context(const Viewpoint& view, CueList& cues) {
    describe_chord(view, cues);
    describe_progression(view, cues);
    describe_others(view, cues);
    describe_groove(view, cues);
    describe_partner(view, cues);
    describe_landing(view, cues);
}

} // namespace rostrum::generators::arrangement
