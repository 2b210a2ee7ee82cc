#include "evaluate/roles.hpp"

#include "evaluate/assignment.hpp"

#include <rostrum/music/roles.hpp>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include <map>
#include <numeric>

namespace rostrum::evaluate {
namespace {

constexpr std::size_t most_roles = 17;
/// A cue that never varies in the reference must not outweigh all the others.
constexpr Cues least_deviation{2, 0.25, 0.1, 0.5, 0.2, 0.2, 0.1};

bool plays_chords(const Cues& cues) {
    return cues[cue::overlap] * cues[cue::overlap] > 0.25;
}

struct NameCount {
    std::string spelling;
    std::size_t pieces = 0;
    std::size_t as_drums = 0;
};
using NameCounts = std::map<std::string, NameCount>;

/// A name that several tracks of a piece bear tells none of them apart, and is not counted.
void count_names(const Ensemble& ensemble, NameCounts& counts) {
    std::multimap<std::string, const TrackProfile*> named;
    for (const TrackProfile& track : ensemble)
        named.emplace(boost::to_lower_copy(track.name), &track);
    for (auto entry = named.begin(); entry != named.end();) {
        const auto& [name, track] = *entry;
        const auto next = named.upper_bound(name);
        if (!name.empty() && std::next(entry) == next) {
            NameCount& count = counts.try_emplace(name, track->name).first->second;
            ++count.pieces;
            count.as_drums += track->is_drums ? 1 : 0;
        }
        entry = next;
    }
}

} // namespace

Ensemble ensemble_of(const Piece& piece) {
    const auto tracks = piece.all_tracks();
    const Track* tune = melody_by_notes(piece);
    std::vector<TrackStyle> styles;
    double pitch_sum = 0;
    double pitch_weight = 0;
    double busiest = 0;
    for (const Track& track : tracks) {
        const TrackStyle& style =
            styles.emplace_back(style_of(track.notes(), piece.ticks_per_quarter()));
        if (track.is_drums) continue;
        pitch_sum += style.height * style.activity;
        pitch_weight += style.activity;
        busiest = std::max(busiest, style.activity);
    }
    Ensemble ensemble;
    for (std::size_t i = 0; i < tracks.size(); ++i) {
        TrackProfile& profile =
            ensemble.emplace_back(std::string(tracks[i].name()), tracks[i].position,
                                  tracks[i].is_drums != 0, piece.is_given(tracks[i]));
        if (profile.is_drums) continue;
        const TrackStyle& style = styles[i];
        Cues& cues = profile.cues;
        cues[cue::height] = style.height - pitch_sum / pitch_weight;
        cues[cue::overlap] = std::sqrt(style.overlap);
        cues[cue::interval] = style.interval;
        cues[cue::presence] = std::sqrt(style.activity / busiest);
        cues[cue::pace] = std::log(style.onsets / style.activity);
        cues[cue::thickness] = std::log(static_cast<double>(tracks[i].note_count) / style.onsets);
        const bool is_alone = tracks.size() - piece.drums().size() == 1;
        cues[cue::is_tune] = &tracks[i] == tune && !(is_alone && plays_chords(cues)) ? 1 : 0;
    }
    return ensemble;
}

Roles::Roles(std::span<const Ensemble> reference) : has_names_(learn_from_names(reference)) {
    if (!has_names_) learn_from_notes(reference);
    std::ranges::stable_sort(roles_, [](const Role& a, const Role& b) {
        return std::tuple(a.share, !a.is_drums, a.mean[cue::is_tune] > 0.5, a.mean[cue::height]) >
               std::tuple(b.share, !b.is_drums, b.mean[cue::is_tune] > 0.5, b.mean[cue::height]);
    });
    if (roles_.size() > most_roles) roles_.resize(most_roles);
}

bool Roles::learn_from_names(std::span<const Ensemble> reference) {
    const auto add_roles = [&](const NameCounts& counts, std::size_t one_in) {
        for (const auto& [name, count] : counts) {
            if (one_in * count.pieces >= reference.size() && !find(name))
                roles_.push_back({count.spelling, 2 * count.as_drums > count.pieces});
        }
    };
    NameCounts counts;
    for (const Ensemble& ensemble : reference) count_names(ensemble, counts);
    add_roles(counts, 2);
    if (std::ranges::all_of(roles_, &Role::is_drums)) return false;

    // A rarer name is a role only beside the common ones. In their place it is a synonym.
    counts.clear();
    for (const Ensemble& ensemble : reference) {
        const RoleAssignment assignment = by_name(ensemble);
        if (std::ranges::count_if(assignment, [](auto role) { return role.has_value(); }) >=
            std::ssize(roles_))
            count_names(ensemble, counts);
    }
    add_roles(counts, 20);
    const auto has_drums = [](const Ensemble& piece) {
        return !piece.empty() && piece.back().is_drums;
    };
    if (std::ranges::none_of(roles_, &Role::is_drums) && !find("drums") &&
        20 * static_cast<std::size_t>(std::ranges::count_if(reference, has_drums)) >=
            reference.size())
        roles_.push_back({"drums", true});

    std::vector<RoleAssignment> assignments;
    for (const Ensemble& ensemble : reference) assignments.push_back(by_name(ensemble));
    fit(reference, assignments);
    std::erase_if(roles_, [](const Role& role) { return role.share == 0; });

    // Names such as "Track 2" in no fixed order are not roles, and nor is a title on one track.
    std::size_t tracks = 0;
    std::size_t agreeing = 0;
    for (const Ensemble& ensemble : reference) {
        const RoleAssignment named = by_name(ensemble);
        const RoleAssignment heard = by_notes(ensemble);
        for (std::size_t i = 0; i < ensemble.size(); ++i) {
            tracks += ensemble[i].is_drums ? 0 : 1;
            agreeing += !ensemble[i].is_drums && named[i] && named[i] == heard[i] ? 1 : 0;
        }
    }
    return agreeing > 0 && 2 * agreeing >= tracks;
}

void Roles::learn_from_notes(std::span<const Ensemble> reference) {
    enum : std::uint8_t { drums, melody, lowest, first_voice };
    roles_ = {{"drums", true}, {"melody"}, {"bass"}};
    while (roles_.size() < most_roles)
        roles_.push_back({fmt::format("voice {}", roles_.size() - 1)});
    std::vector<RoleAssignment> assignments;
    for (const Ensemble& ensemble : reference) {
        RoleAssignment& assignment = assignments.emplace_back(ensemble.size());
        std::vector<std::size_t> others;
        for (std::size_t i = 0; i < ensemble.size(); ++i) {
            if (ensemble[i].is_drums) {
                assignment[i] = drums;
            } else if (ensemble[i].cues[cue::is_tune] > 0) {
                assignment[i] = melody;
            } else {
                others.push_back(i);
            }
        }
        std::ranges::sort(others, std::greater(), [&](std::size_t i) { return ensemble[i].cues; });
        for (std::size_t rank = 0; rank < std::min(others.size(), most_roles - first_voice); ++rank)
            assignment[others[rank]] = first_voice + rank;
        if (!others.empty()) assignment[others.back()] = lowest;
    }
    fit(reference, assignments);
    if (plays_chords(roles_[lowest].mean)) roles_[lowest].name = "chords";
    std::erase_if(roles_, [](const Role& role) { return role.share < 0.05; });

    // The order of heights is only a start: a few rounds gather the tracks that play alike.
    constexpr int rounds = 3;
    for (int round = 0; round < rounds; ++round) {
        std::ranges::transform(reference, assignments.begin(),
                               [&](const Ensemble& ensemble) { return by_notes(ensemble); });
        fit(reference, assignments);
        std::erase_if(roles_, [](const Role& role) { return role.share == 0; });
    }
}

void Roles::fit(std::span<const Ensemble> reference, std::span<const RoleAssignment> assignments) {
    for (Role& role : roles_) role = {role.name, role.is_drums};
    std::vector<double> tracks(roles_.size());
    std::vector<std::size_t> last_piece(roles_.size(), SIZE_MAX);
    Cues scatter{};
    double pitched = 0;
    for (std::size_t piece = 0; piece < reference.size(); ++piece) {
        for (std::size_t track = 0; track < reference[piece].size(); ++track) {
            const auto assigned = assignments[piece][track];
            if (!assigned) continue;
            Role& role = roles_[*assigned];
            role.share += std::exchange(last_piece[*assigned], piece) == piece ? 0 : 1;
            pitched += role.is_drums ? 0 : 1;
            ++tracks[*assigned];
            for (std::size_t i = 0; i < cue::count; ++i) {
                const double value = reference[piece][track].cues[i];
                const double step = value - role.mean[i];
                role.mean[i] += step / tracks[*assigned];
                scatter[i] += step * (value - role.mean[i]);
            }
        }
    }
    for (Role& role : roles_)
        role.share /= static_cast<double>(std::max<std::size_t>(reference.size(), 1));
    for (std::size_t i = 0; i < cue::count; ++i)
        variance_[i] =
            std::max(scatter[i] / std::max(pitched, 1.0), std::pow(least_deviation[i], 2));
}

std::vector<std::string> Roles::names() const {
    std::vector<std::string> all(roles_.size());
    std::ranges::transform(roles_, all.begin(), &Role::name);
    return all;
}

std::optional<std::size_t> Roles::find(std::string_view name) const {
    const auto role = std::ranges::find_if(
        roles_, [&](const Role& each) { return boost::iequals(each.name, name); });
    return role == roles_.end() ? std::nullopt : std::optional<std::size_t>(role - roles_.begin());
}

RoleAssignment Roles::by_name(const Ensemble& ensemble) const {
    RoleAssignment assignment;
    for (const TrackProfile& track : ensemble) {
        auto role = find(track.name);
        if (role && roles_[*role].is_drums != track.is_drums) role.reset();
        const auto drums = std::ranges::find_if(roles_, &Role::is_drums);
        if (!role && track.is_drums && drums != roles_.end()) role = drums - roles_.begin();
        assignment.push_back(role);
    }
    return assignment;
}

RoleAssignment Roles::by_notes(const Ensemble& ensemble) const {
    return complete(ensemble, RoleAssignment(ensemble.size()));
}

double Roles::distance(const TrackProfile& track, const Role& role) const {
    double sum = 0;
    for (std::size_t i = 0; i < cue::count; ++i)
        sum += std::pow(track.cues[i] - role.mean[i], 2) / variance_[i];
    return sum;
}

RoleAssignment Roles::complete(const Ensemble& ensemble, RoleAssignment assignment) const {
    std::vector<std::size_t> free_roles;
    for (std::size_t role = 0; role < roles_.size(); ++role) {
        if (!roles_[role].is_drums && std::ranges::count(assignment, role) == 0)
            free_roles.push_back(role);
    }
    const auto cost = [&](std::size_t track, const Role& role) {
        return distance(ensemble[track], role) / 2 - std::log(role.share);
    };
    std::vector<std::size_t> free_tracks;
    const auto drums = std::ranges::find_if(roles_, &Role::is_drums);
    for (std::size_t track = 0; track < ensemble.size(); ++track) {
        if (assignment[track]) continue;
        if (!ensemble[track].is_drums) {
            free_tracks.push_back(track);
        } else if (drums != roles_.end()) {
            assignment[track] = drums - roles_.begin();
        }
    }
    // Equal costs must not be settled by the order of the file.
    std::ranges::sort(free_tracks, {}, [&](std::size_t track) { return ensemble[track].cues; });
    std::vector<std::vector<double>> costs;
    for (const std::size_t track : free_tracks) {
        costs.emplace_back();
        for (const std::size_t role : free_roles) costs.back().push_back(cost(track, roles_[role]));
    }
    const auto columns = assign(costs);
    for (std::size_t row = 0; row < free_tracks.size(); ++row) {
        const std::size_t track = free_tracks[row];
        if (const auto column = columns[row]) {
            assignment[track] = free_roles[*column];
            continue;
        }
        const auto nearest = std::ranges::min_element(roles_, {}, [&](const Role& role) {
            return std::pair(role.is_drums, cost(track, role));
        });
        if (nearest != roles_.end() && plays_chords(nearest->mean))
            assignment[track] = nearest - roles_.begin();
    }
    return assignment;
}

bool Roles::trusts_names(std::span<const Ensemble> set) const {
    if (!has_names_) return false;
    double tracks = 0;
    double contradicted = 0;
    for (const Ensemble& ensemble : set) {
        const RoleAssignment named = by_name(ensemble);
        const RoleAssignment heard = by_notes(ensemble);
        for (std::size_t i = 0; i < ensemble.size(); ++i) {
            const auto role = heard[i];
            if (ensemble[i].is_drums || !named[i]) continue;
            ++tracks;
            // The reference's own tracks lie at a mean distance of one for each cue.
            if (role && role != named[i] && distance(ensemble[i], roles_[*role]) < 2 * cue::count)
                ++contradicted;
        }
    }
    return contradicted <= tracks / 3;
}

} // namespace rostrum::evaluate
