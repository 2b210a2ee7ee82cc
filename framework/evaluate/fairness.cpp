#include "evaluate/fairness.hpp"

#include <results/wording.hpp>
#include <rostrum/music/edit.hpp>

namespace rostrum::evaluate {
namespace {

/// Whether a track plays nothing but full chords, as chord symbols do once they are written out.
bool is_chord_track(const Track& track) {
    const auto chords =
        std::ranges::count_if(track.onsets(), [](const Onset& onset) { return onset.count >= 3; });
    return 10 * static_cast<std::size_t>(chords) >= 9 * track.onsets().size();
}

/// The pieces that have chords beside another track, as symbols or as notes.
std::size_t count_with_chords(const corpus::Corpus& pieces) {
    std::size_t count = 0;
    pieces.map([&](Score& score) -> corpus::Commit {
        const Piece piece = score.view();
        const bool has_chords = std::ranges::any_of(piece.tracks(), [&](const Track& track) {
            return piece.is_chord_symbols(track) ||
                   (piece.tracks().size() > 1 && is_chord_track(track));
        });
        return [&count, has_chords] { count += has_chords ? 1 : 0; };
    });
    return count;
}

double share_of_pieces(std::size_t count, const MeasuredSet& set) {
    return static_cast<double>(count) /
           static_cast<double>(std::max<std::size_t>(set.tally.pieces - set.whole().empty, 1));
}

/// Whether some set has chords less than half as often as another has chord symbols.
bool symbols_are_one_sided(std::span<const MeasuredSet> sets) {
    double most = 0;
    for (const MeasuredSet& set : sets)
        most = std::max(most, share_of_pieces(set.with_chord_symbols, set));
    return std::ranges::any_of(sets, [&](const MeasuredSet& set) {
        return set.whole().empty < set.tally.pieces &&
               share_of_pieces(set.with_chord_symbols, set) < most / 2 &&
               share_of_pieces(count_with_chords(set.source->pieces), set) < most / 2;
    });
}

void drop_chord_symbols(Score& score, const corpus::Emit& emit) {
    const Piece piece = score.view();
    std::vector<bool> kept;
    for (const Track& track : piece.all_tracks()) kept.push_back(!piece.is_chord_symbols(track));
    const bool measures_drums = score.measures_drums;
    keep_tracks(score, kept);
    score.measures_drums = measures_drums;
    emit(score);
}

} // namespace

std::vector<std::string> adapt_to_sets(Evaluation& evaluation, std::span<const MeasuredSet> sets) {
    if (evaluation.tracks != "all") return {};
    const MeasuredSet& reference = sets.front();
    if (reference.only_drums > reference.tally.pieces - reference.whole().empty) {
        evaluation.tracks = "drums";
        return {results::wording::compared_as_drums()};
    }
    if (!symbols_are_one_sided(sets)) return {};
    std::vector<std::string> names;
    for (std::size_t i = 0; i < sets.size(); ++i) {
        if (sets[i].with_chord_symbols == 0) continue;
        LabelledSet& set = i == 0 ? *evaluation.reference : evaluation.candidates[i - 1];
        set.pieces = set.pieces.then("without chord symbols", drop_chord_symbols);
        names.push_back(set.name);
    }
    return {results::wording::chord_symbols_left_out(names)};
}

} // namespace rostrum::evaluate
