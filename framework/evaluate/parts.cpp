#include "evaluate/parts.hpp"

#include "evaluate/rows.hpp"

#include <rostrum/music/edit.hpp>
#include <rostrum/music/instruments.hpp>

#include <fmt/format.h>

#include <map>
#include <ranges>
#include <set>

namespace rostrum::evaluate {
namespace {

constexpr std::size_t most_parts = 17; // every family, and the drums
constexpr double least_part_share = 0.05;
/// Bounds memory in a corpus where every track has a name of its own.
constexpr std::size_t most_counted_parts = 100'000;

using PartId = std::pair<Part::Key, std::string>;

std::string part_name(Part::Key key, const Track& track) {
    return std::string(key == Part::Key::family ? family_of(track) : track.name());
}

/// The share of a set's pieces that have each part.
using PartShares = std::map<PartId, double>;

PartShares part_shares(const corpus::Corpus& pieces, const corpus::Selector& tracks) {
    PartShares shares;
    const corpus::Tally tally = pieces.map([&](Score& score) -> corpus::Commit {
        keep_measured(score, tracks);
        std::set<PartId> found;
        for (const Track& track : score.view().all_tracks()) {
            for (const auto key : {Part::Key::track_name, Part::Key::family}) {
                if (auto name = part_name(key, track); !name.empty())
                    found.emplace(key, std::move(name));
            }
        }
        return [&shares, found = std::move(found)] {
            for (const PartId& id : found) {
                if (shares.size() < most_counted_parts || shares.contains(id)) ++shares[id];
            }
        };
    });
    for (auto& [id, share] : shares) share /= static_cast<double>(tally.pieces);
    return shares;
}

} // namespace

bool Part::holds(const Track& track) const {
    return part_name(key, track) == name;
}

bool Part::extract(const Piece& piece, Score& into) const {
    std::vector<bool> kept;
    bool only_drums = true;
    for (const Track& track : piece.all_tracks()) {
        kept.push_back(holds(track));
        only_drums = only_drums && (!kept.back() || track.is_drums);
    }
    if (std::ranges::find(kept, true) == kept.end()) return false;
    into.assign(piece);
    // A name that drums share with other tracks stands for those, unless the user chose the drums.
    const bool measures_drums = into.measures_drums || only_drums;
    keep_tracks(into, kept);
    into.measures_drums = measures_drums;
    return true;
}

std::vector<Part> find_parts(const Evaluation& evaluation,
                             std::span<const LabelledSet* const> sets) {
    for (const std::string& by : evaluation.by) {
        if (by != "track" && by != "family")
            throw UsageError(fmt::format("cannot compare by '{}': use track or family", by));
    }
    if (evaluation.by.empty() || sets.empty()) return {};
    const corpus::Selector tracks(evaluation.tracks);
    const PartShares shares = part_shares(sets.front()->pieces, tracks);
    std::vector<Part> parts;
    for (const std::string& by : evaluation.by) {
        const auto key = by == "family" ? Part::Key::family : Part::Key::track_name;
        std::multimap<double, std::string, std::greater<>> commonest;
        for (const auto& [id, share] : shares) {
            if (id.first == key && share >= least_part_share) commonest.emplace(share, id.second);
        }
        for (const auto& [share, name] : commonest | std::views::take(most_parts))
            parts.push_back({key, name});
    }
    return parts;
}

} // namespace rostrum::evaluate
