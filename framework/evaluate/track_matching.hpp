#pragma once

#include "evaluate/evaluate.hpp"

/// Prepares the sets of a comparison so that like tracks meet like. It comes before they are cut to
/// excerpts, since whole pieces tell more.
namespace rostrum::evaluate {

struct TrackMatching {
    std::vector<results::TrackMatch> matches;
    /// What was done, in a line each.
    std::vector<std::string> notes;

    void add_to(results::Results& results) const;
};

/// Marks in the candidates the `primers` that they hold, and flags in every set the parts that a
/// candidate was given. Where the evaluation asks for tracks by name or apart, names each set's
/// tracks after the parts of the reference that they play.
TrackMatching match_tracks(Evaluation& evaluation, const std::optional<corpus::Corpus>& primers);

/// Throws `UsageError` unless each is of the form PART=SELECTOR.
void check_stated_matches(std::span<const std::string> statements);

} // namespace rostrum::evaluate
