#include "kit/cues/trackers.hpp"
#include "kit/tokens/block_chords.hpp"
#include "kit/tokens/tune.hpp"

#include <rostrum/music/key.hpp>

#include <array>
#include <utility>

namespace rostrum::generators {
namespace tune {
namespace {

using Slot = Parser::Slot;
constexpr int absent = -1;
constexpr int longest_bar = 12 * steps_per_quarter;

/// What the events so far leave in the ear, those of repeated bars too.
struct Heard {
    std::array<int, 3> pitches{absent, absent, absent}; ///< The latest first
    std::array<int, 2> lengths{};
    std::array<Token, 2> chords{no_token, no_token};
    int chord_age = 0;
    int low = absent;
    int high = absent;

    void hear_chord(Token chord) {
        chords = {chord, chords[0]};
        chord_age = 0;
    }
    void hear_pitch(Token token) {
        if (!is_pitch(token)) return;
        pitches = {pitch_of(token), pitches[0], pitches[1]};
        low = low == absent ? pitches[0] : std::min(low, pitches[0]);
        high = std::max(high, pitches[0]);
    }
    void hear_length(int length) {
        lengths = {length, lengths[0]};
        chord_age += length;
    }
    void hear(const Bar& bar) {
        for (const Event& event : bar) {
            if (event.chord != no_token) hear_chord(event.chord);
            hear_pitch(event.pitch);
            hear_length(event.length);
        }
    }
};

/// What the plan has in store for a bar.
struct Fate {
    int returns = 0; ///< Exact repeats of it
    int closes = 0;  ///< 2 if it is the last bar, or comes back as that; 1 if the last varies it
};

std::vector<Fate> fates_of(const Form& form) {
    std::vector<Fate> fates(form.size());
    if (!fates.empty()) fates.back().closes = 2;
    for (std::size_t index = form.size(); index-- > 0;) {
        if (form[index].likeness == Likeness::fresh) continue;
        const bool is_exact = form[index].likeness == Likeness::exact;
        Fate& source = fates[index - form[index].back];
        source.returns += is_exact ? 1 + fates[index].returns : 0;
        source.closes = std::max(source.closes, std::min(fates[index].closes, is_exact ? 2 : 1));
    }
    return fates;
}

class TuneTracker final : public Copyable<TuneTracker> {
public:
    explicit TuneTracker(const Style& style)
        : style_(style), parser_(style.steps_per_bar(steps_per_quarter)) {}

    void accept(Token token) override {
        const int bar = this->bar();
        if (is_writing()) {
            agreed_ = token == echo();
            departures_ += agreed_ ? 0 : 1;
            if (token >= no_chord) heard_.hear_chord(token);
            if (is_length(token)) heard_.hear_length(length_of(token));
            heard_.hear_pitch(token);
        }
        latest_ = token;
        parser_.accept(token);
        if (token == end_of_plan) fates_ = fates_of(plan().form);
        if (this->bar() != bar) departures_ = 0;
        for (int repeated = bar + 1; repeated < this->bar(); ++repeated)
            heard_.hear(bars()[repeated]);
    }

    void describe(CueList& cues) const override {
        describe_place(cues);
        describe_line(cues);
        describe_plan(cues);
        describe_echoes(cues);
    }

    Token echo() const override {
        if (!is_writing()) return latest_;
        if (is_closing()) return first_pitch + nearest_final() - lowest;
        if (leads_in()) return token_in(source_of(bar() + 1) - 1);
        return token_in(source_of(bar()) == absent ? bar() - 2 : source_of(bar()));
    }

private:
    const Plan& plan() const { return parser_.tune().plan; }
    const std::vector<Bar>& bars() const { return parser_.tune().bars; }
    int bar() const { return static_cast<int>(bars().size()) - 1; }
    int place() const { return parser_.event().start; }
    bool is_writing() const { return parser_.slot() > Slot::final && parser_.slot() < Slot::end; }

    FormBar planned(int index) const {
        return is_writing() && index < std::ssize(plan().form) ? plan().form[index] : FormBar{};
    }
    int source_of(int index) const {
        return planned(index).back == 0 ? absent : index - planned(index).back;
    }

    /// Whether this is the upbeat to a phrase that comes back, and so had its own upbeat before.
    bool leads_in() const {
        return plan().has_upbeat && source_of(bar() + 1) > 0 && fates_[bar()].closes < 2 &&
               planned(bar() + 1).back > 1 && bar() % 4 == 0 &&
               place() >= bars().front().front().length;
    }

    /// The event of a finished bar that sounds at the present place.
    const Event* event_in(int index) const {
        if (!is_writing() || index < 0 || index >= bar()) return nullptr;
        return &std::ranges::upper_bound(bars()[index], place(), {}, &Event::start)[-1];
    }

    /// The next token if the rest of this bar were that one's.
    Token token_in(int index) const {
        const Event* event = event_in(index);
        if (event == nullptr) return no_token;
        if (parser_.slot() == Slot::pitch) return event->pitch;
        const bool has_chord = event->start == place() && event->chord != no_token;
        return parser_.slot() == Slot::event && has_chord
                   ? event->chord
                   : length_token(event->start + event->length - place());
    }

    /// The pitch that would follow the latest as in that bar, which is how a sequence goes on.
    int sequel_in(int index) const {
        const Event* event = event_in(index);
        if (event == nullptr || event->start == 0 || heard_.pitches[0] == absent ||
            !is_pitch(event->pitch) || !is_pitch(event[-1].pitch)) {
            return absent;
        }
        return heard_.pitches[0] + event->pitch - event[-1].pitch;
    }

    /// The pitch on which the tune will end, if that is near, or else the next bar may start.
    int goal() const {
        if (is_writing() && fates_[bar()].closes > 0) return nearest_final();
        const int source = source_of(bar() + 1);
        if (source == absent || bars()[source].empty()) return absent;
        const Token first = bars()[source].front().pitch;
        return is_pitch(first) ? pitch_of(first) : absent;
    }

    /// 2 if the note whose pitch comes next ends its bar, and 1 if only an upbeat's time is left.
    int finality() const {
        if (parser_.slot() != Slot::pitch) return 0;
        const int end = place() + parser_.event().length;
        if (end == parser_.steps_per_bar()) return 2;
        return plan().has_upbeat && bar() > 0 && end == bars().front().front().length ? 1 : 0;
    }

    bool is_closing() const { return finality() > 0 && fates_[bar()].closes == 2; }

    int nearest_final() const {
        const int from = std::clamp(heard_.pitches[0], lowest + 6, highest - 6);
        return from + shift_between(from, plan().final.value_or(0));
    }

    void describe_place(CueList& cues) const {
        const int left = parser_.steps_per_bar() - place();
        const int is_compound = style_.denominator > 4 ? 1 : 0;
        const int slot = static_cast<int>(parser_.slot());
        cues.add((first_plan * slot) + plan().kind(), 0, (7 * first_plan) - 1);
        cues.add((2 * parser_.steps_per_bar()) + is_compound, 0, (2 * longest_bar) + 1);
        cues.add((2 * place()) + is_compound, 0, 2 * longest_bar);
        cues.add((2 * left) + (parser_.slot() == Slot::pitch ? 1 : 0), 0, (2 * longest_bar) + 1);
        cues.add(style_.shift, -24, 24); // Where the instrument's range lies
        const int count = is_writing() ? bar() : static_cast<int>(plan().form.size());
        const int full_bars = count + (plan().has_upbeat ? 0 : 1);
        cues.add(full_bars % 8, 0, 7);
        cues.add((full_bars + 7) / 8, 0, 9);
    }

    void describe_line(CueList& cues) const {
        const auto [pitch, before, earlier] = heard_.pitches;
        for (const int each : heard_.pitches) cues.add_pitch(each);
        cues.add_pitch_class(pitch);
        cues.add_interval(before, pitch, 12);
        cues.add_interval(earlier, before, 12);
        cues.add_interval(heard_.low, pitch, 24);
        cues.add_interval(heard_.high, pitch, 24);
        for (const int length : heard_.lengths) cues.add(length, 0, longest_length);
        for (const Token chord : heard_.chords) cues.add(chord - first_chord, -2, chord_numbers);
        cues.add(heard_.chords[0] == no_token ? absent : heard_.chord_age / 12, absent, 16);
    }

    void describe_plan(CueList& cues) const {
        const Fate fate = is_writing() ? fates_[bar()] : Fate{};
        cues.add(is_writing() ? static_cast<int>(plan().form.size()) - bar() : 0, 0, 9);
        // An ending is one note in hundreds, so it is spelt out.
        const int phrase_bar = is_writing() ? bar() + (plan().has_upbeat ? 0 : 1) : 1;
        const int is_pitch_next = parser_.slot() == Slot::pitch ? 1 : 0;
        cues.add((6 * fate.closes) + (3 * is_pitch_next) + finality(), 0, 17);
        cues.add((3 * (phrase_bar % 8)) + finality(), 0, 23);
        cues.add(is_closing() ? plan().final.value_or(0) : absent, absent, 11);
        cues.add(plan().final.value_or(absent), absent, 11);
        const bool needs_last_length = fate.closes == 2 && is_pitch_next == 0;
        cues.add(needs_last_length ? (parser_.steps_per_bar() - place()) / 6 : absent, absent, 24);
        cues.add(fate.returns, 0, 4);
        cues.add(planned(bar()).back, 0, 17);
        cues.add(static_cast<int>(planned(bar() + 1).likeness), 0, 3);
        cues.add_pitch(goal());
        cues.add_interval(heard_.pitches[0], goal(), 12);
    }

    void describe_echoes(CueList& cues) const {
        constexpr int most_departures = 4;
        // The echo is as sure as its bar's likeness, unless it is an upbeat or the final.
        int why = static_cast<int>(planned(bar()).likeness);
        if (is_writing() && leads_in()) why = 3;
        if (is_closing()) why = 4;
        cues.add((5 * std::min(departures_, most_departures)) + why, 0, (5 * most_departures) + 4);
        cues.add((2 * why) + (agreed_ ? 1 : 0), 0, 9);
        cues.add(echo(), end_of_plan, first_chord + chord_numbers);
        for (const int back : {1, 4})
            cues.add(token_in(bar() - back), end_of_plan, first_chord + chord_numbers);
        cues.add_pitch(sequel_in(bar() - 1));
    }

    Style style_;
    Parser parser_;
    Heard heard_;
    std::vector<Fate> fates_;
    Token latest_ = no_token;
    bool agreed_ = false; ///< The latest token was its echo
    int departures_ = 0;  ///< This bar's tokens that were not
};

} // namespace
} // namespace tune

std::unique_ptr<Tracker> track_tune(const Style& style) {
    return std::make_unique<tune::TuneTracker>(style);
}

} // namespace rostrum::generators
