#pragma once

#include <rostrum/metric.hpp>

#include <array>
#include <numeric>
#include <ranges>
#include <string>
#include <vector>

namespace rostrum::metrics {

/// The twelve lengths, in 96ths of a whole note. A tie goes to the one listed first.
inline constexpr std::array<int, 12> class_lengths{96, 48, 24, 12, 6, 72, 36, 18, 9, 32, 16, 8};

/// The classes from the shortest to the longest.
inline constexpr auto rising_classes = [] {
    std::array<std::uint8_t, class_lengths.size()> order{};
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [](std::uint8_t index) { return class_lengths[index]; });
    return order;
}();

/// Sorts the lengths of one piece into their nearest classes, in integers.
class LengthClassifier {
public:
    LengthClassifier(const Piece& piece, bool by_bar)
        : metres_(by_bar ? piece.metres() : whole_note), quarter_(piece.ticks_per_quarter()) {
        // A look-up is much quicker than a search, so the common lengths are sorted beforehand.
        if (metres_.size() > 1) return;
        for (std::size_t rank = 0; rank < rising_classes.size(); ++rank) {
            const Tick end = std::clamp<Tick>(end_of(rank, metres_[0]), known_, std::ssize(table_));
            std::fill(table_.begin() + known_, table_.begin() + end, rising_classes[rank]);
            known_ = end;
        }
    }

    std::size_t operator()(Tick start, Tick end) const {
        const auto ticks = static_cast<std::size_t>(end - start);
        return ticks < static_cast<std::size_t>(known_) ? table_[ticks]
                                                        : search(start, end - start);
    }
    std::size_t operator()(const Note& note) const { return (*this)(note.start, note.end); }

private:
    static constexpr std::array<Metre, 1> whole_note{{{0, 4, 4}}};

    /// The fewest ticks that are too long for the class of this rank.
    Tick end_of(std::size_t rank, const Metre& metre) const {
        if (rank + 1 == rising_classes.size()) return std::numeric_limits<Tick>::max();
        const std::size_t own = rising_classes[rank];
        const std::size_t next = rising_classes[rank + 1];
        const Tick midpoint =
            (class_lengths[own] + class_lengths[next]) * quarter_ * metre.numerator;
        return (midpoint - (next < own ? 1 : 0)) / (Tick{48} * metre.denominator) + 1;
    }

    /// Kept out of line, or the look-up would not be inlined.
    [[gnu::noinline]] std::size_t search(Tick start, Tick ticks) const {
        const Metre& metre = in_force(metres_, start);
        const auto ranks = std::views::iota(std::size_t{0}, rising_classes.size() - 1);
        const auto is_too_short = [&](std::size_t rank) { return end_of(rank, metre) <= ticks; };
        return rising_classes[std::ranges::partition_point(ranks, is_too_short) - ranks.begin()];
    }

    std::span<const Metre> metres_;
    Tick quarter_;
    Tick known_ = 0;
    std::array<std::uint8_t, 8192> table_; // NOLINT(*-member-init): filled as far as `known_`
};

/// Finds a track's rests, going forward in time.
class RestFinder {
public:
    RestFinder(const Piece& piece, const Track& track, const LengthClassifier& classify)
        : notes_(track.notes()), classify_(&classify), quarter_(piece.ticks_per_quarter()),
          silent_from_(notes_.front().end) {}

    /// Gives `visit` the class, from 12, of each rest not yet seen that comes before this note of
    /// the track.
    template <class Visit> void up_to(const Note& last, Visit visit) {
        for (; next_ < notes_.size() && &notes_[next_] <= &last; ++next_) {
            const Note& note = notes_[next_];
            // A gap of up to a thirty-second note is articulation.
            if (8 * (note.start - silent_from_) > quarter_)
                visit(class_lengths.size() + (*classify_)(silent_from_, note.start));
            silent_from_ = std::max(silent_from_, note.end);
        }
    }

private:
    std::span<const Note> notes_;
    const LengthClassifier* classify_;
    Tick quarter_;
    Tick silent_from_;
    std::size_t next_ = 0;
};

/// The parameters of the two note-length features.
struct LengthClasses {
    std::string fractions_of = "whole_note";
    bool rests = false;
    static constexpr auto fractions_of_param = param(&LengthClasses::fractions_of, "fractions_of",
                                                     "What the length classes are fractions of")
                                                   .choices("whole_note,bar")
                                                   .preset("mgeval", "bar");
    static constexpr auto rests_param =
        param(&LengthClasses::rests, "rests", "Add twelve classes for rests");

    std::size_t class_count() const { return class_lengths.size() * (rests ? 2 : 1); }
    LengthClassifier classifier(const Piece& piece) const { return {piece, fractions_of == "bar"}; }

    std::vector<std::string> labels() const {
        std::vector<std::string> all{"1",   "1/2",  "1/4",  "1/8", "1/16", "3/4",
                                     "3/8", "3/16", "3/32", "1/3", "1/6",  "1/12"};
        for (std::size_t i = 0; all.size() < class_count(); ++i) all.push_back("rest " + all[i]);
        return all;
    }
};

} // namespace rostrum::metrics
