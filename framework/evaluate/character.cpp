#include "evaluate/character.hpp"

#include "stats/sample.hpp"

#include <results/wording.hpp>
#include <rostrum/music/key.hpp>

#include <numbers>

namespace rostrum::evaluate {
namespace {

constexpr double great_length_ratio = 1.5;
constexpr double great_tempo_ratio = 1.25;
constexpr double great_track_ratio = 1.5;
/// The share of pieces that would have to change key, beyond what chance gives.
constexpr double great_key_gap = 0.35;

bool differs(double first, double second, double ratio) {
    return std::max(first, second) >= ratio * std::min(first, second) && first != second;
}

double key_gap(const SetCharacter& first, const SetCharacter& second) {
    if (first.keyed_pieces == 0 || second.keyed_pieces == 0) return 0;
    const auto n = static_cast<double>(first.keyed_pieces);
    const auto m = static_cast<double>(second.keyed_pieces);
    double gap = 0;
    for (std::size_t tonic = 0; tonic < first.tonics.size(); ++tonic) {
        const double pooled = (n * first.tonics[tonic] + m * second.tonics[tonic]) / (n + m);
        const double by_chance =
            std::sqrt(2 / std::numbers::pi * pooled * (1 - pooled) * (1 / n + 1 / m));
        gap += (std::abs(first.tonics[tonic] - second.tonics[tonic]) - by_chance) / 2;
    }
    return gap;
}

} // namespace

PieceCharacter::PieceCharacter(const Piece& piece)
    : tracks(static_cast<double>(piece.tracks().size())) {
    if (is_empty()) return;
    Tick start = piece.end();
    for (const Track& track : piece.tracks()) start = std::min(start, track.notes().front().start);
    quarters = piece.quarters(piece.end() - start);
    for (const Track& track : piece.tracks())
        pace = std::max(pace, static_cast<double>(track.onsets().size()) / std::max(quarters, 1.0));
    seconds = piece.seconds(piece.end()) - piece.seconds(start);
    bpm = seconds > 0 ? 60 * quarters / seconds : 60 / piece.tempos().back().seconds_per_quarter;
    if (const auto key = find_key(piece.notes()); key && !piece.tracks().back().is_drums)
        tonic = key->relative_major();
}

SetCharacter::SetCharacter(std::vector<PieceCharacter> all) {
    std::erase_if(all, [](const PieceCharacter& piece) { return piece.is_empty(); });
    pieces = all.size();
    for (const auto member :
         {&PieceCharacter::seconds, &PieceCharacter::quarters, &PieceCharacter::bpm,
          &PieceCharacter::tracks, &PieceCharacter::pace}) {
        const auto middle = all.begin() + static_cast<std::ptrdiff_t>(pieces / 2);
        std::ranges::nth_element(all, middle, {}, member);
        median.*member = all.empty() ? stats::undefined : (*middle).*member;
    }
    std::erase_if(all, [](const PieceCharacter& piece) { return !piece.tonic; });
    keyed_pieces = all.size();
    for (const PieceCharacter& piece : all) ++tonics[*piece.tonic];
    for (double& share : tonics) share /= static_cast<double>(std::max<std::size_t>(all.size(), 1));
}

results::Character SetCharacter::describe() const {
    return {.median_seconds = median.seconds,
            .median_quarters = median.quarters,
            .median_bpm = median.bpm,
            .median_tracks = median.tracks,
            .tonics = {tonics.begin(), tonics.end()}};
}

std::vector<results::Warning> like_for_like_warnings(const SetCharacter& reference,
                                                     const SetCharacter& candidate) {
    using Kind = results::Warning::Kind;
    std::vector<results::Warning> warnings;
    if (std::min(reference.pieces, candidate.pieces) < stats::min_defined) return warnings;
    const auto warn = [&](Kind kind) {
        warnings.push_back(
            results::wording::unlike(kind, reference.describe(), candidate.describe()));
    };
    const PieceCharacter& real = reference.median;
    const PieceCharacter& made = candidate.median;
    // Performances have nominal quarters and scores nominal seconds, so both must differ.
    if (differs(real.quarters, made.quarters, great_length_ratio) &&
        differs(real.seconds, made.seconds, great_length_ratio))
        warn(Kind::length);
    if (key_gap(reference, candidate) > great_key_gap) warn(Kind::key);
    if (differs(real.bpm, made.bpm, great_tempo_ratio)) warn(Kind::tempo);
    if (differs(real.tracks, made.tracks, great_track_ratio)) warn(Kind::tracks);
    return warnings;
}

} // namespace rostrum::evaluate
