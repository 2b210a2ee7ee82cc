#include "musegan/primer.hpp"

#include "kit/tokens/primer_marks.hpp"
#include "musegan/training_set.hpp"

#include <rostrum/music/grid.hpp>

#include <fmt/format.h>

#include <numeric>

namespace rostrum::generators::musegan {
namespace {

double mean_onset_in_quarters(const Piece& piece) {
    double sum = 0;
    for (const Note& note : piece.all_notes()) sum += piece.quarters(note.start);
    return sum / static_cast<double>(piece.all_notes().size());
}

/// Whether no more than an upbeat comes before the passage, and less than a bar after it.
bool covers(const Passage& passage, const Piece& piece) {
    const Tick bar = 4 * piece.ticks_per_quarter();
    return passage.start < bar &&
           piece.end() < passage.start + (std::ssize(passage.bars) + 1) * bar;
}

/// The chosen tracks alone, at a resolution that holds the grid's steps.
Score keep_tracks(const Piece& piece, const Grid& grid, const PartOf& part_of) {
    Score score(piece);
    std::erase_if(score.notes,
                  [&](const Note& note) { return !part_of(piece.all_tracks()[note.track]); });
    const Tick factor = grid.steps_per_quarter() /
                        std::gcd<Tick>(grid.steps_per_quarter(), score.ticks_per_quarter);
    move_events(score, [&](Tick tick) { return tick * factor; });
    for (Note& note : score.notes) note.end *= factor;
    score.ticks_per_quarter *= factor;
    mark_primer(score, PrimerUse::accompanied);
    return score;
}

} // namespace

std::vector<Primer> read_primers(const Corpus& corpus, const Ensemble& ensemble,
                                 const Instrument& given, const Grid& grid, const Host& host) {
    const std::string& name = given.name;
    const auto part = ensemble.find(name);
    std::vector<Primer> primers;
    Usage usage;
    corpus.for_each([&](const Piece& piece) {
        if (skip_if_longer(piece, longest_sample_bars, usage)) return;
        const PartOf part_of = [&](const Track& track) {
            const bool stands_in =
                piece.all_tracks().size() == 1 && (track.is_drums != 0) == given.is_drums;
            return stands_in || ensemble.part_of(track) == part ? std::optional(0) : std::nullopt;
        };
        Primer primer{keep_tracks(piece, grid, part_of), 0, {}};
        if (primer.score.notes.empty()) return usage.skip(fmt::format("without a {} track", name));
        Score score = on_roll_grid(piece, grid, usage);
        const Piece quantised = score.view();
        std::vector<Passage> passages = read_passages(quantised, grid, part_of);
        if (passages.size() != 1 || !covers(passages[0], quantised))
            return usage.skip("not in 4/4 throughout");
        // Quantising may have moved the whole piece. The accompaniment moves back by as much, but
        // not for mere rounding.
        const double moved = mean_onset_in_quarters(quantised) - mean_onset_in_quarters(piece);
        const bool has_moved = std::abs(moved) * grid.steps_per_quarter() > 0.25;
        primer.origin =
            std::llround((quantised.quarters(passages[0].start) - (has_moved ? moved : 0)) *
                         static_cast<double>(primer.score.ticks_per_quarter));
        primer.bars = std::move(passages[0].bars);
        primers.push_back(std::move(primer));
        usage.use();
    });
    usage.report(host, "primers",
                 fmt::format("a piece in 4/4 with a {} track, or with one track alone", name));
    return primers;
}

} // namespace rostrum::generators::musegan
