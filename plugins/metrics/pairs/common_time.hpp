#pragma once

#include "note_matching.hpp"

#include <rostrum/pair.hpp>
#include <rostrum/score.hpp>

namespace rostrum::metrics {

inline constexpr double usual_onset_tolerance = 0.05;

/// Puts an output on its target's clock. One model keeps the beats and loses the tempo, and another
/// keeps the seconds and knows no beats, so the notes decide which of the two is meant.
class CommonTime {
public:
    explicit CommonTime(const Pair& pair)
        : pair_(pair), by_beats_(retime(beats_, false)), on_bars_(by_beats_) {
        const auto same_tempo = [](const Tempo& a, const Tempo& b) {
            return a.seconds == b.seconds && a.seconds_per_quarter == b.seconds_per_quarter;
        };
        if (std::ranges::equal(pair.output().tempos(), pair.target().tempos(), same_tempo)) return;
        const std::size_t in_seconds = matches(pair.output());
        const std::size_t in_beats = matches(by_beats_);
        keeps_beats_ = is_decisive(in_beats, in_seconds);
        if (is_decisive(in_seconds, in_beats)) on_bars_ = retime(seconds_, true);
    }
    CommonTime(const CommonTime&) = delete;
    CommonTime& operator=(const CommonTime&) = delete;

    /// The output's beats at the target's tempo.
    Piece by_beats() const { return by_beats_; }
    /// The output as it sounds, unless it plainly has the target's beats at another tempo.
    Piece as_heard() const { return keeps_beats_ ? by_beats_ : pair_.output(); }
    /// The output in the target's ticks: by its beats, unless it plainly has the target's seconds.
    Piece on_bars() const { return on_bars_; }

private:
    Piece retime(Score& score, bool by_seconds) const {
        const Piece output = pair_.output();
        const Piece target = pair_.target();
        const auto place = [&](Tick tick) -> Tick {
            if (by_seconds) return target.tick_at(output.seconds(tick));
            if (output.ticks_per_quarter() == target.ticks_per_quarter()) return tick;
            return std::llround(output.quarters(tick) *
                                static_cast<double>(target.ticks_per_quarter()));
        };
        score.assign(output);
        for (Note& note : score.notes) {
            note.start = place(note.start);
            note.end = place(note.end);
        }
        score.ticks_per_quarter = target.ticks_per_quarter();
        score.tempos.assign(target.tempos().begin(), target.tempos().end());
        score.metres.assign(target.metres().begin(), target.metres().end());
        return score.view();
    }

    std::size_t matches(const Piece& output) const {
        return match_onsets(output.shared<NotesByPitch>(), pair_.target().shared<NotesByPitch>(),
                            usual_onset_tolerance);
    }

    /// An output at MIDI's default tempo has probably stated none, so less evidence will do.
    bool is_decisive(std::size_t matched, std::size_t otherwise) const {
        const auto tempos = pair_.output().tempos();
        const bool states_tempo = tempos.size() > 1 || tempos[0].seconds_per_quarter != 0.5;
        const std::size_t notes =
            std::min(pair_.output().notes().size(), pair_.target().notes().size());
        return matched > 2 * otherwise && matched * (states_tempo ? 4 : 20) >= notes;
    }

    Pair pair_;
    Score beats_;
    Score seconds_;
    Piece by_beats_;
    Piece on_bars_;
    bool keeps_beats_ = false;
};

} // namespace rostrum::metrics
