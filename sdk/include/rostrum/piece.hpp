#pragma once

#include <rostrum/error.hpp>

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

namespace rostrum {

using Tick = std::int64_t;
using Note = rostrum_note;
using Onset = rostrum_onset;
using Pedal = rostrum_pedal;
using Tempo = rostrum_tempo;
using Metre = rostrum_metre;
using KeySignature = rostrum_key_signature;

/// Notes that start less than this after the first of an onset group belong to it.
inline constexpr double onset_window_seconds = 0.029999;

inline Tick length(const Note& note) {
    return note.end - note.start;
}

/// The event of a tempo or metre map that is in force at `tick`.
template <class Event> const Event& in_force(std::span<const Event> map, Tick tick) {
    const auto next = std::upper_bound(map.begin() + 1, map.end(), tick,
                                       [](Tick at, const Event& event) { return at < event.tick; });
    return *(next - 1);
}

/// One channel of one file track.
struct Track : rostrum_track {
    std::string_view name() const { return rostrum_track::name; }
    /// By start, then pitch.
    std::span<const Note> notes() const { return {rostrum_track::notes, note_count}; }
    /// The onset groups: a played chord is one.
    std::span<const Onset> onsets() const { return {rostrum_track::onsets, onset_count}; }
    std::span<const Note> notes(const Onset& onset) const {
        return notes().subspan(onset.first, onset.count);
    }
    const Note& top(const Onset& onset) const { return rostrum_track::notes[onset.top]; }
};

/// A read-only view of a piece, valid during the call that received it. `Score` keeps a copy.
class Piece {
public:
    explicit Piece(const rostrum_piece& raw) : raw_(&raw) {}

    std::string_view name() const { return raw_->name; }
    Tick ticks_per_quarter() const { return raw_->ticks_per_quarter; }
    /// Where the last note of any track ends, selected or not.
    Tick end() const { return raw_->end; }
    /// Notes that start before this were given to the generator. Zero without a primer.
    Tick primer_end() const { return raw_->primer_end; }

    /// The piece that this was cut from, or the primer that it answers. Pieces that share an origin
    /// are not independent. Empty for a piece that stands alone.
    std::string_view origin() const {
        return ROSTRUM_HAS(raw_, origin) && raw_->origin ? raw_->origin : "";
    }
    /// Whether the generator was given this one of `all_tracks()`, and did not write it.
    bool is_given(const Track& track) const { return has_flag(track, ROSTRUM_TRACK_GIVEN); }
    bool is_chord_symbols(const Track& track) const {
        return has_flag(track, ROSTRUM_TRACK_CHORD_SYMBOLS);
    }

    /// The tracks to measure: the pitched ones, unless the user selected the drums.
    std::span<const Track> tracks() const { return all_tracks().first(raw_->measured_track_count); }
    /// The notes of `tracks()`, track after track.
    std::span<const Note> notes() const { return {raw_->notes, raw_->measured_note_count}; }
    /// `tracks()` merged into one, in time order, with onset groups of its own.
    const Track& pooled() const { return *static_cast<const Track*>(raw_->pooled(raw_)); }
    std::span<const Track> drums() const {
        const auto all = all_tracks();
        return {std::ranges::find_if(all, [](const Track& t) { return t.is_drums; }), all.end()};
    }
    /// The pitched tracks, then the drums.
    std::span<const Track> all_tracks() const {
        return {static_cast<const Track*>(raw_->tracks), raw_->track_count};
    }
    std::span<const Note> all_notes() const { return {raw_->notes, raw_->note_count}; }

    /// Both maps start at tick 0.
    std::span<const Tempo> tempos() const { return {raw_->tempos, raw_->tempo_count}; }
    std::span<const Metre> metres() const { return {raw_->metres, raw_->metre_count}; }
    std::span<const KeySignature> keys() const { return {raw_->keys, raw_->key_count}; }
    std::span<const Pedal> pedal() const { return {raw_->pedal, raw_->pedal_count}; }
    std::span<const rostrum_marker> markers() const { return {raw_->markers, raw_->marker_count}; }

    double quarters(Tick ticks) const {
        return static_cast<double>(ticks) / static_cast<double>(ticks_per_quarter());
    }
    double seconds(Tick tick) const {
        const Tempo& tempo = in_force(tempos(), tick);
        return tempo.seconds + quarters(tick - tempo.tick) * tempo.seconds_per_quarter;
    }
    /// The tick nearest to a time.
    Tick tick_at(double seconds) const {
        const auto map = tempos();
        const Tempo& tempo =
            *(std::ranges::upper_bound(map.subspan(1), seconds, {}, &Tempo::seconds) - 1);
        const double beats = (seconds - tempo.seconds) / tempo.seconds_per_quarter;
        return tempo.tick + __builtin_llround(beats * static_cast<double>(ticks_per_quarter()));
    }

    /// `T(piece)`, made once for all the metrics of one library that ask for it.
    template <class T> const T& shared() const {
        if (!ROSTRUM_HAS(raw_, shared)) throw Error("this plugin needs a later release of Rostrum");
        return *static_cast<const T*>(raw_->shared(
            raw_, [](const rostrum_piece* raw) -> void* { return new T(Piece(*raw)); },
            [](void* made) { delete static_cast<T*>(made); }));
    }

    const rostrum_piece& abi() const { return *raw_; }

private:
    bool has_flag(const Track& track, unsigned flag) const {
        return ROSTRUM_HAS(raw_, track_flags) && raw_->track_flags &&
               (raw_->track_flags[&track - all_tracks().data()] & flag) != 0;
    }

    const rostrum_piece* raw_;
};

} // namespace rostrum
