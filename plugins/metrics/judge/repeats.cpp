#include "../common/complaints.hpp"
#include "finders.hpp"
#include "reduction/reduction.hpp"

#include <bit>

namespace rostrum::judge {
namespace {

/// So many onsets make a run, by which a passage is known again.
constexpr std::size_t run_length = 4;
/// A longer stretch between two runs is a passage of its own.
constexpr std::int64_t longest_break = 16 * quarter;

/// The runs of a track, each numbered as its first onset is, and which of them are the same.
class Runs {
public:
    Runs(const Track& track, const Clock& clock) {
        chords_.reserve(track.onsets().size());
        for (const Onset& onset : track.onsets()) {
            const Note& top = track.top(onset);
            chords_.push_back({clock.snap(clock.steps(top.start)), top.pitch + 128 * onset.count});
        }
        runs_.resize(std::max(chords_.size() + 1, run_length) - run_length);
        // An open hash table of the last run of each kind so far.
        std::vector<std::uint32_t> lasts(std::bit_ceil(2 * runs_.size()), none);
        for (std::uint32_t run = 0; run < runs_.size(); ++run) {
            const std::uint64_t hash = hash_of(run);
            std::size_t slot = hash >> 32U & (lasts.size() - 1);
            while (lasts[slot] != none && runs_[lasts[slot]].hash != hash)
                slot = (slot + 1) & (lasts.size() - 1);
            const std::uint32_t last = std::exchange(lasts[slot], run);
            runs_[run] = {hash, last == none ? run : runs_[last].first};
            if (last != none) runs_[last].next = run;
        }
    }

    std::size_t size() const { return runs_.size(); }
    bool returns(std::size_t run) const { return runs_[runs_[run].first].next != none; }

    /// How many onsets between two runs differ from those between a return of both. They count
    /// half if there is only one such return, which may itself be the odd one.
    double change_between(std::size_t before, std::size_t after) const {
        constexpr int most_tried = 16;
        constexpr std::size_t whole_change = 6;
        if (after < before + run_length ||
            chords_[after].step - chords_[before + run_length - 1].step > longest_break)
            return 0;
        std::size_t least = whole_change;
        int witnesses = 0;
        int tried = 0;
        for (auto other = runs_[before].first; other != none && tried++ < most_tried;
             other = runs_[other].next) {
            const std::int64_t lag = chords_[other].step - chords_[before].step;
            const auto end = static_cast<std::size_t>(
                std::ranges::lower_bound(chords_, chords_[after].step + lag, {}, &Chord::step) -
                chords_.begin());
            if (lag == 0 || end < other + run_length || end >= size() ||
                runs_[end].hash != runs_[after].hash ||
                chords_[end].step != chords_[after].step + lag)
                continue;
            const auto own = between(before, after);
            const auto theirs = between(other, end);
            least = std::min(least, std::max(own.size(), theirs.size()) - shared(own, theirs, lag));
            ++witnesses;
        }
        return static_cast<double>(least) * std::min(witnesses, 2) / 2;
    }

private:
    static constexpr std::uint32_t none = UINT32_MAX;
    struct Chord {
        std::int64_t step;
        /// Its top pitch and its number of notes.
        std::uint32_t sound;
    };
    struct Run {
        std::uint64_t hash = 0;
        /// Among those that are the same.
        std::uint32_t first = none;
        std::uint32_t next = none;
    };

    std::uint64_t hash_of(std::size_t run) const {
        std::uint64_t hash = 0;
        for (const auto& [step, sound] : std::span(chords_).subspan(run, run_length)) {
            const auto delay = static_cast<std::uint64_t>(step - chords_[run].step);
            hash = (hash + sound + (delay << 20U)) * 0x9e3779b97f4a7c15U;
        }
        return hash;
    }
    std::span<const Chord> between(std::size_t before, std::size_t after) const {
        return std::span(chords_).first(after).subspan(before + run_length);
    }
    static std::size_t shared(std::span<const Chord> own, std::span<const Chord> theirs,
                              std::int64_t lag) {
        std::size_t count = 0;
        for (std::size_t i = 0, j = 0; i < own.size() && j < theirs.size();) {
            const std::int64_t ahead = own[i].step + lag - theirs[j].step;
            count += ahead == 0 && own[i].sound == theirs[j].sound ? 1 : 0;
            i += ahead <= 0 ? 1 : 0;
            j += ahead >= 0 ? 1 : 0;
        }
        return count;
    }

    std::vector<Chord> chords_;
    std::vector<Run> runs_;
};

/// The onsets from `first` to just before `end`, or the rest before `end` if there are none.
Place place_of(const Track& track, std::size_t first, std::size_t end) {
    const auto note = [&](std::size_t onset) { return track.top(track.onsets()[onset]); };
    if (first < end) return Place(note(first).start, note(end - 1).start + 1).in(track);
    return Place(std::min(note(end - 1).end, note(end).start), note(end).start).in(track);
}

} // namespace

void find_broken_repeats(const Piece& piece, Findings& findings) {
    struct Break {
        Place place;
        double change;
    };
    for (const Track& track : piece.all_tracks()) {
        // Drummers fill in as they like.
        if (track.is_drums) continue;
        const Runs runs(track, *piece.shared<Reduction>().clock);
        std::vector<Break> breaks;
        std::optional<std::size_t> before;
        for (std::size_t run = 0; run < runs.size(); ++run) {
            if (!runs.returns(run)) continue;
            if (const double change = before ? runs.change_between(*before, run) : 0; change > 0)
                breaks.push_back({place_of(track, *before + run_length, run), change});
            before = run;
        }
        // A track that often varies its repeats means to.
        std::ranges::stable_sort(breaks, {}, &Break::change);
        for (const auto& [place, change] : breaks) {
            const auto as_large =
                breaks.end() - std::ranges::lower_bound(breaks, 0.6 * change, {}, &Break::change);
            findings.add(place, complaints::broken_repeat, change / static_cast<double>(as_large));
        }
    }
}

} // namespace rostrum::judge
