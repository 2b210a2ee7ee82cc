#include "kit/arrangement/cue_groups.hpp"

#include <bit>
#include <cmath>

namespace rostrum::generators::arrangement {
namespace {

int doublings(int count) {
    return static_cast<int>(std::bit_width(static_cast<unsigned>(count)));
}

/// 0 for a rest, and then the likenesses.
int kind_of(const Cell& cell) {
    return cell.rests ? 0 : 1 + static_cast<int>(cell.form.likeness);
}
constexpr int kinds = 5;

void describe_role(const Viewpoint& view, CueList& cues) {
    const Role& own = view.role();
    cues.add_if_any(!own.is_pitched() ? none : own.program / 8, 16);
    add_flag(cues, own.is_melody);
    cues.add_if_any(!own.is_pitched() ? none : own.height / 2, 64);
    cues.add_if_any(!own.is_pitched() ? none : own.height / 6, 22);
    cues.add(own.spread / 2, 0, 7);
    cues.add(own.thickness, 0, 9);
    cues.add(own.pace, 0, 10);
    cues.add(own.length, 0, 15);
    cues.add_if_any(view.draft().stage() == Stage::place ? own.loudness : none, loudnesses);
    cues.add(static_cast<int>(3 * std::log2(view.song().style.quarters_per_minute / 50)), 0, 6);
    add_flag(cues, view.song().is_minor);
}

void describe_time(const Viewpoint& view, CueList& cues) {
    const Draft& draft = view.draft();
    const int length = view.song().bar_length(draft.bar());
    cues.add_if_any(draft.place() < 0 ? none : places_before(view.place()), places);
    cues.add_if_any(draft.place() < 0 ? none : view.place() % quarter, quarter);
    cues.add((length - view.place()) / slot, 0, longest_bar / slot);
    cues.add((2 * (length / (4 * slot))) + (view.song().style.denominator > 4 ? 1 : 0), 0, 33);
    const int left = view.song().bars() - draft.bar();
    cues.add_if_any(left <= 4 ? left - 1 : left <= 8 ? 4 : none, 5);
    // Phrases are counted from where the part came in.
    cues.add_if_any(view.earlier(1).rests     ? 4
                    : view.outlook().run < 32 ? view.outlook().run % 4
                                              : none,
                    5);
}

/// How like this bar the earlier parts were so many bars back, from 0 to 5.
int likeness_of_others(const Viewpoint& view, int back) {
    const Draft& draft = view.draft();
    if (back > draft.bar() || (draft.stage() > Stage::source && back != draft.cell().form.back))
        return none;
    const double alike =
        view.backdrop().likeness(view.barline(), view.song().barlines[draft.bar() - back],
                                 view.song().bar_length(draft.bar()));
    return alike < 0 ? none : static_cast<int>(5.2 * alike);
}

void describe_form(const Viewpoint& view, CueList& cues) {
    const Draft& draft = view.draft();
    const bool is_chosen = draft.stage() > Stage::source;
    const auto plan = [&](int value, int count) {
        cues.add_if_any(is_chosen || value < 0 ? none : std::min(value, count - 1), count);
    };
    const int bar = draft.bar();
    const int back = draft.cell().form.back;
    cues.add_if_any(is_chosen ? static_cast<int>(draft.cell().form.likeness) : none, 3);
    cues.add_if_any(back == 0 ? none : doublings(back), 8);
    plan(view.role().activity, 9);
    plan(std::clamp(4 + (view.outlook().owed / 3), 0, 8), 9);
    plan(bar, 17);
    plan(bar % 8, 8);
    plan(8 * bar / view.song().bars(), 8);
    plan((std::min(view.outlook().run, 17) * 2) + (view.earlier(1).rests ? 1 : 0), 36);
    plan(view.outlook().source_run, 17);
    for (const int distance : {1, 2, 4, 8}) {
        plan(distance > bar ? none : kind_of(view.earlier(distance)), kinds);
        plan(likeness_of_others(view, distance), 6);
    }
    const int last_back = view.earlier(1).form.back;
    plan(last_back, FormBar::farthest + 1);
    plan(last_back == 0                  ? none
         : view.earlier(last_back).rests ? 6
                                         : likeness_of_others(view, last_back),
         7);
    plan(back == 0 ? none : back == last_back ? 1 : 0, 2);
    plan(std::clamp(view.outlook().entering + 2, 0, 4), 5);
    const Cell* guide = view.cell_of(view.outlook().guide);
    plan(guide ? guide->form.back : none, FormBar::farthest + 1);
    plan(guide ? (2 * kind_of(*guide)) + (guide->form.back == back ? 1 : 0) : none, 2 * kinds);
    cues.add_if_any(back == 0 ? none : likeness_of_others(view, back), 6);
    cues.add(draft.turn() == 0 ? 0 : 1 + doublings(view.outlook().players), 0, 4);
}

} // namespace

void describe_bar(const Viewpoint& view, CueList& cues) {
    describe_role(view, cues);
    describe_time(view, cues);
    describe_form(view, cues);
}

} // namespace rostrum::generators::arrangement
