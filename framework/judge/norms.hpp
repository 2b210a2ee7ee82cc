#pragma once

#include "judge/rows.hpp"

#include <rostrum/random.hpp>

namespace rostrum::judge {

/// How far a set lies from real music.
struct Distance {
    struct Gap {
        /// The set's mean deviation less the reference's.
        float shift = 0;
        /// Penalties add up, and `score_for` turns their sum into a score.
        float penalty = 0;
        /// The share of the rows that have a value, on the side that has fewer.
        float coverage = 0;
    };

    /// One for each column.
    std::vector<Gap> gaps;
    /// The set's spread over the reference's.
    double spread = 1;
    /// The mean size of the shifts, in the units of whole pieces.
    double misfit = 0;
    /// The mean score of the rows in each aspect, then overall.
    std::vector<double> piece_scores;
};

double score_for(double penalty);

/// What is usual for each column in some rows of real music.
class Norms {
public:
    /// For excerpts, `whole` are the norms of the whole pieces. A fault is then weighed as it would
    /// be in those, so that being short does not excuse it.
    Norms(const Panel& panel, const Rows& reference, const Norms* whole = nullptr);

    std::size_t width() const { return centres_.size(); }

    /// Writes how far each value lies from the usual, in units of its spread and tolerance
    /// together. Large deviations are compressed, and an undefined value gives 0.
    void deviations(const Observation& seen, std::span<float> out) const;
    /// A copy of the values with noise about as large as each tolerance, which hides what no
    /// listener would hear. An undefined value becomes a usual one, so that it gives nothing away.
    Observation blurred(const Observation& seen, Random& random) const;
    /// Writes a row's score in each aspect, then overall: NaN in an aspect that the reference
    /// lacks. It uses up the deviations.
    void score_piece(std::span<float> deviations, std::span<double> scores) const;
    /// Whether the reference has an aspect. One past the last stands for all of them.
    bool has_aspect(std::size_t aspect) const { return aspect_weights_[aspect] > 0; }
    /// Whether the reference gives a column enough values to judge by.
    bool knows(std::size_t column) const { return usual_[column].share > 0; }
    /// Whether most of the reference is free playing, which has no bars.
    bool is_free() const { return is_free_; }
    /// The deviation that a column's tolerance comes to.
    float tolerance(std::size_t column) const { return usual_[column].tolerance; }
    Distance distance_of(const Rows& rows) const;

private:
    /// The reference's own deviations in one column.
    struct ColumnNorm {
        /// From 0 to 1, by the share of its rows that have a value. At 0 the column is left out.
        float share = 0;
        float mean = 0;
        float variance = 0;
        float variance_of_mean = 0;
        float tolerance = 0;
        /// How many rows have a value, and how many of those are outliers.
        float rows = 0;
        float outliers = 0;
        /// What turns a shift into the units of whole pieces.
        float gain = 1;
    };
    /// For each column, how deviations to one side count. The loops over a row vectorise on these.
    struct Side {
        explicit Side(std::size_t width) : caps(width), allowances(width), weights(width) {}

        /// A deviation beyond its cap counts as the cap.
        std::vector<float> caps;
        /// A deviation within its allowance costs a piece nothing.
        std::vector<float> allowances;
        std::vector<float> weights;
    };

    std::vector<float> find_centres_and_spreads(const Rows& reference);
    void set_column(std::size_t index, float spread, const Norms* whole);

    const Panel* panel_;
    bool is_free_;
    float log_quarters_ = 0;
    float emphasis_ = 1;
    std::vector<float> centres_;
    std::vector<float> scales_;
    Side above_;
    Side below_;
    /// The weight of each column, with the sign of its worse side.
    std::vector<float> signed_weights_;
    std::vector<ColumnNorm> usual_;
    /// The weight of the columns of each aspect, then of all.
    std::vector<double> aspect_weights_;
};

} // namespace rostrum::judge
