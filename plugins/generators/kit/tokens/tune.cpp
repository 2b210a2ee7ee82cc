#include "kit/tokens/tune.hpp"

#include <algorithm>

namespace rostrum::generators::tune {
namespace {

Token pitch_token(int pitch) {
    while (pitch < lowest) pitch += 12;
    while (pitch > highest) pitch -= 12;
    return first_pitch + pitch - lowest;
}

Token plan_token(const FormBar& bar) {
    if (bar.likeness == Likeness::fresh) return first_plan;
    return first_plan + (3 * (bar.back - 1)) + static_cast<int>(bar.likeness);
}

FormBar planned_bar(Token token) {
    if (token == first_plan) return {};
    const int index = token - first_plan - 1;
    return {(index / 3) + 1, static_cast<Likeness>((index % 3) + 1)};
}

/// Walks through notes that do not overlap.
class Playhead {
public:
    explicit Playhead(std::span<const StepNote> notes) : notes_(notes) {}

    /// The note that sounds at this step, if any. Steps must not go back.
    const StepNote* move_to(int step) {
        while (!notes_.empty() && notes_.front().end <= step) notes_ = notes_.subspan(1);
        const bool sounds = !notes_.empty() && notes_.front().start <= step;
        next_change_ = sounds ? notes_.front().end : notes_.empty() ? INT32_MAX : notes_[0].start;
        return sounds ? notes_.data() : nullptr;
    }
    [[nodiscard]] int next_change() const { return next_change_; }

private:
    std::span<const StepNote> notes_;
    int next_change_ = 0;
};

std::vector<Bar> cut_into_bars(const Sheet& sheet, int steps_per_bar, int steps) {
    std::vector<Bar> bars;
    Playhead melody(sheet.melody);
    Playhead chords(sheet.chords);
    const StepNote* chord_before = nullptr;
    for (int step = 0; step < steps; step += bars.back().back().length) {
        Event event{.start = step % steps_per_bar};
        if (const StepNote* note = melody.move_to(step))
            event.pitch = note->start == step ? pitch_token(note->pitch) : tie;
        if (const StepNote* chord = chords.move_to(step); chord != chord_before) {
            event.chord = chord == nullptr ? no_chord : first_chord + chord->pitch;
            chord_before = chord;
        }
        event.length = std::min({melody.next_change() - step, chords.next_change() - step,
                                 steps - step, steps_per_bar - event.start, longest_length});
        if (event.start == 0) bars.emplace_back();
        bars.back().push_back(event);
    }
    return bars;
}

} // namespace

Token Plan::kind() const {
    return (is_minor ? 1 : 0) + (has_upbeat ? 2 : 0) + (has_chords ? 4 : 0);
}

void Plan::set_kind(Token kind) {
    is_minor = kind % 2 == 1;
    has_upbeat = kind / 2 % 2 == 1;
    has_chords = kind / 4 == 1;
}

Tune analyse(const Sheet& sheet, bool is_minor, int steps_per_bar, int steps) {
    Tune tune{.plan = {.is_minor = is_minor,
                       .has_upbeat = 3 * sheet.melody.front().start >= steps_per_bar,
                       .has_chords = !sheet.chords.empty(),
                       .form = {},
                       .final = pitch_of(pitch_token(sheet.melody.back().pitch)) % 12},
              .bars = cut_into_bars(sheet, steps_per_bar, steps)};
    const auto count = static_cast<int>(tune.bars.size());
    tune.plan.form = find_form(sheet.melody, steps_per_bar, count);
    // The form hears only the melody's onsets, but a bar that is left out must be the same in all.
    for (int index = 0; index < count; ++index) {
        FormBar& bar = tune.plan.form[index];
        const auto equals = [&](int back) { return tune.bars[index] == tune.bars[index - back]; };
        if (bar.likeness != Likeness::exact || equals(bar.back)) continue;
        bar.likeness = Likeness::close;
        for (int back = std::min(index, FormBar::farthest); back > 0; --back) {
            if (equals(back)) bar = {back, Likeness::exact};
        }
    }
    return tune;
}

Sheet play(std::span<const Bar> bars, int steps_per_bar) {
    Sheet sheet;
    const auto hold = [](std::vector<StepNote>& notes, int start, int end) {
        if (!notes.empty() && notes.back().end == start) notes.back().end = end;
    };
    for (int barline = 0; const Bar& bar : bars) {
        for (const Event& event : bar) {
            const int start = barline + event.start;
            const int end = start + event.length;
            if (is_pitch(event.pitch)) sheet.melody.push_back({start, end, pitch_of(event.pitch)});
            if (event.pitch == tie) hold(sheet.melody, start, end);
            if (event.chord >= first_chord)
                sheet.chords.push_back({start, end, event.chord - first_chord});
            if (event.chord == no_token) hold(sheet.chords, start, end);
        }
        barline += steps_per_bar;
    }
    return sheet;
}

Tokens encode(const Tune& tune) {
    Tokens tokens{tune.plan.kind()};
    for (const FormBar& bar : tune.plan.form) tokens.push_back(plan_token(bar));
    tokens.push_back(end_of_plan);
    if (tune.plan.final) tokens.push_back(first_final + *tune.plan.final);
    for (std::size_t index = 0; index < tune.bars.size(); ++index) {
        if (tune.plan.form[index].likeness == Likeness::exact) continue;
        for (const Event& event : tune.bars[index]) {
            if (event.chord != no_token) tokens.push_back(event.chord);
            tokens.insert(tokens.end(), {length_token(event.length), event.pitch});
        }
    }
    return tokens;
}

void Parser::accept(Token token) {
    if (slot_ == Slot::kind) {
        tune_.plan.set_kind(token);
        slot_ = Slot::plan;
    } else if (token < end_of_plan) {
        tune_.plan.form.push_back(planned_bar(token));
    } else if (token == end_of_plan) {
        slot_ = Slot::final;
    } else if (token < rest) {
        tune_.plan.final = token - first_final;
        open_bar();
    } else if (token >= no_chord) {
        event_.chord = token;
        slot_ = Slot::length;
    } else if (is_length(token)) {
        event_.length = length_of(token);
        slot_ = Slot::pitch;
    } else {
        event_.pitch = token;
        tune_.bars.back().push_back(event_);
        event_ = {.start = event_.start + event_.length};
        slot_ = Slot::event;
        if (event_.start >= steps_per_bar_) open_bar();
    }
}

void Parser::open_bar() {
    const Form& form = tune_.plan.form;
    std::vector<Bar>& bars = tune_.bars;
    while (bars.size() < form.size() && form[bars.size()].likeness == Likeness::exact)
        bars.push_back(bars[bars.size() - form[bars.size()].back]);
    event_ = {};
    slot_ = bars.size() < form.size() ? Slot::event : Slot::end;
    if (slot_ == Slot::event) bars.emplace_back();
}

} // namespace rostrum::generators::tune
