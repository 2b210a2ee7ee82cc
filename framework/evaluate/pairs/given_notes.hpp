#pragma once

#include "evaluate/pairs/passage.hpp"

namespace rostrum::evaluate {

/// What a model did not write in an output, and the same music in the target.
struct GivenNotes {
    /// For each note.
    std::vector<bool> in_output;
    std::vector<bool> in_target;
    /// The quarters by which the output must move, so that the two agree on where that lies.
    double shift = 0;
    /// The quarter of the target at which a continuation or an infilling starts, or else 0.
    double resumes = 0;
};

/// Goes by what the output records, or was found to hold.
GivenNotes given_by_marks(const Score& output, const Score& target);

/// A part of a target that models were given: some tracks, an opening, or all but a gap.
class TargetPrimer {
public:
    /// None unless the target holds the primer.
    static std::optional<TargetPrimer> within(Score target, Score primer);

    /// An output that holds the primer only in seconds is put on the target's beats.
    std::optional<Passage::Place> find_in(Score& output, const Piece& target) const;
    /// Music repeats, so an opening is looked for only if the system `repeats_openings`.
    GivenNotes given_in(Score& output, const Piece& target, bool repeats_openings) const;

    /// Whether it leaves the target no note.
    bool is_whole() const { return is_whole_; }
    bool is_opening() const { return is_opening_; }

private:
    TargetPrimer(Passage passage, Passage::Place place)
        : passage_(std::move(passage)), place_(std::move(place)) {}

    Passage passage_;
    /// In the target.
    Passage::Place place_;
    bool is_whole_ = false;
    bool is_opening_ = false;
    /// As in `GivenNotes`.
    double resumes_ = 0;
};

} // namespace rostrum::evaluate
