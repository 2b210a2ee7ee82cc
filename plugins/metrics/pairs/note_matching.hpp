#pragma once

#include <rostrum/piece.hpp>

#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <vector>

/// The most notes of an output that can be paired one to one with notes of its target.
namespace rostrum::metrics {

struct TimedNote {
    double onset;
    double offset;
};

/// A piece's notes in seconds, by pitch and then by onset.
class NotesByPitch {
public:
    static constexpr std::size_t pitches = 128;

    explicit NotesByPitch(const Piece& piece) : notes_(piece.notes().size()) {
        for (const Note& note : piece.notes()) ++starts_[note.pitch + 1];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        auto next = starts_;
        for (const Note& note : piece.pooled().notes())
            notes_[next[note.pitch]++] = {piece.seconds(note.start), piece.seconds(note.end)};
    }

    std::span<const TimedNote> of(std::size_t pitch) const {
        return std::span(notes_).subspan(starts_[pitch], starts_[pitch + 1] - starts_[pitch]);
    }

private:
    std::vector<TimedNote> notes_;
    std::array<std::size_t, pitches + 1> starts_{};
};

/// Distances count in whole tenths of a millisecond, so that one of exactly `tolerance` passes.
inline bool is_within(double a, double b, double tolerance) {
    const double distance = std::abs(a - b);
    if (std::abs(distance - tolerance) > 1e-4) return distance < tolerance;
    return std::rint(distance * 1e4) / 1e4 <= tolerance;
}

/// With one tolerance for all notes, taking the earliest partner is best.
inline std::size_t match_onsets(const NotesByPitch& output, const NotesByPitch& target,
                                double tolerance) {
    std::size_t matched = 0;
    for (std::size_t pitch = 0; pitch < NotesByPitch::pitches; ++pitch) {
        const auto played = output.of(pitch);
        const auto wanted = target.of(pitch);
        for (std::size_t i = 0, j = 0; i < played.size() && j < wanted.size();) {
            if (is_within(played[i].onset, wanted[j].onset, tolerance)) {
                ++matched;
                ++i;
                ++j;
            } else {
                ++(played[i].onset < wanted[j].onset ? i : j);
            }
        }
    }
    return matched;
}

/// Matches onsets and offsets. A note may then have to give up its partner for another, so this
/// searches for augmenting paths.
class OffsetMatcher {
public:
    /// More notes of one pitch at one time would make the search slow, and are no music.
    static constexpr std::size_t most_rivals = 256;

    OffsetMatcher(double tolerance, double offset_ratio)
        : tolerance_(tolerance), offset_ratio_(offset_ratio) {}

    std::optional<std::size_t> match(const NotesByPitch& output, const NotesByPitch& target) {
        std::size_t matched = 0;
        for (std::size_t pitch = 0; pitch < NotesByPitch::pitches; ++pitch) {
            played_ = output.of(pitch);
            wanted_ = target.of(pitch);
            if (!find_rivals()) return std::nullopt;
            holder_.assign(played_.size(), nobody);
            is_tried_.assign(played_.size(), false);
            for (std::size_t note = 0; note < wanted_.size(); ++note)
                matched += augment(note) ? 1 : 0;
        }
        return matched;
    }

private:
    static constexpr std::size_t nobody = SIZE_MAX;
    static constexpr double least_offset_tolerance = 0.05;

    /// A note of the target that looks for a partner, since the `parent` step wants the one it has.
    struct Step {
        std::size_t note;
        std::size_t partner;
        std::size_t parent;
    };

    bool find_rivals() {
        rivals_.clear();
        std::size_t first = 0;
        std::size_t end = 0;
        for (const TimedNote& note : wanted_) {
            const auto is_near = [&](std::size_t i) {
                return is_within(played_[i].onset, note.onset, tolerance_);
            };
            while (first < played_.size() && played_[first].onset < note.onset && !is_near(first))
                ++first;
            end = std::max(end, first);
            while (end < played_.size() && is_near(end)) ++end;
            if (end - first > most_rivals) return false;
            rivals_.emplace_back(first, end);
        }
        return true;
    }

    bool ends_alike(const TimedNote& played, const TimedNote& wanted) const {
        return is_within(
            played.offset, wanted.offset,
            std::max(offset_ratio_ * (wanted.offset - wanted.onset), least_offset_tolerance));
    }

    /// The partners that a failed search has tried stay marked, since they lead nowhere.
    bool augment(std::size_t note) {
        steps_.assign(1, {note, nobody, nobody});
        for (std::size_t at = 0; at < steps_.size(); ++at) {
            const std::size_t seeker = steps_[at].note;
            for (std::size_t i = rivals_[seeker].first; i < rivals_[seeker].second; ++i) {
                if (is_tried_[i] || !ends_alike(played_[i], wanted_[seeker])) continue;
                if (holder_[i] == nobody) {
                    hand_over(at, i);
                    return true;
                }
                is_tried_[i] = true;
                steps_.push_back({holder_[i], i, at});
            }
        }
        return false;
    }

    void hand_over(std::size_t step, std::size_t partner) {
        for (; step != nobody; step = steps_[step].parent) {
            holder_[partner] = steps_[step].note;
            partner = steps_[step].partner;
        }
        for (const Step& each : std::span(steps_).subspan(1)) is_tried_[each.partner] = false;
    }

    double tolerance_;
    double offset_ratio_;
    std::span<const TimedNote> played_;
    std::span<const TimedNote> wanted_;
    /// For each note of the target, the range of the output's notes that start near it.
    std::vector<std::pair<std::size_t, std::size_t>> rivals_;
    std::vector<std::size_t> holder_;
    std::vector<bool> is_tried_;
    std::vector<Step> steps_;
};

} // namespace rostrum::metrics
