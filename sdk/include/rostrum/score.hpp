#pragma once

#include <rostrum/detail/piece_index.hpp>
#include <rostrum/error.hpp>
#include <rostrum/piece.hpp>

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

namespace rostrum {

/// A piece that owns its data: what readers, transforms and generators write.
/// Fill or change the members in any order, then call `view()`.
class Score {
public:
    struct Part {
        std::string name;
        std::uint8_t program = 0;
        bool is_drums = false;
        /// Among the tracks of the original piece. `normalise` numbers those that have none.
        std::uint32_t position = unnumbered;
        bool is_given = false;
        bool is_chord_symbols = false;

        static Part of(const Piece& piece, const Track& track) {
            return {std::string(track.name()), track.program,
                    track.is_drums != 0,       track.position,
                    piece.is_given(track),     piece.is_chord_symbols(track)};
        }
    };
    struct Marker {
        Tick tick = 0;
        std::string text;
    };
    static constexpr std::uint32_t unnumbered = UINT32_MAX;

    std::string name;
    /// See `Piece::origin`.
    std::string origin;
    Tick ticks_per_quarter = 480;
    Tick primer_end = 0;
    std::vector<Part> tracks;
    std::vector<Note> notes;
    std::vector<Tempo> tempos;
    std::vector<Metre> metres;
    std::vector<KeySignature> keys;
    std::vector<Pedal> pedal;
    std::vector<Marker> markers;
    /// The piece lasts at least this long, so that selected tracks keep their closing rests.
    Tick least_end = 0;
    /// Set by the `drums` selector: metrics then see the drums in `tracks()`.
    bool measures_drums = false;

    Score() = default;
    explicit Score(const Piece& piece) { assign(piece); }

    std::uint32_t add_track(std::string track_name = {}, int program = 0, bool is_drums = false) {
        tracks.push_back({std::move(track_name), static_cast<std::uint8_t>(program), is_drums});
        return static_cast<std::uint32_t>(tracks.size() - 1);
    }

    void add_note(std::uint32_t track, Tick start, Tick end, int pitch, int velocity = 100) {
        if (track >= tracks.size() || start < 0 || end < start || pitch < 0 || pitch > 127) {
            throw Error("a note needs a track, 0 <= start <= end, and a pitch from 0 to 127");
        }
        notes.push_back({start, end, static_cast<std::uint8_t>(pitch),
                         static_cast<std::uint8_t>(std::clamp(velocity, 1, 127)), track});
    }

    void add_tempo(Tick tick, double quarters_per_minute) {
        tempos.push_back({tick, 60 / quarters_per_minute, 0});
    }

    /// Empties the score and keeps its buffers.
    void clear() {
        name.clear();
        origin.clear();
        ticks_per_quarter = 480;
        primer_end = 0;
        least_end = 0;
        measures_drums = false;
        tracks.clear();
        notes.clear();
        tempos.clear();
        metres.clear();
        keys.clear();
        pedal.clear();
        markers.clear();
    }

    /// Copies another score's view.
    void assign(const Piece& piece) {
        clear();
        name = piece.name();
        origin = piece.origin();
        ticks_per_quarter = piece.ticks_per_quarter();
        primer_end = piece.primer_end();
        measures_drums = !piece.tracks().empty() && piece.tracks().back().is_drums != 0;
        for (const Track& track : piece.all_tracks()) tracks.push_back(Part::of(piece, track));
        notes.assign(piece.all_notes().begin(), piece.all_notes().end());
        tempos.assign(piece.tempos().begin(), piece.tempos().end());
        metres.assign(piece.metres().begin(), piece.metres().end());
        keys.assign(piece.keys().begin(), piece.keys().end());
        pedal.assign(piece.pedal().begin(), piece.pedal().end());
        for (const auto& marker : piece.markers()) markers.push_back({marker.tick, marker.text});
    }

    /// Drops empty tracks, puts drums last, sorts the notes by track, start and pitch, and sorts
    /// the maps, where the last event of a tick wins. Track indices may change.
    void normalise() {
        arrange_tracks();
        for (std::size_t track = 0; track < tracks.size(); ++track) {
            sort_notes(notes.data() + bounds_[track], notes.data() + bounds_[track + 1]);
        }
        tidy_map(tempos);
        tidy_map(metres);
        tidy_map(keys);
        if (tempos.empty() || tempos[0].tick > 0) tempos.insert(tempos.begin(), {0, 0.5, 0});
        if (metres.empty() || metres[0].tick > 0) metres.insert(metres.begin(), {0, 4, 4});
        tempos[0].seconds = 0;
        for (std::size_t i = 1; i < tempos.size(); ++i) {
            const Tempo& last = tempos[i - 1];
            tempos[i].seconds = last.seconds + static_cast<double>(tempos[i].tick - last.tick) *
                                                   last.seconds_per_quarter /
                                                   static_cast<double>(ticks_per_quarter);
        }
        sort_by_tick(pedal);
        sort_by_tick(markers);
    }

    /// Normalises and finds the onset groups. The view lasts until the score changes or moves.
    Piece view() {
        normalise();
        const auto pitched =
            static_cast<std::size_t>(std::ranges::count(tracks, false, &Part::is_drums));
        const std::size_t measured = measures_drums ? tracks.size() : pitched;
        const Tick end = std::transform_reduce(
            notes.begin(), notes.end(), notes.empty() ? 0 : least_end,
            [](Tick a, Tick b) { return std::max(a, b); },
            [](const Note& note) { return note.end; });
        index_.markers.clear();
        for (const Marker& marker : markers)
            index_.markers.push_back({marker.tick, marker.text.c_str()});
        index_.tracks.resize(tracks.size());
        if (index_.onsets.size() < notes.size()) index_.onsets.resize(notes.size());
        index_.track_flags.clear();
        for (const Part& track : tracks) {
            index_.track_flags.push_back(
                (track.is_given ? ROSTRUM_TRACK_GIVEN : 0) |
                (track.is_chord_symbols ? ROSTRUM_TRACK_CHORD_SYMBOLS : 0));
        }
        index_.has_pool = false;
        index_.derived.clear();
        index_.piece = {sizeof(rostrum_piece),
                        name.c_str(),
                        ticks_per_quarter,
                        end,
                        primer_end,
                        index_.tracks.data(),
                        measured,
                        tracks.size(),
                        notes.data(),
                        bounds_[measured],
                        notes.size(),
                        tempos.data(),
                        tempos.size(),
                        metres.data(),
                        metres.size(),
                        keys.data(),
                        keys.size(),
                        pedal.data(),
                        pedal.size(),
                        index_.markers.data(),
                        markers.size(),
                        &detail::PieceIndex::pooled,
                        &index_,
                        origin.c_str(),
                        index_.track_flags.data(),
                        &detail::PieceIndex::shared};
        const Piece piece(index_.piece);
        Onset* onsets = index_.onsets.data();
        for (std::size_t i = 0; i < tracks.size(); ++i) {
            const std::span<const Note> own(notes.data() + bounds_[i], bounds_[i + 1] - bounds_[i]);
            const std::size_t groups = detail::group_onsets(piece, own, onsets);
            index_.tracks[i] = {{tracks[i].name.c_str(), own.data(), own.size(), onsets, groups,
                                 tracks[i].position, tracks[i].program,
                                 static_cast<std::uint8_t>(tracks[i].is_drums)}};
            onsets += groups;
        }
        return piece;
    }

private:
    /// Groups the notes by track, and leaves each track's first note in `bounds_`.
    void arrange_tracks() {
        std::vector<std::size_t> counts(tracks.size());
        bool grouped = true;
        for (std::size_t first = 0, next = 0; first < notes.size(); first = next) {
            const std::uint32_t track = notes[first].track;
            while (next < notes.size() && notes[next].track == track) ++next;
            grouped = grouped && (first == 0 || notes[first - 1].track < track);
            counts.at(track) += next - first;
        }
        std::uint32_t position = 0;
        for (std::size_t i = 0; i < tracks.size(); ++i) {
            if (counts[i] == 0) continue;
            if (tracks[i].position == unnumbered) tracks[i].position = position;
            position = std::max(position, tracks[i].position + 1);
        }
        std::vector<std::uint32_t> renamed(tracks.size(), unnumbered);
        std::vector<Part> kept;
        bounds_.assign(1, 0);
        for (const bool drums : {false, true}) {
            for (std::size_t i = 0; i < tracks.size(); ++i) {
                if (counts[i] == 0 || tracks[i].is_drums != drums) continue;
                renamed[i] = static_cast<std::uint32_t>(kept.size());
                grouped = grouped && renamed[i] == i;
                kept.push_back(tracks[i]);
                bounds_.push_back(bounds_.back() + counts[i]);
            }
        }
        tracks.swap(kept);
        for (Pedal& event : pedal) event.track = renamed.at(event.track);
        std::erase_if(pedal, [](const Pedal& event) { return event.track == unnumbered; });
        if (grouped) return;
        counts = bounds_;
        spare_.resize(notes.size());
        for (const Note& note : notes) {
            Note& placed = spare_[counts[renamed[note.track]]++];
            placed = note;
            placed.track = renamed[note.track];
        }
        notes.swap(spare_);
    }

    /// Unisons are ordered too, so that a piece is the same in whatever order its notes came.
    static bool precedes(const Note& a, const Note& b) {
        if (a.start != b.start || a.pitch != b.pitch) return detail::sounds_before(a, b);
        return a.end != b.end ? a.end < b.end : a.velocity < b.velocity;
    }

    /// Files are sorted already but for the notes of a chord, which insertion mends fastest.
    static void sort_notes(Note* first, Note* last) {
        constexpr std::ptrdiff_t longest_move = 32;
        for (Note* next = first + 1; next < last; ++next) {
            // One test passes over a later start and a higher pitch alike.
            if (next->start - next[-1].start + (next->pitch > next[-1].pitch ? 1 : 0) > 0) continue;
            const Note note = *next;
            Note* place = next;
            for (; place != first && precedes(note, place[-1]); --place) *place = place[-1];
            *place = note;
            if (next - place > longest_move) return std::stable_sort(first, last, precedes);
        }
    }

    template <class Event> static void sort_by_tick(std::vector<Event>& events) {
        const auto earlier = [](const Event& a, const Event& b) { return a.tick < b.tick; };
        if (!std::is_sorted(events.begin(), events.end(), earlier)) {
            std::stable_sort(events.begin(), events.end(), earlier);
        }
    }

    template <class Event> static void tidy_map(std::vector<Event>& map) {
        sort_by_tick(map);
        const auto same_tick = [](const Event& a, const Event& b) { return a.tick == b.tick; };
        map.erase(map.begin(), std::unique(map.rbegin(), map.rend(), same_tick).base());
    }

    std::vector<std::size_t> bounds_;
    std::vector<Note> spare_;
    detail::PieceIndex index_;
};

} // namespace rostrum
