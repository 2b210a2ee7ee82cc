#include "formats/limits.hpp"
#include "formats/notation/repeats.hpp"
#include "formats/text.hpp"

#include <rostrum/score.hpp>

#include <array>
#include <bit>
#include <optional>
#include <utility>

namespace rostrum::formats::notation {
namespace {

/// Times from the start of a piece are never negative, and divide faster without a sign.
Tick to_tick(Time time) {
    return static_cast<Tick>(static_cast<std::uint64_t>(time + (time_per_tick / 2)) /
                             time_per_tick);
}

using PlayedBars = std::vector<PlayedBar>;

/// Each part's bars in playing order. All parts begin a section together.
std::vector<PlayedBars> lay_out(const WrittenScore& written) {
    std::vector<std::array<std::vector<const WrittenBar*>, 27>> sections(written.parts.size());
    const auto index_of = [&](char section) {
        return written.form.empty() || section == 0 ? 0
                                                    : static_cast<std::size_t>(section - 'A' + 1);
    };
    std::vector<PlayedBars> played(sections.size());
    for (std::size_t part = 0; part < sections.size(); ++part) {
        sections[part][0].reserve(written.parts[part].bars.size());
        played[part].reserve(2 * written.parts[part].bars.size());
        for (const WrittenBar& bar : written.parts[part].bars) {
            sections[part].at(index_of(bar.section)).push_back(&bar);
        }
    }
    std::size_t visited = 0;
    Time end = 0;
    for (const char section : '\0' + written.form) {
        const Time start = end;
        for (std::size_t part = 0; part < sections.size(); ++part) {
            const std::size_t first = played[part].size();
            play_in_order(sections[part].at(index_of(section)), visited, played[part]);
            Time now = start;
            for (PlayedBar& bar : std::span(played[part]).subspan(first)) {
                bar.start = now;
                now += bar.written->length;
                limits::quarters.check(static_cast<std::size_t>(now / quarter_note));
            }
            end = std::max(end, now);
        }
    }
    return played;
}

/// The silence that fills up an opening pickup bar.
Time lead_in(const PlayedBars& bars) {
    if (bars.size() < 2) return 0;
    const Time full = bars[0].written->signature.bar_length();
    const Time first = bars[0].written->length;
    const Time next = bars[1].written->length;
    // Two short bars are one bar split, or a tune with the wrong metre.
    return first < full && first < next && first + next != full ? full - first : 0;
}

/// Every full bar must begin on a barline. Short bars most often complete one another.
void add_metres(const PlayedBars& bars, Time shift, Score& score) {
    std::optional<Signature> current;
    Time origin = 0;
    for (const auto& [bar, pass, start] : bars) {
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

/// Plays parts into a score, one track after another.
class Performer {
public:
    Performer(Score& score, Time shift) : score_(score), shift_(shift) {}

    /// Plays the part at `index` and those that join it.
    void play_track(std::span<const Part> parts, std::span<const PlayedBars> played,
                    std::size_t index) {
        const Part& first = parts[index];
        track_ = score_.add_track(valid_utf8(first.name), first.program);
        notes_.clear();
        for (std::size_t part = 0; part < parts.size(); ++part) {
            if (parts[part].joins.value_or(part) == index) gather(parts[part], played[part]);
        }
        // A tie may end in a voice that is written before the one in which it starts.
        const auto earlier = [](const WrittenNote& a, const WrittenNote& b) {
            return a.onset != b.onset ? a.onset < b.onset : a.continues_tie && !b.continues_tie;
        };
        if (!std::ranges::is_sorted(notes_, earlier)) std::ranges::stable_sort(notes_, earlier);
        if (play_notes(false) < notes_.size()) {
            track_ = score_.add_track(valid_utf8(first.name), first.program, true);
            play_notes(true);
        }
    }

    /// Each chord symbol sounds until the next, in close position from the octave below middle C.
    void play_chord_symbols() {
        constexpr int low_c = 48;
        if (chords_.empty()) return;
        if (!std::ranges::is_sorted(chords_, {}, &TimedChord::tick)) {
            std::ranges::stable_sort(chords_, {}, &TimedChord::tick);
        }
        const std::uint32_t track = score_.add_track("Chords");
        score_.tracks[track].is_chord_symbols = true;
        for (std::size_t index = 0; index < chords_.size(); ++index) {
            const auto& [start, chord] = chords_[index];
            const Tick end =
                index + 1 < chords_.size() ? std::min(chords_[index + 1].tick, end_) : end_;
            const auto add = [&](int pitch) {
                score_.notes.push_back({chords_[index].tick, end, static_cast<std::uint8_t>(pitch),
                                        default_velocity, track});
            };
            for (auto left = chord.intervals.to_ulong(); left != 0 && start < end;
                 left &= left - 1) {
                add(low_c + chord.root + std::countr_zero(left));
            }
            if (chord.bass != chord.root && start < end) {
                add(low_c - 12 + chord.bass);
            }
            limits::notes.check(score_.notes.size());
        }
    }

private:
    struct TimedChord {
        Tick tick = 0;
        ChordSign chord;
    };

    /// A note of the score that waits for its tie to go on.
    struct OpenTie {
        std::uint32_t note = 0;
        Tie kind = Tie::none;
    };
    /// Two voices of a track may each tie a note of one pitch. The later comes first.
    using OpenTies = std::array<OpenTie, 2>;

    /// Plays a part's signs, and puts its notes into `notes_` with onsets from the piece's start.
    void gather(const Part& part, const PlayedBars& bars) {
        sets_key_ = score_.keys.empty() && (part.notes.empty() || !part.notes.front().is_drum);
        notes_.reserve(2 * part.notes.size());
        for (const auto& [bar, pass, start] : bars) {
            limits::notes.check(notes_played_ += bar->notes.end - bar->notes.begin);
            limits::other_events.check(signs_played_ += bar->signs.end - bar->signs.begin);
            for (const WrittenNote& note : bar->notes.of(part.notes)) {
                if (includes(note.passes, pass)) notes_.emplace_back(note).onset += start + shift_;
            }
            for (const Sign& sign : bar->signs.of(part.signs)) {
                if (!includes(sign.passes, pass)) continue;
                const Tick tick = to_tick(start + shift_ + sign.onset);
                std::visit([&](const auto& what) { play(what, tick); }, sign.what);
            }
            longest_bar_ = std::max(longest_bar_, bar->length);
            end_ = std::max(end_, to_tick(start + shift_ + bar->length));
        }
    }

    /// Plays the drums or the other notes of `notes_`, and gives their number.
    std::size_t play_notes(bool drums) {
        std::size_t skipped = 0;
        std::array<OpenTies, 128> ties{};
        for (const WrittenNote& note : notes_) {
            if (note.is_drum != drums) {
                ++skipped;
                continue;
            }
            const Tick start = to_tick(note.onset);
            const Tick end = to_tick(note.onset + note.length);
            OpenTies& open = ties.at(note.pitch);
            const bool may_join = open[0].kind != Tie::none || open[1].kind != Tie::none;
            OpenTie* const tie = may_join ? find_tie(open, note, start) : nullptr;
            if (tie == nullptr)
                score_.notes.push_back({start, end, note.pitch, note.velocity, track_});
            if (tie == nullptr && note.tie == Tie::none) continue;
            auto index = static_cast<std::uint32_t>(score_.notes.size() - 1);
            if (tie != nullptr) {
                index = std::exchange(*tie, {}).note;
                score_.notes[index].end = std::max(score_.notes[index].end, end);
            }
            if (note.tie != Tie::none) {
                open = {OpenTie{index, note.tie}, open[0].kind != Tie::none ? open[0] : open[1]};
            }
        }
        return notes_.size() - skipped;
    }

    OpenTie* find_tie(OpenTies& open, const WrittenNote& note, Tick start) const {
        OpenTie* over_a_gap = nullptr;
        for (OpenTie& tie : open) {
            if (tie.kind == Tie::none || (tie.kind == Tie::drawn && !note.continues_tie)) continue;
            const Note& tied = score_.notes[tie.note];
            if (tied.end == start) return &tie;
            const bool is_near = tied.start < start && start - tied.end < to_tick(longest_bar_) &&
                                 tied.end - start < ticks_per_quarter / 16;
            if (note.continues_tie && is_near && over_a_gap == nullptr) over_a_gap = &tie;
        }
        return over_a_gap;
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
    Time longest_bar_ = 0; ///< A tie reaches over no gap as long as a bar.
    Tick end_ = 0;
    std::uint32_t track_ = 0;
    bool sets_key_ = false;
    std::size_t notes_played_ = 0;
    std::size_t signs_played_ = 0;
    std::vector<WrittenNote> notes_;
    std::vector<TimedChord> chords_;
};

} // namespace

void perform(const WrittenScore& written, Score& score) {
    const std::vector<PlayedBars> played = lay_out(written);
    const auto lead = std::ranges::find_if(played, [](const auto& bars) { return !bars.empty(); });
    score.ticks_per_quarter = ticks_per_quarter;
    if (lead == played.end()) return;
    const Time shift = lead_in(*lead);
    add_metres(*lead, shift, score);
    Performer performer(score, shift);
    for (std::size_t part = 0; part < played.size(); ++part) {
        if (!written.parts[part].joins) performer.play_track(written.parts, played, part);
    }
    performer.play_chord_symbols();
}

} // namespace rostrum::formats::notation
