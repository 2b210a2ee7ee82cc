#include "evaluate/pairs/given_notes.hpp"

#include "corpus/given.hpp"

#include <rostrum/music/bars.hpp>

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

GivenNotes given_by_marks(const Score& output, const Score& target) {
    GivenNotes given{marked_notes(output), marked_notes(target)};
    if (auto place = Passage(output, given.in_output).find_in(target)) {
        given.shift = place->shift;
        given.in_target = std::move(place->is_held);
        if (corpus::has_given_track(output) && target.tracks.size() > 1)
            complete_tracks(target, given.in_target);
    }
    if (output.primer_end > 0)
        mark_before(target, quarters_in(output, output.primer_end) + given.shift, given.in_target);
    return given;
}

std::optional<GivenNotes> given_by_primer(const Score& output, Score& target,
                                          const Passage& primer) {
    auto in_target = primer.find_in(target);
    if (!in_target) return std::nullopt;
    GivenNotes given{marked_notes(output), std::move(in_target->is_held)};
    const OnsetRange held(target, given.in_target, true);
    // A primer that was cut from the middle leaves the model no way to write what came before.
    if (in_target->shift > 1) mark_before(target, in_target->shift, given.in_target);
    const OnsetRange rest(target, given.in_target, false);
    if (!rest.exists()) return std::nullopt;
    const bool is_opening = rest.first >= held.last;

    auto place = primer.find_in(output);
    // An opening that comes after new notes is a reprise.
    if (place && is_opening &&
        OnsetRange(output, place->is_held, false).first <
            OnsetRange(output, place->is_held, true).first)
        place.reset();
    if (place) {
        given.in_output = std::move(place->is_held);
        given.shift = in_target->shift - place->shift;
    } else if (is_opening && !OnsetRange(output, given.in_output, true).exists()) {
        // The output is the continuation alone. Unless it waits for its turn, it starts the next
        // bar.
        const Bars bars(target.view());
        const double resumes =
            quarters_in(target, std::min(bars.end(bars.index_at(held.last)), rest.first));
        const double starts = quarters_in(output, OnsetRange(output, given.in_output, false).first);
        if (starts < quarters_in(target, held.last)) given.shift = resumes;
    }
    return given;
}

} // namespace

GivenNotes find_given_notes(const Score& output, Score& target, const Passage& primer) {
    auto given = given_by_primer(output, target, primer);
    return given ? std::move(*given) : given_by_marks(output, target);
}

Passage whole_passage(const Score& score) {
    return {score, std::vector<bool>(score.notes.size(), true)};
}

} // namespace rostrum::evaluate
