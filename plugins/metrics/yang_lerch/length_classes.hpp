#pragma once

#include <rostrum/metric.hpp>

#include <array>
#include <string>
#include <vector>

namespace rostrum::metrics {

/// The twelve lengths, in 96ths of a whole note. A tie goes to the one listed first.
inline constexpr std::array<int, 12> class_lengths{96, 48, 24, 12, 6, 72, 36, 18, 9, 32, 16, 8};

/// The nearest class for each length in 384ths. Classes meet at even entries only, so an odd entry
/// serves every length between its neighbours.
inline constexpr auto nearest_class = [] {
    std::array<std::uint8_t, 385> table{};
    for (int length = 0; length <= 384; ++length) {
        const auto squared_gap = [&](int other) {
            return (4 * other - length) * (4 * other - length);
        };
        table[length] = static_cast<std::uint8_t>(
            std::ranges::min_element(class_lengths, {}, squared_gap) - class_lengths.begin());
    }
    return table;
}();

/// Sorts the lengths of one piece into classes, in integers.
class LengthClassifier {
public:
    LengthClassifier(const Piece& piece, bool by_bar)
        : metres_(by_bar ? piece.metres() : std::span<const Metre>()),
          quarter_(piece.ticks_per_quarter()) {}

    std::size_t operator()(Tick start, Tick end) const {
        constexpr Tick safely_long = Tick{1} << 40;
        auto ticks = static_cast<std::uint64_t>(48 * std::min(end - start, safely_long));
        auto unit = static_cast<std::uint64_t>(quarter_);
        if (!metres_.empty()) {
            const Metre& metre = in_force(metres_, start);
            ticks *= static_cast<std::uint64_t>(metre.denominator);
            unit *= static_cast<std::uint64_t>(metre.numerator);
        }
        return nearest_class[std::min<std::uint64_t>(
            2 * (ticks / unit) + (ticks % unit != 0 ? 1 : 0), 384)];
    }
    std::size_t operator()(const Note& note) const { return (*this)(note.start, note.end); }

private:
    std::span<const Metre> metres_;
    Tick quarter_;
};

/// Finds a track's rests, going forward in time.
class RestFinder {
public:
    RestFinder(const Piece& piece, const Track& track, LengthClassifier classify)
        : notes_(track.notes()), classify_(classify), quarter_(piece.ticks_per_quarter()),
          silent_from_(notes_.front().end) {}

    /// Gives `visit` the class, from 12, of each rest not yet seen that comes before this note of
    /// the track.
    template <class Visit> void up_to(const Note& last, Visit visit) {
        for (; next_ < notes_.size() && &notes_[next_] <= &last; ++next_) {
            const Note& note = notes_[next_];
            // A gap of up to a thirty-second note is articulation.
            if (8 * (note.start - silent_from_) > quarter_)
                visit(class_lengths.size() + classify_(silent_from_, note.start));
            silent_from_ = std::max(silent_from_, note.end);
        }
    }

private:
    std::span<const Note> notes_;
    LengthClassifier classify_;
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
