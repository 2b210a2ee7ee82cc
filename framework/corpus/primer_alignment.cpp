#include "corpus/primer_alignment.hpp"

#include <cmath>
#include <ranges>

namespace rostrum::corpus {
namespace {

/// How far quantising may have moved a note, on each clock: just over a sixteenth note.
constexpr std::array<float, 2> timing_tolerance{0.26F, 0.13F};

Strike strike_of(const Piece& piece, const Note& note) {
    return {{static_cast<float>(piece.quarters(note.start)),
             static_cast<float>(piece.seconds(note.start))},
            note.pitch};
}

bool is_nearly_all(std::size_t part, std::size_t all) {
    return 5 * part >= 4 * all;
}

Held held_of(std::size_t found, std::size_t all) {
    constexpr std::size_t many = 12;
    if (is_nearly_all(found, all)) return Held::whole;
    if (found >= many) return Held::many_notes;
    return found > 0 ? Held::few_notes : Held::nothing;
}

} // namespace

PrimerTracks strikes_of(const Piece& piece) {
    PrimerTracks tracks;
    for (const Track& track : piece.all_tracks()) {
        tracks.emplace_back().reserve(track.notes().size());
        for (const Note& note : track.notes()) tracks.back().push_back(strike_of(piece, note));
    }
    return tracks;
}

Aligner::Aligner(const Piece& output) {
    constexpr std::ptrdiff_t opening_notes = 6;
    for (const Track& track : output.all_tracks()) {
        for (const Note& note : track.notes()) {
            const Strike strike = strike_of(output, note);
            by_pitch_[strike.pitch].push_back(
                {strike.time, static_cast<std::uint32_t>(&note - output.all_notes().data()),
                 &note - track.notes().data() < opening_notes});
        }
    }
    if (output.all_tracks().size() == 1) return;
    for (auto& notes : by_pitch_) std::ranges::stable_sort(notes, {}, &Occurrence::time);
}

/// No shift, and those that put a track's first notes on early notes of the same pitch.
std::vector<float> Aligner::likely_shifts(const PrimerTracks& primer, Strike::Clock clock) const {
    constexpr int most_tracks = 16;
    constexpr int most_looked_at = 64;
    std::vector<float> shifts{0};
    for (const auto& track : primer | std::views::take(most_tracks)) {
        for (const Strike& strike : track | std::views::take(2)) {
            int earlier = 0;
            for (const auto& note : by_pitch_[strike.pitch] | std::views::take(most_looked_at)) {
                if (earlier++ < 3 || note.opens_track)
                    shifts.push_back(note.time[clock] - strike.time[clock]);
            }
        }
    }
    std::ranges::sort(shifts);
    const auto is_same = [&](float a, float b) { return b - a < timing_tolerance[clock] / 8; };
    shifts.erase(std::unique(shifts.begin(), shifts.end(), is_same), shifts.end());
    return shifts;
}

void Aligner::follow(const PrimerTracks& primer, Placement placement, std::size_t limit,
                     Alignment& into) const {
    constexpr double miss_cost = 1.5;
    constexpr double hopeless = 12;
    // Rounded time shifts add up, so the shift follows the notes found.
    constexpr float drift = 0.1F;
    const float tolerance = timing_tolerance[placement.clock];
    const auto time_of = [&](const Occurrence& note) { return note.time[placement.clock]; };
    into.quality = 0;
    into.tracks.clear();
    into.notes.clear();
    std::size_t found_in_all = 0;
    std::size_t strikes_in_all = 0;
    for (const std::vector<Strike>& track : primer) {
        // What is held of a track is the beginning that scores best.
        struct Progress {
            double score = 0;
            std::size_t found = 0;
            std::size_t notes = 0;
        };
        Progress now{.notes = into.notes.size()};
        Progress best = now;
        float shift = placement.shift;
        for (const Strike& strike : std::span(track).first(std::min(limit, track.size()))) {
            const float due = strike.time[placement.clock] + shift;
            const auto& notes = by_pitch_[strike.pitch];
            auto nearest = std::ranges::lower_bound(notes, due, {}, time_of);
            if (nearest != notes.begin() &&
                (nearest == notes.end() || due - time_of(nearest[-1]) <= time_of(*nearest) - due))
                nearest = std::ranges::lower_bound(notes, time_of(nearest[-1]), {}, time_of);
            if (nearest == notes.end() || std::abs(time_of(*nearest) - due) > tolerance) {
                now.score -= miss_cost;
                if (now.score < best.score - hopeless) break;
                continue;
            }
            // Nothing tells which of the notes of a unison is the given one, so a few all count.
            const float time = time_of(*nearest);
            for (const auto& note : std::span(nearest, notes.end()) | std::views::take(8)) {
                if (time_of(note) != time) break;
                into.notes.emplace_back(note.note, into.tracks.size());
            }
            now = {now.score + 1 - std::abs(time - due) / tolerance / 2, now.found + 1,
                   into.notes.size()};
            if (now.score > best.score) best = now;
            shift += drift * (time - due);
        }
        into.notes.resize(best.notes);
        into.quality += best.score;
        into.tracks.push_back(held_of(best.found, track.size()));
        found_in_all += best.found;
        strikes_in_all += track.size();
    }
    into.is_whole = is_nearly_all(found_in_all, strikes_in_all);
}

Alignment Aligner::align(const PrimerTracks& primer) const {
    constexpr std::size_t probed_strikes = 24;
    Alignment best;
    Alignment trial;
    for (const Strike::Clock clock : {Strike::quarters, Strike::seconds}) {
        Placement placement{clock, 0};
        double to_beat = 0;
        for (const float shift : likely_shifts(primer, clock)) {
            follow(primer, {clock, shift}, probed_strikes, trial);
            if (trial.quality <= to_beat) continue;
            placement.shift = shift;
            // Music repeats itself, so a later place must fit clearly better.
            to_beat = trial.quality * 1.05;
        }
        follow(primer, placement, SIZE_MAX, trial);
        if (trial.quality > best.quality) std::swap(best, trial);
    }
    return best;
}

} // namespace rostrum::corpus
