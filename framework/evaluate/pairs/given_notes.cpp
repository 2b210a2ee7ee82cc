#include "evaluate/pairs/given_notes.hpp"

#include "corpus/given.hpp"

#include <rostrum/music/bars.hpp>
#include <rostrum/music/edit.hpp>

namespace rostrum::evaluate {
namespace {

/// A note that is played this many quarters early still belongs to what follows.
constexpr double early_quarters = 0.1;

double quarters_in(const Score& score, Tick tick) {
    return static_cast<double>(tick) / static_cast<double>(score.ticks_per_quarter);
}

std::vector<bool> marked_notes(const Score& score) {
    std::vector<bool> is_marked;
    is_marked.reserve(score.notes.size());
    for (const Note& note : score.notes)
        is_marked.push_back(note.start < score.primer_end || score.tracks[note.track].is_given);
    return is_marked;
}

/// The first and the last onset of some notes.
struct OnsetRange {
    Tick first = INT64_MAX;
    Tick last = -1;

    OnsetRange(const Score& score, const std::vector<bool>& is_given, bool of_given) {
        for (std::size_t i = 0; i < is_given.size(); ++i) {
            if (is_given[i] != of_given) continue;
            first = std::min(first, score.notes[i].start);
            last = std::max(last, score.notes[i].start);
        }
    }
    bool exists() const { return last >= 0; }
};

void mark_before(const Score& score, double quarters, std::vector<bool>& is_given) {
    for (std::size_t i = 0; i < is_given.size(); ++i) {
        if (quarters_in(score, score.notes[i].start) < quarters - early_quarters)
            is_given[i] = true;
    }
}

/// A generator that was given a track may have rewritten a few of its notes.
void complete_tracks(const Score& score, std::vector<bool>& is_given) {
    std::vector<std::int64_t> lead(score.tracks.size());
    for (std::size_t i = 0; i < is_given.size(); ++i)
        lead[score.notes[i].track] += is_given[i] ? 1 : -2;
    for (std::size_t i = 0; i < is_given.size(); ++i) is_given[i] = lead[score.notes[i].track] > 0;
}

/// The same sound, written in the beats of `clock`.
Score on_beats_of(const Piece& clock, const Piece& piece) {
    const auto place = [&](Tick tick) { return clock.tick_at(piece.seconds(tick)); };
    Score score(piece);
    move_events(score, place);
    for (Note& note : score.notes) note.end = place(note.end);
    score.ticks_per_quarter = clock.ticks_per_quarter();
    score.tempos.assign(clock.tempos().begin(), clock.tempos().end());
    score.metres.assign(clock.metres().begin(), clock.metres().end());
    return score;
}

/// Calls `find(score)`, and puts the score on the beats of `clock` if more is found then. Some
/// tools keep the seconds of a piece and write every file at one tempo.
template <class Find>
std::optional<Passage::Place> find_on_either_clock(Score& score, const Piece& clock, Find find) {
    const Piece piece = score.view();
    auto by_beats = find(score);
    // A short primer is also found at a slightly wrong tempo, but then out of its place.
    const auto fit = [](const Passage::Place& place) {
        return std::pair(place.share, std::abs(place.shift) < 0.01);
    };
    if (by_beats && fit(*by_beats) == std::pair(1.0, true)) return by_beats;
    Score retimed = on_beats_of(clock, piece);
    auto by_seconds = find(retimed);
    if (!by_seconds || (by_beats && fit(*by_seconds) <= fit(*by_beats))) return by_beats;
    score = std::move(retimed);
    return by_seconds;
}

} // namespace

GivenNotes given_by_marks(const Score& output, const Score& target) {
    GivenNotes given{marked_notes(output), marked_notes(target)};
    if (auto place = Passage(output, given.in_output).find_in(target)) {
        given.shift = place->shift;
        given.in_target = std::move(place->is_held);
        if (corpus::has_given_track(output) && target.tracks.size() > 1)
            complete_tracks(target, given.in_target);
    }
    if (output.primer_end > 0) given.resumes = quarters_in(output, output.primer_end) + given.shift;
    mark_before(target, given.resumes, given.in_target);
    return given;
}

std::optional<TargetPrimer> TargetPrimer::within(Score target, Score primer) {
    const Piece piece = target.view();
    auto place = find_on_either_clock(
        primer, piece, [&](const Score& notes) { return Passage(notes).find_in(target); });
    if (!place) return std::nullopt;
    TargetPrimer found(Passage(primer), std::move(*place));
    std::vector<bool>& is_given = found.place_.is_held;
    // A primer that was cut from the middle leaves the model no way to write what came before.
    if (found.place_.shift > 1) mark_before(target, found.place_.shift, is_given);
    const OnsetRange rest(target, is_given, false);
    found.is_whole_ = !rest.exists();
    if (found.is_whole_) return found;

    Tick last_before = -1;
    Tick next_after = INT64_MAX;
    for (std::size_t i = 0; i < is_given.size(); ++i) {
        const Tick start = target.notes[i].start;
        if (is_given[i] && start <= rest.first) last_before = std::max(last_before, start);
        if (is_given[i] && start > rest.first) next_after = std::min(next_after, start);
    }
    found.is_opening_ = next_after == INT64_MAX;
    if (last_before >= 0 && next_after >= rest.last) {
        const Bars bars(piece);
        found.resumes_ = piece.quarters(std::min(bars.end(bars.index_at(last_before)), rest.first));
    }
    return found;
}

std::optional<Passage::Place> TargetPrimer::find_in(Score& output, const Piece& target) const {
    return find_on_either_clock(output, target, [&](const Score& notes) {
        auto place = passage_.find_in(notes);
        // An opening that comes after new notes is a reprise.
        if (place && is_opening_ &&
            OnsetRange(notes, place->is_held, false).first <
                OnsetRange(notes, place->is_held, true).first)
            place.reset();
        return place;
    });
}

GivenNotes TargetPrimer::given_in(Score& output, const Piece& target, bool repeats_openings) const {
    GivenNotes given{std::vector<bool>(output.notes.size()), place_.is_held, place_.shift,
                     resumes_};
    if (auto place = repeats_openings || !is_opening_ ? find_in(output, target) : std::nullopt) {
        given.in_output = std::move(place->is_held);
        given.shift -= place->shift;
        return given;
    }
    // It may hold only some of the primer's tracks or bars.
    if (is_opening_ ? repeats_openings && output.primer_end > 0
                    : resumes_ == 0 && !output.origin.empty()) {
        given.in_output = marked_notes(output);
        return given;
    }
    // The new notes are alone. They wait for their turn, or else start with their file.
    const double starts = quarters_in(output, OnsetRange(output, given.in_output, false).first);
    if (2 * starts < resumes_ - place_.shift) given.shift = resumes_;
    return given;
}

} // namespace rostrum::evaluate
