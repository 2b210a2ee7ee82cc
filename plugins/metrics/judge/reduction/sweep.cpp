#include "reduction/sweep.hpp"

#include <rostrum/music/roles.hpp>

namespace rostrum::judge {
namespace {

/// Tells how long notes ring under the sustain pedal. Ask about a track's notes in time order.
class Dampers {
public:
    explicit Dampers(const Piece& piece)
        : tracks_(piece.pedal().empty() ? 0 : piece.all_tracks().size()) {
        for (const Pedal& event : piece.pedal()) {
            auto& presses = tracks_[event.track].presses;
            const bool is_down = !presses.empty() && presses.back().up == never;
            if (event.value >= 64 && !is_down) presses.push_back({event.tick, never});
            if (event.value < 64 && is_down) presses.back().up = event.tick;
        }
        for (Pedalling& track : tracks_) {
            if (!track.presses.empty())
                track.presses.back().up = std::min(track.presses.back().up, piece.end());
            track.presses.push_back({never, never});
        }
    }

    Tick end_of(const Note& note) {
        if (tracks_.empty()) return note.end;
        auto& [presses, current] = tracks_[note.track];
        while (presses[current].up <= note.start) ++current;
        auto press = presses.begin() + static_cast<std::ptrdiff_t>(current);
        if (press->up <= note.end) ++press;
        if (press->up <= note.end)
            press = std::ranges::upper_bound(press, presses.end() - 1, note.end, {}, &Press::up);
        return press->down <= note.end ? press->up : note.end;
    }

private:
    static constexpr Tick never = std::numeric_limits<Tick>::max();
    struct Press {
        Tick down;
        Tick up;
    };
    struct Pedalling {
        std::vector<Press> presses;
        std::size_t current = 0;
    };

    std::vector<Pedalling> tracks_;
};

/// Follows the highest voice of some notes. One that starts under a held note is not part of it.
class LineFollower {
public:
    /// A fall of up to `legato_fall` semitones goes on with the line even under a held note.
    LineFollower(std::vector<LineNote>& line, int legato_fall)
        : line_(line), legato_fall_(legato_fall) {}

    /// Returns whether the note joined the line.
    bool offer(std::uint32_t attack, std::uint32_t track, float step, int pitch, float length) {
        if (pitch_ - pitch > legato_fall_ &&
            covers_until_ - step > std::min(length, float{quarter}) / 3)
            return false;
        covers_until_ = step + length;
        if (pitch == pitch_) {
            line_.back().gap = line_.back().length = step + length - start_;
            return true;
        }
        if (!line_.empty()) line_.back().gap = step - start_;
        line_.push_back({attack, track, static_cast<std::uint8_t>(pitch), length, length});
        pitch_ = pitch;
        start_ = step;
        return true;
    }

private:
    std::vector<LineNote>& line_;
    int legato_fall_;
    int pitch_ = -1;
    float start_ = 0;
    float covers_until_ = 0;
};

/// Until which step each pitch class sounds.
class Ringing {
public:
    void hold(int pitch_class, float from, float until) {
        starts_[pitch_class] = from;
        ends_[pitch_class] = std::max(ends_[pitch_class], until);
    }
    PitchClassSet at(float step) const {
        std::int32_t set = 0;
        for (std::size_t i = 0; i < 12; ++i)
            set |= -static_cast<std::int32_t>(ends_[i] > step) & pitch_class_bits[i];
        return static_cast<PitchClassSet>(set);
    }

    /// `set` without its oldest members, down to a chord of four. They have mostly died away.
    PitchClassSet freshest(PitchClassSet set, float step) const {
        while (count_of(set) > 4) {
            float oldest = step;
            for (std::size_t i = 0; i < 12; ++i)
                oldest = std::min(oldest, (set & pitch_class_bits[i]) != 0 ? starts_[i] : step);
            if (oldest == step) break;
            std::int32_t faded = 0;
            for (std::size_t i = 0; i < 12; ++i)
                faded |= -static_cast<std::int32_t>(starts_[i] == oldest) & pitch_class_bits[i];
            if (count_of(set & ~faded) < 3) break;
            set &= ~faded;
        }
        return set;
    }

private:
    std::array<float, 12> starts_{};
    std::array<float, 12> ends_{};
};

/// Goes once through the pitched notes, in time order.
class Sweep {
public:
    Sweep(const Piece& piece, Reduction& into, Accents& accents)
        : into_(into), accents_(accents), dampers_(piece), skyline_(into.skyline, 2),
          lead_(into.lead, 0),
          lead_track_(piece.tracks().size() > 1 ? melody_by_notes(piece)->notes().front().track
                                                : UINT32_MAX) {}

    void run(const Track& pooled) {
        const Clock& clock = *into_.clock;
        const auto onsets = pooled.onsets();
        const auto notes = pooled.notes();
        into_.attacks.reserve(onsets.size());
        into_.skyline.reserve(onsets.size());
        double exact = clock.steps(notes.front().start);
        std::int64_t step = clock.snap(exact);
        for (std::size_t next = 0; next < onsets.size();) {
            const std::size_t first = onsets[next].first;
            const std::int64_t own_step = step;
            const double time = clock.has_pulse() ? static_cast<double>(step) : exact;
            into_.looseness += off_grid(exact, step);
            while (++next < onsets.size()) {
                exact = clock.steps(notes[onsets[next].first].start);
                step = clock.snap(exact);
                if (step != own_step) break;
            }
            const std::size_t end = next < onsets.size() ? onsets[next].first : notes.size();
            hear(own_step, static_cast<float>(time), notes.subspan(first, end - first));
        }
        into_.looseness /= static_cast<double>(into_.attacks.size());
    }

private:
    static double off_grid(double exact, std::int64_t step) {
        constexpr std::array<std::int8_t, quarter> nearest{0, -1, 1, 0, 0, 1, 0, -1, 0, 0, -1, 1};
        return std::abs(exact - static_cast<double>(
                                    step + nearest[static_cast<std::uint64_t>(step) % quarter]));
    }

    void hear(std::int64_t step, float now, std::span<const Note> notes) {
        // Legato playing lets a note overlap the next by about this many steps.
        constexpr float overlap = 1.5F;
        const auto index = static_cast<std::uint32_t>(into_.attacks.size());
        Attack attack{.step = step, .tick = notes.front().start, .bass = 127};
        float top_length = 0;
        std::uint32_t top_track = 0;
        float bass_length = 0;
        float longest = 0;
        int lead_pitch = -1;
        float lead_length = 0;
        const auto accompany = [&](int pitch, float length) {
            accompaniment_.hold(pitch % 12, now, now + std::max(length, 2 * overlap));
        };
        for (const Note& note : notes)
            lead_pitch =
                note.track == lead_track_ ? std::max<int>(lead_pitch, note.pitch) : lead_pitch;
        for (Note note : notes) {
            note.end = dampers_.end_of(note);
            const auto length = static_cast<float>(into_.clock->length(note));
            const int pitch = note.pitch;
            attack.struck |= 1U << (note.pitch % 12U);
            sounding_.hold(pitch % 12, now, now + length);
            longest = std::max(longest, length);
            top_length = pitch >= attack.top ? length : top_length;
            top_track = pitch >= attack.top ? note.track : top_track;
            bass_length = pitch <= attack.bass ? length : bass_length;
            attack.top = std::max(attack.top, note.pitch);
            attack.bass = std::min(attack.bass, note.pitch);
            // A track that doubles the tune does not accompany it.
            if (pitch != lead_pitch) accompany(pitch, length);
            if (pitch == lead_pitch && note.track == lead_track_) lead_length = length;
        }
        if (lead_pitch >= 0 && !lead_.offer(index, lead_track_, now, lead_pitch, lead_length))
            accompany(lead_pitch, lead_length);
        skyline_.offer(index, top_track, now, attack.top, top_length);
        if (bass_until_ > now + overlap && into_.attacks.back().bass < attack.bass) {
            attack.bass = into_.attacks.back().bass;
        } else {
            bass_until_ = now + bass_length;
        }
        const PitchClassSet ringing = attack.struck | sounding_.at(now + overlap);
        attack.thickness = static_cast<std::uint8_t>(count_of(ringing));
        attack.sounding = sounding_.freshest(ringing, now);
        if (lead_pitch >= 0)
            attack.accompaniment = accompaniment_.freshest(accompaniment_.at(now + overlap), now);
        attack.gap = longest;
        if (index > 0) {
            into_.attacks.back().gap = now - last_time_;
            // Exporters and players end notes a little early, which is no rest.
            into_.silence += std::max(0.0F, now - sound_until_ - (now - last_time_) / 4);
        }
        last_time_ = now;
        sound_until_ = std::max(sound_until_, now + longest);
        into_.attacks.push_back(attack);
        // Long notes and full chords mark the beats.
        accents_.add(step, std::min(longest, 3.0F * quarter) *
                               static_cast<float>(1 + count_of(attack.struck)));
    }

    Reduction& into_;
    Accents& accents_;
    Dampers dampers_;
    LineFollower skyline_;
    LineFollower lead_;
    std::uint32_t lead_track_;
    Ringing sounding_;
    Ringing accompaniment_;
    float last_time_ = 0;
    float bass_until_ = 0;
    float sound_until_ = 0;
};

} // namespace

void sweep_notes(const Piece& piece, Reduction& into, Accents& accents) {
    Sweep(piece, into, accents).run(piece.pooled());
}

} // namespace rostrum::judge
