#pragma once

#include <rostrum/piece.hpp>

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace rostrum::evaluate {

/// What tells one role from another. None of it depends on key, tempo, resolution or length.
namespace cue {
enum Index : std::uint8_t { height, is_tune, overlap, interval, presence, pace, thickness, count };
}
using Cues = std::array<double, cue::count>;

struct TrackProfile {
    std::string name;
    std::uint32_t position = 0;
    bool is_drums = false;
    bool is_given = false;
    Cues cues{};
};

/// A profile for each of a piece's `all_tracks()`.
using Ensemble = std::vector<TrackProfile>;

Ensemble ensemble_of(const Piece& piece);

/// The role of each track of a piece, if it has one.
using RoleAssignment = std::vector<std::optional<std::size_t>>;

/// The parts that the pieces of a reference are made of, and how each is played.
class Roles {
public:
    /// Roles are the names that most pieces share. Without such names they are the melody, the
    /// further voices from the top down, the lowest part and the drums.
    explicit Roles(std::span<const Ensemble> reference);

    std::size_t size() const { return roles_.size(); }
    /// The commonest role comes first.
    const std::string& name(std::size_t role) const { return roles_[role].name; }
    std::vector<std::string> names() const;
    /// Letter case does not matter.
    std::optional<std::size_t> find(std::string_view name) const;

    /// Assigns the tracks that are named after a role.
    RoleAssignment by_name(const Ensemble& ensemble) const;
    /// Assigns the remaining tracks to the remaining roles, so that all fit best together. A track
    /// that is left over joins the role most like it if that plays chords, as a piano's staves do.
    RoleAssignment complete(const Ensemble& ensemble, RoleAssignment assignment) const;

    /// False if a set's tracks play the reference's roles, but often under another role's name.
    bool trusts_names(std::span<const Ensemble> set) const;

private:
    struct Role {
        std::string name;
        bool is_drums = false;
        /// The share of the reference's pieces that have it.
        double share = 0;
        Cues mean{};
    };

    bool learn_from_names(std::span<const Ensemble> reference);
    void learn_from_notes(std::span<const Ensemble> reference);
    /// Sets the roles' shares and means, and the variances.
    void fit(std::span<const Ensemble> reference, std::span<const RoleAssignment> assignments);
    RoleAssignment by_notes(const Ensemble& ensemble) const;
    /// The squared distance in standard deviations.
    double distance(const TrackProfile& track, const Role& role) const;

    std::vector<Role> roles_;
    /// Each cue's variance within a role is pooled over the roles.
    Cues variance_{};
    bool has_names_ = false;
};

} // namespace rostrum::evaluate
