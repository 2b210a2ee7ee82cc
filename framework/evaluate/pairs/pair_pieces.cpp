#include "evaluate/pairs/pair_pieces.hpp"

#include <rostrum/music/bars.hpp>
#include <rostrum/music/edit.hpp>

namespace rostrum::evaluate {
namespace {

/// For each track, whether the scope takes it.
std::vector<bool> tracks_in_scope(const Piece& piece, const PairScope& scope) {
    std::vector<bool> chosen = scope.tracks.choose(piece);
    for (std::size_t i = 0; scope.part && i < chosen.size(); ++i) {
        const Track& track = piece.all_tracks()[i];
        chosen[i] = (chosen[i] || track.is_drums != 0) && scope.part->holds(track);
    }
    return chosen;
}

template <class Keep> void keep_notes(Score& score, Keep keep) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < score.notes.size(); ++i) {
        if (keep(i, score.notes[i].track)) score.notes[kept++] = score.notes[i];
    }
    score.notes.resize(kept);
    score.primer_end = 0;
    score.least_end = 0;
}

void keep_compared(Score& score, const std::vector<bool>& tracks,
                   const std::vector<bool>& is_given) {
    keep_notes(score, [&](std::size_t note, std::size_t track) {
        return tracks[track] && !is_given[note];
    });
    for (Score::Part& track : score.tracks) track.is_given = false;
    score.measures_drums = !score.notes.empty() && score.tracks[score.notes.back().track].is_drums;
}

void move_by(Score& score, double quarters) {
    const Tick shift = std::llround(quarters * static_cast<double>(score.ticks_per_quarter));
    if (shift == 0) return;
    const auto move = [&](Tick tick) { return std::max<Tick>(tick + shift, 0); };
    move_events(score, move);
    for (Note& note : score.notes) note.end = move(note.end);
}

void end_at(Score& score, Tick end) {
    std::erase_if(score.notes, [&](const Note& note) { return note.start >= end; });
    for (Note& note : score.notes) note.end = std::min(note.end, end);
}

} // namespace

PairPieces::PairPieces(Score output, const Target& target, const PairScope& scope)
    : output_(std::move(output)), target_(target.score) {
    const std::vector<bool> output_tracks = tracks_in_scope(output_.view(), scope);
    const std::vector<bool> target_tracks = tracks_in_scope(target_.view(), scope);
    const Piece whole = target_.view();
    // The given tracks of an output that names no primer are only a guess.
    const bool knows_primer = !output_.origin.empty() || output_.primer_end > 0;
    const auto& primer = target.primer || knows_primer ? target.primer : target.given_parts;
    const GivenNotes given = primer ? primer->given_in(output_, whole, scope.repeats_openings)
                                    : given_by_marks(output_, target_);
    const Bars bars(whole);
    const Tick resumes =
        std::llround(given.resumes * static_cast<double>(whole.ticks_per_quarter()));
    first_barline_ = whole.quarters(bars.start(bars.index_at(std::max<Tick>(resumes, 0))));
    setting_ = target_;
    keep_compared(output_, output_tracks, given.in_output);
    move_by(output_, given.shift);
    keep_compared(target_, target_tracks, given.in_target);

    for (Score::Part& track : setting_.tracks) track.is_given = true;
    for (const Note& note : target_.notes) setting_.tracks[note.track].is_given = false;
    keep_notes(setting_, [&](std::size_t note, std::size_t track) {
        return setting_.tracks[track].is_given || !given.in_target[note];
    });
    setting_.measures_drums = target_.measures_drums;
    if (!target_.notes.empty() && (scope.cut.bars || scope.cut.seconds)) cut(scope.cut);
    views_ = {output_.view(), target_.view(), setting_.view()};
}

Score PairPieces::output_in_place_of(const PairPieces& other) const {
    Score moved(output());
    move_by(moved, other.first_barline_ - first_barline_);
    return moved;
}

void PairPieces::cut(const results::Preparation& excerpt) {
    const Piece target = target_.view();
    const Piece output = output_.view();
    const Tick first = std::ranges::min(target.all_notes(), {}, &Note::start).start;
    Tick end = 0;
    if (excerpt.bars) {
        const Bars bars(target);
        end = bars.start(bars.index_at(first) + static_cast<std::int64_t>(*excerpt.bars));
    } else {
        end = target.tick_at(target.seconds(first) + excerpt.seconds.value_or(0));
    }
    end_at(output_, excerpt.bars ? std::llround(target.quarters(end) *
                                                static_cast<double>(output.ticks_per_quarter()))
                                 : output.tick_at(target.seconds(end)));
    end_at(target_, end);
    end_at(setting_, end);
}

} // namespace rostrum::evaluate
