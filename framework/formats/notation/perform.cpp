#include "formats/limits.hpp"
#include "formats/notation/repeats.hpp"
#include "formats/text.hpp"

#include <rostrum/score.hpp>

#include <array>
#include <optional>
#include <utility>

namespace rostrum::formats::notation {
namespace {

Tick to_tick(Time time) {
    return (time + (time_per_tick / 2)) / time_per_tick;
}

struct PlayedBar {
    const WrittenBar* written = nullptr;
    Time start = 0;
};
using Itinerary = std::vector<PlayedBar>;

/// Each staff's bars in playing order. All staves begin a section together.
std::vector<Itinerary> lay_out(const Sheet& sheet) {
    std::vector<std::array<std::vector<const WrittenBar*>, 27>> sections(sheet.staves.size());
    const auto index_of = [&](char section) {
        return sheet.form.empty() || section == 0 ? 0 : static_cast<std::size_t>(section - 'A' + 1);
    };
    for (std::size_t staff = 0; staff < sections.size(); ++staff) {
        for (const WrittenBar& bar : sheet.staves[staff].bars) {
            sections[staff].at(index_of(bar.section)).push_back(&bar);
        }
    }
    std::vector<Itinerary> itineraries(sections.size());
    std::size_t visited = 0;
    Time end = 0;
    for (const char section : '\0' + sheet.form) {
        const Time start = end;
        for (std::size_t staff = 0; staff < sections.size(); ++staff) {
            Time now = start;
            for (const WrittenBar* bar :
                 playing_order(sections[staff].at(index_of(section)), visited)) {
                itineraries[staff].push_back({.written = bar, .start = now});
                now += bar->length;
                limits::quarters.check(static_cast<std::size_t>(now / quarter_note));
            }
            end = std::max(end, now);
        }
    }
    return itineraries;
}

/// The silence that fills up an opening pickup bar.
Time lead_in(const Itinerary& bars) {
    if (bars.size() < 2) return 0;
    const Time full = bars[0].written->signature.bar_length();
    const Time first = bars[0].written->length;
    const Time next = bars[1].written->length;
    // Two short bars are one bar split, or a tune with the wrong metre.
    return first < full && first < next && first + next != full ? full - first : 0;
}

/// Every full bar must begin on a barline. Short bars most often complete one another.
void add_metres(const Itinerary& bars, Time shift, Score& score) {
    std::optional<Signature> current;
    Time origin = 0;
    for (const auto& [bar, start] : bars) {
        const Time full = bar->signature.bar_length();
        const bool off_the_grid = bar->length == full && (start + shift - origin) % full != 0;
        if (current != bar->signature || off_the_grid) {
            origin = current ? start + shift : 0;
            current = bar->signature;
            score.metres.push_back({.tick = to_tick(origin),
                                    .numerator = current->beats,
                                    .denominator = current->beat_unit});
        }
    }
}

/// Plays staves into a score, one after another.
class Performer {
public:
    Performer(Score& score, Time shift) : score_(score), shift_(shift) {}

    void play(const Staff& staff, const Itinerary& bars) {
        track_ = score_.add_track(valid_utf8(staff.name), staff.program, staff.drums);
        sets_key_ = score_.keys.empty() && !staff.drums;
        ties_ = {};
        for (const auto& [bar, start] : bars) {
            limits::notes.check(notes_played_ += bar->notes.end - bar->notes.begin);
            limits::other_events.check(signs_played_ += bar->signs.end - bar->signs.begin);
            for (const WrittenNote& note : bar->notes.of(staff.notes)) {
                play(note, start + shift_ + note.onset);
            }
            for (const Sign& sign : bar->signs.of(staff.signs)) {
                const Tick tick = to_tick(start + shift_ + sign.onset);
                std::visit([&](const auto& what) { play(what, tick); }, sign.what);
            }
            end_ = std::max(end_, to_tick(start + shift_ + bar->length));
        }
    }

    /// Each chord symbol sounds until the next, in close position from the octave below middle C.
    void play_chord_symbols() {
        constexpr int low_c = 48;
        std::ranges::stable_sort(chords_, {}, &TimedChord::tick);
        const std::uint32_t track = score_.add_track("Chords");
        score_.tracks[track].is_chord_symbols = true;
        for (std::size_t index = 0; index < chords_.size(); ++index) {
            const auto& [start, chord] = chords_[index];
            const Tick end =
                index + 1 < chords_.size() ? std::min(chords_[index + 1].tick, end_) : end_;
            for (std::size_t interval = 0; interval < chord.intervals.size() && start < end;
                 ++interval) {
                if (chord.intervals[interval]) {
                    score_.add_note(track, start, end,
                                    low_c + chord.root + static_cast<int>(interval),
                                    default_velocity);
                }
            }
            if (chord.bass != chord.root && start < end) {
                score_.add_note(track, start, end, low_c - 12 + chord.bass, default_velocity);
            }
            limits::notes.check(score_.notes.size());
        }
    }

private:
    struct TimedChord {
        Tick tick = 0;
        ChordSign chord;
    };

    void play(const WrittenNote& note, Time onset) {
        const Tick start = to_tick(onset);
        const Tick end = to_tick(onset + note.length);
        // Two voices of a staff may each tie a note of one pitch.
        auto& open = ties_.at(note.pitch);
        auto* const tie = std::ranges::find_if(
            open, [&](const auto& index) { return index && score_.notes[*index].end == start; });
        std::size_t index = score_.notes.size();
        if (tie == open.end()) {
            score_.add_note(track_, start, end, note.pitch, note.velocity);
        } else {
            index = std::exchange(*tie, std::nullopt).value_or(0);
            score_.notes[index].end = end;
        }
        if (note.tied) open = {index, open[0] ? open[0] : open[1]};
    }

    /// What is set at the very start also holds for the silence before a pickup.
    [[nodiscard]] Tick from_start(Tick tick) const { return tick == to_tick(shift_) ? 0 : tick; }

    void play(const TempoSign& tempo, Tick tick) {
        score_.add_tempo(from_start(tick), std::clamp(tempo.quarters_per_minute, 4.0, 1e5));
    }

    void play(const KeySign& key, Tick tick) {
        const auto& keys = score_.keys;
        if (sets_key_ && (keys.empty() || key != KeySign{.sharps = keys.back().sharps,
                                                         .minor = keys.back().is_minor != 0})) {
            score_.keys.push_back(
                {.tick = from_start(tick), .sharps = key.sharps, .is_minor = key.minor ? 1 : 0});
        }
    }

    void play(const PedalSign& pedal, Tick tick) {
        score_.pedal.push_back({.tick = tick,
                                .track = track_,
                                .value = static_cast<std::uint8_t>(pedal.down ? 127 : 0)});
    }

    void play(const ChordSign& chord, Tick tick) {
        chords_.push_back({.tick = tick, .chord = chord});
    }

    Score& score_;
    Time shift_;
    Tick end_ = 0;
    std::uint32_t track_ = 0;
    bool sets_key_ = false;
    std::size_t notes_played_ = 0;
    std::size_t signs_played_ = 0;
    std::array<std::array<std::optional<std::size_t>, 2>, 128> ties_{}; ///< Notes waiting to go on.
    std::vector<TimedChord> chords_;
};

} // namespace

void perform(const Sheet& sheet, Score& score) {
    const std::vector<Itinerary> itineraries = lay_out(sheet);
    const auto lead =
        std::ranges::find_if(itineraries, [](const Itinerary& bars) { return !bars.empty(); });
    score.ticks_per_quarter = ticks_per_quarter;
    if (lead == itineraries.end()) return;
    const Time shift = lead_in(*lead);
    add_metres(*lead, shift, score);
    Performer performer(score, shift);
    for (std::size_t staff = 0; staff < itineraries.size(); ++staff) {
        performer.play(sheet.staves[staff], itineraries[staff]);
    }
    performer.play_chord_symbols();
}

} // namespace rostrum::formats::notation
