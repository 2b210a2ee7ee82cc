#include "evaluate/measured_set.hpp"

#include <rostrum/music/grid.hpp>
#include <rostrum/random.hpp>
#include <support/digest.hpp>

#include <fmt/format.h>

namespace rostrum::evaluate {
namespace {

struct MeasuredPiece {
    std::string name;
    PieceCharacter character;
    std::uint64_t origin = 0;
    bool is_malformed = false;
    bool has_only_drums = false;
    bool has_chord_symbols = false;
    bool had_primer = false;
    bool off_grid = false;
    bool no_metre = false;
    /// For each layer; empty for a part that the piece lacks.
    std::vector<std::vector<double>> rows;
    std::vector<judge::HeardPiece> heard;
};

MeasuredPiece measure_piece(Score& score, const corpus::Selector& tracks, const Features& features,
                            std::span<const Part> parts, const Judges& judges) {
    MeasuredPiece measured{.name = score.name, .had_primer = score.primer_end > 0};
    if (!score.origin.empty()) measured.origin = hash_bytes(score.origin) | 1U;
    Score with_given;
    keep_measured(score, tracks, judges.empty() ? nullptr : &with_given);
    const Piece piece = score.view();
    // A piece of hardly any notes counts against the valid share instead.
    const auto hear = [&](const Piece& own, const Piece& whole) {
        const bool is_enough = own.notes().size() >= corpus::Tally::fewest_notes;
        measured.heard.push_back(is_enough ? judges.hear(measured.heard.size(), whole)
                                           : judge::HeardPiece());
    };
    hear(piece, with_given.notes.empty() ? piece : with_given.view());
    measured.character = PieceCharacter(piece);
    measured.has_only_drums = piece.tracks().empty() && !piece.all_tracks().empty();
    measured.has_chord_symbols = std::ranges::any_of(
        piece.tracks(), [&](const Track& track) { return piece.is_chord_symbols(track); });
    if (features.count_bars()) {
        measured.off_grid = !lies_on_grid(piece);
        measured.no_metre = !has_believable_metre(piece);
    }
    measured.rows.push_back(features.measure(piece));
    Score apart;
    for (const Part& part : parts) {
        const bool is_there = part.extract(piece, apart);
        if (!is_there) apart.clear();
        const Piece own = apart.view();
        measured.rows.push_back(is_there ? features.measure(own) : std::vector<double>());
        hear(own, own);
    }
    // The pass counts a piece as empty or too short by the notes that are left in it.
    score.notes.resize(piece.notes().size());
    return measured;
}

/// Adds a row to the moments and, if it has a slot in the sample, to the table.
void record(Measurements& layer, const Features& features, std::span<const double> row,
            std::optional<std::size_t> slot) {
    for (std::size_t i = 0; i < features.all().size(); ++i) {
        const auto value = row.empty() ? row : features.all()[i].in(row);
        const bool is_defined = !value.empty() && !std::isnan(value.front());
        if (is_defined) layer.moments[i].add(value);
        if (!slot) continue;
        auto& [width, values] = layer.table[i];
        values.resize(std::max(values.size(), (*slot + 1) * width));
        const auto place = std::span(values).subspan(*slot * width, width);
        if (is_defined) {
            std::ranges::copy(value, place.begin());
        } else {
            std::ranges::fill(place, stats::undefined);
        }
    }
}

} // namespace

void Moments::add(std::span<const double> value) {
    const double weight = 1 / static_cast<double>(++count_);
    for (std::size_t i = 0; i < value.size(); ++i) {
        const double step = value[i] - mean_[i];
        mean_[i] += step * weight;
        scatter_[i] += step * (value[i] - mean_[i]);
    }
}

std::vector<double> Moments::mean() const {
    return count_ > 0 ? mean_ : std::vector(mean_.size(), stats::undefined);
}

std::vector<double> Moments::deviation() const {
    std::vector<double> result = scatter_;
    for (double& entry : result)
        entry = count_ > 1 ? std::sqrt(entry / static_cast<double>(count_ - 1)) : stats::undefined;
    return result;
}

Measurements::Measurements(const Features& features) {
    for (const Feature& feature : features.all()) {
        moments.emplace_back(feature.metric.size());
        table.push_back({.width = feature.metric.size()});
    }
}

SetCharacter MeasuredSet::character() const {
    std::vector<PieceCharacter> all(sampled.size());
    std::ranges::transform(sampled, all.begin(), &SampledPiece::character);
    return SetCharacter(std::move(all));
}

stats::Origins MeasuredSet::origins() const {
    stats::Origins all(sampled.size());
    std::ranges::transform(sampled, all.begin(), &SampledPiece::origin);
    return all;
}

void check_has_pieces(const MeasuredSet& set) {
    if (!set.sampled.empty()) return;
    const auto& skipped = set.tally.skipped;
    throw Error(fmt::format(
        "the set '{}' has no piece{}", set.source->name,
        skipped.empty() ? "" : fmt::format(" ({}: {})", skipped[0].name, skipped[0].reason)));
}

MeasuredSet measure_set(const LabelledSet& set, const Evaluation& evaluation,
                        const Features& features, std::span<const Part> parts, const Judges& judges,
                        std::size_t limit) {
    const corpus::Selector tracks(evaluation.tracks);
    MeasuredSet result{.source = &set, .layers = {parts.size() + 1, Measurements(features)}};
    for (auto& [width, values] : result.layers.front().table)
        values.reserve(width * std::min(set.pieces.file_count(), limit));
    Random random(evaluation.seed);
    std::size_t seen = 0;
    const auto commit = [&](MeasuredPiece& piece) {
        result.primers_removed += piece.had_primer ? 1 : 0;
        result.off_grid += piece.off_grid ? 1 : 0;
        result.no_metre += piece.no_metre ? 1 : 0;
        result.only_drums += piece.has_only_drums ? 1 : 0;
        result.with_chord_symbols += piece.has_chord_symbols ? 1 : 0;
        // Reservoir sampling: past the limit, a piece replaces another with a falling chance.
        const std::size_t index = seen++;
        const std::size_t drawn = index < limit ? index : random.below(seen);
        const auto slot = drawn < limit ? std::optional(drawn) : std::nullopt;
        for (std::size_t layer = 0; layer < piece.rows.size(); ++layer) {
            const bool is_empty =
                layer == 0 ? piece.character.is_empty() : piece.rows[layer].empty();
            result.layers[layer].empty += is_empty ? 1 : 0;
            record(result.layers[layer], features, piece.rows[layer], slot);
            if (!slot || judges.empty()) continue;
            auto& heard = result.layers[layer].heard;
            heard.resize(std::max(heard.size(), drawn + 1));
            heard[drawn] = std::move(piece.heard[layer]);
        }
        if (!slot) return;
        result.sampled.resize(std::max(result.sampled.size(), drawn + 1));
        result.sampled[drawn] = {index, std::move(piece.name), piece.character, piece.origin,
                                 piece.is_malformed};
    };
    result.tally =
        set.pieces.map([&](Score& score, const corpus::Faults& faults) -> corpus::Commit {
            if (!evaluation.leaves_out_given()) {
                for (Score::Part& track : score.tracks) track.is_given = false;
            }
            MeasuredPiece piece = measure_piece(score, tracks, features, parts, judges);
            piece.is_malformed = !faults.empty();
            return [&commit, piece = std::move(piece)]() mutable { commit(piece); };
        });
    return result;
}

} // namespace rostrum::evaluate
