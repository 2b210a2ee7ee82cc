#pragma once

#include "evaluate/character.hpp"
#include "evaluate/judging.hpp"
#include "evaluate/parts.hpp"
#include "evaluate/rows.hpp"
#include "stats/units.hpp"

namespace rostrum::evaluate {

/// The running mean and deviation of each number of a feature (Welford's method).
class Moments {
public:
    explicit Moments(std::size_t width) : mean_(width), scatter_(width) {}

    void add(std::span<const double> value);

    std::size_t count() const { return count_; }
    /// NaN without a value.
    std::vector<double> mean() const;
    /// The variance is divided by n - 1, so fewer than two values give NaN.
    std::vector<double> deviation() const;

private:
    std::size_t count_ = 0;
    std::vector<double> mean_;
    std::vector<double> scatter_;
};

/// The features of a set, or of one part of its pieces.
struct Measurements {
    explicit Measurements(const Features& features);

    /// Pieces with no note to measure.
    std::size_t empty = 0;
    /// Each feature's moments are taken over every piece.
    std::vector<Moments> moments;
    /// The values of the sampled pieces.
    stats::Table table;
    /// What the judge heard of them, if there is one.
    std::vector<judge::HeardPiece> heard;
};

struct SampledPiece {
    std::size_t index;
    std::string name;
    PieceCharacter character;
    /// See `stats::Origins`.
    std::uint64_t origin = 0;
    bool is_malformed = false;
};

/// All that one pass over a set leaves behind. Its size does not grow past the pair limit.
struct MeasuredSet {
    const LabelledSet* source;
    corpus::Tally tally;
    std::size_t primers_removed = 0;
    std::size_t off_grid = 0;
    std::size_t no_metre = 0;
    std::size_t only_drums = 0;
    std::size_t with_chord_symbols = 0;
    /// Every piece in order, or past the pair limit a seeded sample in no order.
    std::vector<SampledPiece> sampled;
    /// The whole pieces, then each part.
    std::vector<Measurements> layers;

    const Measurements& whole() const { return layers.front(); }
    SetCharacter character() const;
    stats::Origins origins() const;
};

/// Throws, with the first reason, if no piece of the set could be measured.
void check_has_pieces(const MeasuredSet& set);

/// It keeps a sample of at most `limit` pieces.
MeasuredSet measure_set(const LabelledSet& set, const Evaluation& evaluation,
                        const Features& features, std::span<const Part> parts, const Judges& judges,
                        std::size_t limit);

} // namespace rostrum::evaluate
