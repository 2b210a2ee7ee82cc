#include "kit/arrangement/cue_groups.hpp"

#include <bit>

namespace rostrum::generators::arrangement {
namespace {

void describe_own_notes(const Viewpoint& view, CueList& cues) {
    const Draft& draft = view.draft();
    const std::span<const Hit> chord = draft.chord();
    std::span<const Hit> before = draft.cell().hits;
    before = before.first(before.size() - chord.size());
    int gap = view.place();
    if (before.empty() && view.outlook().previous != none) {
        before = draft.part().cells[view.outlook().previous].hits;
        gap = view.step() - view.song().barlines[view.outlook().previous];
    }
    const std::span<const Hit> last =
        before.empty() ? before : Draft::hits_at(before, before.back().place);
    // Drums and chords have symbols apart from the pitches'.
    const int drum = view.role().is_pitched() ? 0 : 128;
    cues.add_if_any(chord.empty() ? none : drum + chord.back().pitch, 128 + first_place);
    cues.add_if_any(last.empty() ? none : drum + last.back().pitch, 128 + first_place);
    cues.add_if_any(last.size() < 2 ? none : drum + last.front().pitch, 128 + first_place);
    cues.add_if_any(last.empty() || drum > 0 ? none : last.back().pitch % 12, 12);
    cues.add(static_cast<int>(chord.size()), 0, 6);
    cues.add(static_cast<int>(last.size()), 0, 6);
    cues.add_if_any(last.empty() ? none : length_class(gap - last.back().place), lengths);
    cues.add_if_any(last.empty() ? none : last.back().length, lengths);
    cues.add(draft.loudness(), 0, loudnesses - 1);
    const int ends =
        draft.stage() == Stage::length ? view.place() + note_lengths[chord.back().length] : none;
    cues.add_if_any(ends == none ? none : places_before(std::min(ends, longest_bar)), places + 1);
    cues.add_if_any(chord.empty() || drum > 0
                        ? none
                        : std::clamp(((chord.back().pitch - view.role().height) / 3) + 8, 0, 16),
                    17);

    unsigned ringing = 0;
    int bass = 128;
    int release = 0;
    const auto hear = [&](std::span<const Hit> hits, int start) {
        for (const Hit hit : hits) {
            const int end = start + hit.place + note_lengths[hit.length];
            if (start + hit.place < view.place() && end <= view.place()) continue;
            ringing |= 1U << (hit.pitch % 12U);
            if (hit.pitch < bass) release = end;
            bass = std::min<int>(bass, hit.pitch);
        }
    };
    if (drum == 0) {
        if (draft.bar() > 0) hear(view.earlier(1).hits, -view.song().bar_length(draft.bar() - 1));
        hear(draft.cell().hits, 0);
    }
    add_classes(cues, ringing);
    cues.add_if_any(bass < 128 ? bass % 12 : none, 12);
    cues.add_if_any(release > view.place() + 2 ? length_class(release - view.place()) : none,
                    lengths);
    for (const int back : {0, 1, 2}) {
        const std::vector<Hit>& hits = view.earlier(back).hits;
        cues.add_if_any(hits.empty() || drum > 0 ? none : hits.front().pitch % 12, 12);
    }
    add_classes(cues, view.outlook().unused);
}

void describe_model(const Viewpoint& view, CueList& cues) {
    const Draft& draft = view.draft();
    const bool is_note = draft.stage() > Stage::source;
    const std::span<const Hit> hits = view.model();
    const std::span<const Hit> there = Draft::hits_at(hits, draft.place());
    cues.add_if_any(is_note ? view.echo() : no_token, vocabulary);
    cues.add_if_any(is_note ? static_cast<int>(view.matches() % 16) : none, 16);
    cues.add_if_any(is_note ? std::popcount(view.matches() % 4096) : none, 13);
    cues.add_if_any(is_note ? std::min(static_cast<int>(there.size()), 6) : none, 7);
    cues.add_if_any(draft.stage() == Stage::place && !there.empty() ? there.front().loudness : none,
                    loudnesses);

    // The model's next pitch, moved as far as the latest note was: a pattern on another chord.
    int moved = none;
    const std::vector<Hit>& own = draft.cell().hits;
    if (const std::size_t next = draft.chord().size();
        !own.empty() && next < there.size() && view.role().is_pitched()) {
        const std::size_t rank = Draft::hits_at(own, own.back().place).size() - 1;
        const std::span<const Hit> then = Draft::hits_at(hits, own.back().place);
        if (rank < then.size()) moved = there[next].pitch + own.back().pitch - then[rank].pitch;
    }
    cues.add_if_any(moved >= 0 && moved < 128 ? moved : none, 128);
}

} // namespace

void describe_line(const Viewpoint& view, CueList& cues) {
    describe_own_notes(view, cues);
    describe_model(view, cues);
}

} // namespace rostrum::generators::arrangement
