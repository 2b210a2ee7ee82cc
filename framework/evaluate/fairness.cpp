#include "evaluate/fairness.hpp"

#include <results/wording.hpp>
#include <rostrum/music/edit.hpp>

namespace rostrum::evaluate {
namespace {

/// Whether a track plays nothing but full chords, as chord symbols do once they are written out.
bool is_block_chords(const Track& track) {
    const auto chords =
        std::ranges::count_if(track.onsets(), [](const Onset& onset) { return onset.count >= 3; });
    return track.is_drums == 0 &&
           10 * static_cast<std::size_t>(chords) >= 9 * track.onsets().size();
}

/// For each track, whether it holds chord symbols or, if asked, block chords beside a tune.
std::vector<bool> chord_tracks(const Piece& piece, bool with_block_chords) {
    const bool counts_blocks =
        with_block_chords && !std::ranges::all_of(piece.tracks(), is_block_chords);
    std::vector<bool> is_chords;
    for (const Track& track : piece.all_tracks())
        is_chords.push_back(piece.is_chord_symbols(track) ||
                            (counts_blocks && is_block_chords(track)));
    return is_chords;
}

double share_of_pieces(std::size_t count, const MeasuredSet& set) {
    return static_cast<double>(count) /
           static_cast<double>(std::max<std::size_t>(set.tally.pieces - set.whole().empty, 1));
}

/// The chords of a set, as symbols or as notes.
struct ChordUse {
    double share = 0;
    double mean_pitch = 0;
};

ChordUse chord_use(const MeasuredSet& set) {
    Moments pitch(1);
    set.source->pieces.map([&](Score& score) -> corpus::Commit {
        const std::vector<bool> is_chords = chord_tracks(score.view(), true);
        double sum = 0;
        double notes = 0;
        for (const Note& note : score.notes) {
            sum += is_chords[note.track] ? note.pitch : 0;
            notes += is_chords[note.track] ? 1 : 0;
        }
        if (notes == 0) return {};
        return [&pitch, mean = sum / notes] { pitch.add({&mean, 1}); };
    });
    return {share_of_pieces(pitch.count(), set), pitch.mean().front()};
}

corpus::Corpus without_chords(const corpus::Corpus& pieces, bool with_block_chords) {
    const auto stage = [=](Score& score, const corpus::Emit& emit) {
        std::vector<bool> kept = chord_tracks(score.view(), with_block_chords);
        kept.flip();
        const bool measures_drums = score.measures_drums;
        keep_tracks(score, kept);
        score.measures_drums = measures_drums;
        emit(score);
    };
    return pieces.then(with_block_chords ? "without chords" : "without chord symbols", stage);
}

corpus::Corpus with_chords_moved(const corpus::Corpus& pieces, int octaves) {
    const auto stage = [=](Score& score, const corpus::Emit& emit) {
        const std::vector<bool> is_chords = chord_tracks(score.view(), true);
        for (Note& note : score.notes) {
            const int pitch = note.pitch + 12 * octaves;
            if (is_chords[note.track] && pitch >= 0 && pitch <= 127)
                note.pitch = static_cast<std::uint8_t>(pitch);
        }
        emit(score);
    };
    return pieces.then("chords moved by " + std::to_string(octaves), stage);
}

/// Settles what chord symbols mean where some sets have them and others do not.
std::vector<std::string> adapt_chords(Evaluation& evaluation, std::span<const MeasuredSet> sets) {
    // A set lacks what it has less than half as often as another.
    double least_share = 0;
    for (const MeasuredSet& set : sets)
        least_share = std::max(least_share, share_of_pieces(set.with_chord_symbols, set) / 2);
    const auto lacks_symbols = [&](const MeasuredSet& set) {
        return set.whole().empty < set.tally.pieces &&
               share_of_pieces(set.with_chord_symbols, set) < least_share;
    };
    if (std::ranges::none_of(sets, lacks_symbols)) return {};

    const bool is_lead_sheets = !lacks_symbols(sets.front());
    const ChordUse reference = chord_use(sets.front());
    bool lacks_chords = reference.share < least_share;
    std::vector<std::pair<LabelledSet*, int>> moves;
    for (std::size_t i = 1; i < sets.size() && !lacks_chords; ++i) {
        if (lacks_symbols(sets[i]) != is_lead_sheets) continue;
        const ChordUse own = chord_use(sets[i]);
        lacks_chords = is_lead_sheets && own.share < least_share;
        const double octaves = std::round((reference.mean_pitch - own.mean_pitch) / 12);
        if (std::abs(octaves) >= 1)
            moves.emplace_back(&evaluation.candidates[i - 1], static_cast<int>(octaves));
    }
    if (lacks_chords) {
        // Block chords stand for the reference's symbols, so they must go with them.
        evaluation.reference->pieces = without_chords(evaluation.reference->pieces, is_lead_sheets);
        for (LabelledSet& set : evaluation.candidates)
            set.pieces = without_chords(set.pieces, is_lead_sheets);
        return {results::wording::chord_symbols_left_out(is_lead_sheets)};
    }
    std::vector<std::string> names;
    for (const auto& [set, octaves] : moves) {
        set->pieces = with_chords_moved(set->pieces, octaves);
        names.push_back(set->name);
    }
    if (names.empty()) return {};
    return {results::wording::chords_moved(names)};
}

corpus::Corpus with_values_scaled(const corpus::Corpus& pieces, bool halves) {
    const auto stage = [=](Score& score, const corpus::Emit& emit) {
        scale_note_values(score, halves);
        emit(score);
    };
    return pieces.then(halves ? "values halved" : "values doubled", stage);
}

/// Rewrites the candidates that move as fast as the reference, but in other note values.
std::vector<std::string> adapt_note_values(Evaluation& evaluation,
                                           std::span<const MeasuredSet> sets) {
    constexpr double tolerance = 1.25;
    const PieceCharacter real = sets.front().character().median;
    std::vector<std::string> changes;
    for (std::size_t i = 1; i < sets.size(); ++i) {
        const PieceCharacter made = sets[i].character().median;
        for (const double factor : {2.0, 0.5}) {
            const auto is_factor = [&](double ratio) {
                return ratio > factor / tolerance && ratio < factor * tolerance;
            };
            if (!is_factor(made.bpm / real.bpm) || !is_factor(real.pace / made.pace)) continue;
            LabelledSet& set = evaluation.candidates[i - 1];
            set.scaled = {set.pieces, factor > 1};
            set.pieces = with_values_scaled(set.pieces, factor > 1);
            changes.push_back(results::wording::note_values_scaled(set.name, factor > 1));
        }
    }
    return changes;
}

} // namespace

void scale_note_values(Score& score, bool halves) {
    score.normalise();
    for (Tempo& tempo : score.tempos) tempo.seconds_per_quarter *= halves ? 2 : 0.5;
    for (Metre& metre : score.metres) {
        if (halves) {
            metre.denominator *= 2;
        } else if (metre.denominator > 1) {
            metre.denominator /= 2;
        }
    }
    if (halves) {
        score.ticks_per_quarter *= 2;
    } else {
        move_events(score, [](Tick tick) { return 2 * tick; });
        for (Note& note : score.notes) note.end *= 2;
    }
}

std::vector<std::string> adapt_to_sets(Evaluation& evaluation, std::span<const MeasuredSet> sets) {
    const MeasuredSet& reference = sets.front();
    const bool takes_all = evaluation.tracks == "all";
    if (takes_all && reference.only_drums > reference.tally.pieces - reference.whole().empty) {
        evaluation.tracks = "drums";
        return {results::wording::compared_as_drums()};
    }
    auto changes = takes_all ? adapt_chords(evaluation, sets) : std::vector<std::string>();
    std::ranges::move(adapt_note_values(evaluation, sets), std::back_inserter(changes));
    return changes;
}

} // namespace rostrum::evaluate
