#pragma once

#include "../common/tallies.hpp"

#include <string>

/// Parameters that several of the nine features share.
namespace rostrum::metrics {

struct OnsetGrouping {
    bool group_onsets = true;
    static constexpr auto group_onsets_param =
        param(&OnsetGrouping::group_onsets, "group_onsets",
              "Take notes that start within 30 ms as one event")
            .preset("mgeval", false);

    /// Visits the top note of each onset group, or every note.
    template <class Visit> void for_each_event(const Track& track, Visit visit) const {
        if (group_onsets) {
            for (const Onset& onset : track.onsets()) visit(track.top(onset));
        } else {
            for (const Note& note : track.notes()) visit(note);
        }
    }
};

struct MatrixScaling {
    std::string scale = "shares";
    static constexpr auto scale_param =
        param(&MatrixScaling::scale, "scale",
              "Shares of all transitions, shares of each row, or raw counts")
            .choices("shares,row_shares,counts")
            .preset("mgeval", "counts");

    /// Without a transition there are no shares, but the counts are a true zero.
    std::optional<std::vector<double>> scaled(std::vector<double> counts, std::size_t width) const {
        if (scale == "counts") return counts;
        if (scale == "shares") return shares_of(std::move(counts));
        if (sum(counts) == 0) return std::nullopt;
        for (std::size_t row = 0; row < width; ++row)
            scale_to_one(std::span(counts).subspan(row * width, width));
        return counts;
    }
};

} // namespace rostrum::metrics
