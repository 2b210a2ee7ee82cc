#include "formats/notation/repeats.hpp"

#include "formats/limits.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace rostrum::formats::notation {
namespace {

int last_of(Passes passes) {
    return static_cast<int>(std::bit_width(passes));
}

/// Bars that are played through a number of times, with all their endings.
struct Strain {
    std::size_t begin = 0;
    std::size_t end = 0;
    int passes = 1;
    int passes_begun = 0;
    int exit_pass = 0; ///< The pass whose ending has a Fine or a "to coda", if one has.
    bool repeats_after_jump = false;
};

/// Follows repeats and jumps from the first bar to the last.
class RepeatFollower {
public:
    RepeatFollower(std::span<const WrittenBar* const> bars, std::size_t& visited)
        : bars_(bars), states_(bars.size()), visited_(visited) {
        for (std::size_t begin = 0; begin < bars.size(); begin = strains_.back().end) {
            strains_.push_back(strain_from(begin));
        }
    }

    void play(std::vector<PlayedBar>& played) {
        for (std::size_t next = 0; next < bars_.size();) next = play_strain(next, played);
    }

private:
    struct BarState {
        Passes endings = every_pass;
        std::uint32_t strain = 0;
        int visits = 0;
        bool has_jumped = false;
        bool has_gone_to_coda = false;
    };

    /// Every look at a bar counts against the limit, which keeps the searches for signs short.
    const Navigation& look_at(std::size_t bar) {
        limits::bars.check(++visited_);
        return bars_[bar]->marks;
    }

    Strain strain_from(std::size_t begin) {
        Strain strain{.begin = begin, .end = begin};
        // A repeat may start on the last ending of the strain before, and then includes it.
        const Passes first = bars_[begin]->marks.endings;
        Passes inherited = bars_[begin]->marks.starts_repeat && !includes(first, 1) ? first : 0;
        Passes endings = 0;
        while (true) {
            const Navigation& here = bars_[strain.end]->marks;
            if (here.endings != inherited) inherited = 0;
            const Passes own = here.endings & ~inherited;
            states_[strain.end++] = {.endings = own,
                                     .strain = static_cast<std::uint32_t>(strains_.size())};
            endings |= own;
            strain.passes = std::max({strain.passes, here.times, last_of(endings)});
            strain.repeats_after_jump = strain.repeats_after_jump || here.repeats_after_jump;
            if (here.is_exit() && own != 0) strain.exit_pass = last_of(own);
            if (strain.end == bars_.size()) return strain;
            const Navigation& next = bars_[strain.end]->marks;
            const bool same_ending = own != 0 && next.endings == own && here.times == 0;
            const bool later_ending = next.endings != 0 && (next.endings & endings) == 0;
            if (next.starts_repeat || next.starts_movement ||
                (strain.passes > 1 && !same_ending && !later_ending)) {
                return strain;
            }
        }
    }

    /// Plays from `from` to the end of its strain or to a jump, and gives the bar that comes next.
    std::size_t play_strain(std::size_t from, std::vector<PlayedBar>& played) {
        Strain& strain = strains_[states_[from].strain];
        int pass = strain.passes_begun + 1;
        int last_pass = strain.passes;
        if (pass > last_pass && strain.repeats_after_jump) {
            pass = 1;
        } else if (pass > last_pass) {
            pass = last_pass = strain.exit_pass > 0 ? strain.exit_pass : last_pass;
        }
        for (; pass <= last_pass; ++pass, from = strain.begin) {
            strain.passes_begun = std::max(strain.passes_begun, pass);
            for (std::size_t bar = from; bar < strain.end; ++bar) {
                const Navigation& marks = look_at(bar);
                BarState& state = states_[bar];
                if (!includes(state.endings, pass)) continue;
                played.push_back({.written = bars_[bar], .pass = ++state.visits});
                if (!marks.jumps() && !marks.is_exit()) continue;
                const bool is_last = pass == last_pass || pass == last_of(state.endings);
                if (const auto target = leave(bar, is_last)) return *target;
            }
        }
        return strain.end;
    }

    /// Where the music goes from the end of `bar`, if not straight on.
    std::optional<std::size_t> leave(std::size_t bar, bool is_last_pass) {
        const Navigation& marks = bars_[bar]->marks;
        BarState& state = states_[bar];
        const auto is_due = [&](Passes passes, bool by_default) {
            return passes == every_pass ? by_default : includes(passes, state.visits);
        };
        const bool may_exit = is_last_pass && bar < after_jump_;
        if (marks.to_coda != 0 &&
            is_due(marks.to_coda_passes, may_exit && !state.has_gone_to_coda)) {
            state.has_gone_to_coda = true;
            return find_coda(std::max(bar + 1, std::exchange(after_jump_, 0)), marks.to_coda);
        }
        if (marks.fine && may_exit) return std::exchange(after_jump_, 0);
        if (!marks.jumps() || !is_due(marks.jump_passes, is_last_pass && !state.has_jumped)) {
            return std::nullopt;
        }
        state.has_jumped = true;
        std::optional<std::size_t> target;
        if (marks.dal_segno != 0) target = find_segno(bar, marks.dal_segno);
        if (!target && marks.da_capo) target = find_capo(bar);
        if (target) after_jump_ = bar + 1;
        return target;
    }

    /// A coda with no sign is written straight after the jump.
    std::size_t find_coda(std::size_t from, Label label) {
        std::optional<std::size_t> nearest;
        for (std::size_t bar = from; bar < bars_.size(); ++bar) {
            const Navigation& marks = look_at(bar);
            if (marks.coda == label) return bar;
            if (marks.starts_movement) break;
            if (marks.coda != 0 && !nearest) nearest = bar;
        }
        return nearest.value_or(from);
    }

    /// A segno in the jump's own bar most often belongs to the words "D.S.", so it comes last.
    std::optional<std::size_t> find_segno(std::size_t jump, Label label) {
        std::optional<std::size_t> nearest;
        if (label != unnamed && bars_[jump]->marks.segno == label) return jump;
        for (std::size_t bar = jump; bar-- > 0;) {
            const Label segno = look_at(bar).segno;
            if (segno == label) return bar;
            if (segno != 0 && !nearest) nearest = bar;
        }
        return nearest || bars_[jump]->marks.segno == 0 ? nearest : jump;
    }

    struct Movement {
        std::size_t begin = 0;
        bool has_exit = false;
        bool has_jump = false;
    };

    Movement movement_up_to(std::size_t last) {
        for (Movement movement{.begin = last};; --movement.begin) {
            const Navigation& marks = look_at(movement.begin);
            movement.has_exit = movement.has_exit || marks.is_exit();
            movement.has_jump = movement.has_jump || marks.jumps();
            if (marks.starts_movement || movement.begin == 0) return movement;
        }
    }

    /// A trio may be set out as a movement of its own. Its da capo then goes to the minuet, which
    /// has the Fine.
    std::size_t find_capo(std::size_t jump) {
        const Movement own = movement_up_to(jump);
        if (own.has_exit || own.begin == 0) return own.begin;
        const Movement before = movement_up_to(own.begin - 1);
        return before.has_exit && !before.has_jump ? before.begin : own.begin;
    }

    std::span<const WrittenBar* const> bars_;
    std::vector<BarState> states_;
    std::vector<Strain> strains_;
    std::size_t& visited_;
    std::size_t after_jump_ = 0; ///< The bar after the jump that is being followed, or zero.
};

} // namespace

void play_in_order(std::span<const WrittenBar* const> bars, std::size_t& visited,
                   std::vector<PlayedBar>& played) {
    RepeatFollower(bars, visited).play(played);
}

} // namespace rostrum::formats::notation
