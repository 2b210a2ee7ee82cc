#pragma once

#include "vocabulary.hpp"

#include <rostrum/music/excerpt.hpp>

namespace rostrum::judge {

/// How like each bar is to those shortly before it.
struct BarLikeness {
    static constexpr std::uint32_t reach = 16;
    struct Bar {
        /// From 0 to 1, for the bar so many before, less one. Negative where there is none.
        std::array<float, reach> to_earlier;
        /// The same for their rhythms, at the best of one, two, four and eight bars.
        float groove = -1;
        /// Of its first and last attacks.
        Tick first = 0;
        Tick last = 0;
    };

    explicit BarLikeness(const Piece& piece) {
        std::vector<Content> contents;
        for (const Attack& attack : piece.shared<Reduction>().attacks) {
            if (contents.empty() || contents.back().number != attack.bar)
                contents.push_back({attack.bar, attack.tick});
            contents.back().last = attack.tick;
            const unsigned sixteenth = std::min((attack.place + 1U) / 3, 19U);
            contents.back().notes[sixteenth / 5] |= std::uint64_t{attack.struck}
                                                    << (sixteenth % 5 * 12);
            contents.back().rhythm |= std::uint64_t{1} << sixteenth;
        }
        // An upbeat is not a bar, and an excerpt may lack it.
        if (contents.size() > 1 && (contents.front().rhythm & 0xfU) == 0)
            contents.erase(contents.begin());
        bars.resize(contents.size());
        for (std::size_t i = 0; i < contents.size(); ++i) {
            Content& own = contents[i];
            own.size = own.shared_with(own);
            bars[i].first = own.first;
            bars[i].last = own.last;
            bars[i].to_earlier.fill(-1);
            for (std::size_t other = i; other-- > 0;) {
                const Content& earlier = contents[other];
                const std::uint32_t lag = own.number - earlier.number;
                if (lag > reach) break;
                bars[i].to_earlier[lag - 1] =
                    2 * own.shared_with(earlier) / (own.size + earlier.size);
                if (lag > 8 || !std::has_single_bit(lag)) continue;
                bars[i].groove = std::max(
                    bars[i].groove, static_cast<float>(count_of(own.rhythm & earlier.rhythm)) /
                                        static_cast<float>(count_of(own.rhythm | earlier.rhythm)));
            }
        }
    }

    std::vector<Bar> bars;

private:
    struct Content {
        std::uint32_t number;
        Tick first;
        Tick last = 0;
        /// A bit for each pitch class on each sixteenth.
        std::array<std::uint64_t, 4> notes{};
        std::uint64_t rhythm = 0;
        float size = 0;

        float shared_with(const Content& other) const {
            int count = 0;
            for (std::size_t i = 0; i < notes.size(); ++i)
                count += count_of(notes[i] & other.notes[i]);
            return static_cast<float>(count);
        }
    };
};

struct BarRepetition {
    static constexpr About about =
        metrical(measure("judge_bar_repetition", "form",
                         "Likeness of each bar to the most like of the 16 before it.", "", 0.02,
                         lower, {complaints::repetitive, complaints::no_repeats}));

    std::optional<double> operator()(const Piece& piece) const {
        Mean likeness;
        for (const auto& bar : piece.shared<BarLikeness>().bars) {
            if (const float best = std::ranges::max(bar.to_earlier); best >= 0) likeness.add(best);
        }
        return likeness.value(2);
    }
    static void find(const Piece& piece, Findings& findings) {
        find_broken_repeats(piece, findings);
    }
};

struct PhraseRepetition {
    static constexpr About about =
        metrical(measure("judge_phrase_repetition", "form",
                         "Likeness of each four bars to the most like four within the 16 before.",
                         "", 0.02, lower, {complaints::repetitive, complaints::no_repeats}));

    std::optional<double> operator()(const Piece& piece) const {
        const auto& bars = piece.shared<BarLikeness>().bars;
        Mean likeness;
        for (std::size_t i = 5; i < bars.size(); ++i) {
            std::array<float, BarLikeness::reach> sums{};
            for (std::size_t bar = i - 3; bar <= i; ++bar) {
                for (std::size_t lag = 0; lag < sums.size(); ++lag)
                    sums[lag] += std::max(bars[bar].to_earlier[lag], 0.0F);
            }
            likeness.add(std::ranges::max(sums) / 4);
        }
        return likeness.value();
    }

    /// A bar that is like no other, between bars that repeat. A first or second ending has such
    /// bars only before it.
    static void find(const Piece& piece, Findings& findings) {
        const auto& bars = piece.shared<BarLikeness>().bars;
        const auto likeness = [&](std::size_t bar, std::size_t lag) {
            return bar < bars.size() ? bars[bar].to_earlier[lag - 1] : -1;
        };
        for (std::size_t i = 0; i < bars.size(); ++i) {
            float own = 0;
            float around = 0;
            for (std::size_t lag = 2; lag <= BarLikeness::reach; ++lag) {
                for (const std::size_t later : {i, i + lag}) {
                    if (likeness(later, lag) < 0) continue;
                    own = std::max(own, likeness(later, lag));
                    const auto side = [&](std::size_t next, std::size_t beyond) {
                        return std::max(likeness(next, lag), likeness(beyond, lag) - 0.1F);
                    };
                    around = std::max(
                        around, std::min(side(later - 1, later - 2), side(later + 1, later + 2)));
                }
            }
            findings.add({bars[i].first, bars[i].last + 1}, complaints::broken_repeat,
                         around > 0.75F ? 3 * (around - own) : 0);
        }
    }
};

struct PhraseRegularity {
    static constexpr About about = metrical(measure(
        "judge_phrase_regularity", "form",
        "How much more like bars are at 2, 4, 8 or 16 bars' distance than at odd distances.", "",
        0.02, lower, {complaints::repetitive, complaints::no_repeats}));

    std::optional<double> operator()(const Piece& piece) const {
        std::array<Mean, BarLikeness::reach> by_lag;
        for (const auto& bar : piece.shared<BarLikeness>().bars) {
            for (std::size_t lag = 0; lag < by_lag.size(); ++lag)
                by_lag[lag].add(bar.to_earlier[lag], bar.to_earlier[lag] < 0 ? 0 : 1);
        }
        Mean contrast;
        for (const std::size_t lag : {2, 4, 8, 16}) {
            const auto regular = by_lag[lag - 1].value(2);
            const auto odd = by_lag[lag - 2].value(2);
            if (regular && odd) contrast.add(*regular - *odd);
        }
        return contrast.value();
    }
};

struct GrooveRepetition {
    static constexpr About about = metrical(
        measure("judge_groove_repetition", "rhythm",
                "Likeness of each bar's rhythm to that of one, two, four or eight bars before.", "",
                0.02, lower, {complaints::plain_rhythm, complaints::odd_rhythm}));

    std::optional<double> operator()(const Piece& piece) const {
        Mean likeness;
        for (const auto& bar : piece.shared<BarLikeness>().bars)
            likeness.add(bar.groove, bar.groove < 0 ? 0 : 1);
        return likeness.value(2);
    }
};

/// The share of the runs of `length` symbols that came before, at most `reach` symbols earlier. It
/// needs no barlines.
template <class Symbol>
std::optional<double> recurring_share(std::size_t count, unsigned length, std::size_t reach,
                                      Symbol symbol) {
    if (count < 2 * std::size_t{length}) return std::nullopt;
    struct Seen {
        std::uint32_t check;
        std::uint32_t at;
    };
    std::vector<Seen> table(std::bit_ceil(2 * std::min(count, std::max<std::size_t>(reach, 512))));
    const unsigned shift = (63 + length) / length;
    std::uint64_t run = 0;
    std::size_t recurring = 0;
    for (std::size_t i = 0; i < count; ++i) {
        // Older symbols are shifted out at the top.
        run = (run << shift) + (symbol(i) + 1) * 0x9e3779b97f4a7c15U;
        const std::uint64_t hash = (run ^ run >> 29U) * 0xbf58476d1ce4e5b9U;
        Seen& seen = table[hash >> 40U & (table.size() - 1)];
        const auto check = static_cast<std::uint32_t>(hash >> 8U);
        recurring += seen.check == check && i - seen.at <= reach ? 1 : 0;
        seen = {check, static_cast<std::uint32_t>(i)};
    }
    return static_cast<double>(recurring) / static_cast<double>(count - length + 1);
}

struct MotifRecurrence {
    static constexpr About about = measure(
        "judge_motif_recurrence", "form",
        "Share of the top voice's runs of four intervals that came shortly before, at any pitch.",
        "", 0.02, lower, {complaints::repetitive, complaints::no_repeats});

    std::optional<double> operator()(const Piece& piece) const {
        const auto& line = piece.shared<Reduction>().skyline;
        if (line.empty()) return std::nullopt;
        return recurring_share(line.size() - 1, 4, 128, [&](std::size_t i) {
            return std::uint64_t{interval_class(line[i + 1].pitch - line[i].pitch)};
        });
    }
};

struct ThemeReturn {
    static constexpr About about =
        measure("judge_theme_return", "form",
                "Share of the top voice's runs of eight pitches that came before.", "", 0.02, lower,
                {complaints::repetitive, complaints::no_repeats});

    std::optional<double> operator()(const Piece& piece) const {
        const auto& line = piece.shared<Reduction>().skyline;
        return recurring_share(line.size(), 8, 4096,
                               [&](std::size_t i) { return std::uint64_t{line[i].pitch}; });
    }
};

struct Novelty {
    static constexpr About about =
        measure("judge_novelty", "form",
                "The logarithm of the share of runs of eight attacks that did not come shortly "
                "before. A loop has almost none.",
                "doublings", 0.3, lower, {complaints::no_repeats, complaints::repetitive});

    std::optional<double> operator()(const Piece& piece) const {
        const auto& attacks = piece.shared<Reduction>().attacks;
        const auto share = recurring_share(
            attacks.size(), 8, 96, [&](std::size_t i) { return std::uint64_t{attacks[i].struck}; });
        return share ? std::optional(std::log2(1.02 - *share)) : std::nullopt;
    }
};

struct Looping {
    static constexpr About about = measure(
        "judge_looping", "form",
        "Share of the runs of 32 attacks that repeat one which began at most 32 attacks before.",
        "", 0.03, higher, {complaints::repetitive, complaints::no_repeats});

    std::optional<double> operator()(const Piece& piece) const {
        const auto& attacks = piece.shared<Reduction>().attacks;
        return recurring_share(attacks.size(), 32, 32,
                               [&](std::size_t i) { return std::uint64_t{attacks[i].struck}; });
    }
};

struct Stutter {
    static constexpr About about =
        measure("judge_stutter", "form",
                "The logarithm of the share of attacks that complete an exact repeat, timing "
                "included, of the two to eight just before.",
                "doublings", 0.3, higher, {complaints::repetitive, complaints::no_repeats});

    std::optional<double> operator()(const Piece& piece) const {
        const auto& attacks = piece.shared<Reduction>().attacks;
        if (attacks.size() < 16) return std::nullopt;
        std::array<std::uint32_t, 8> earlier{};
        std::array<std::uint32_t, 8> runs{};
        constexpr std::array<std::uint32_t, 8> needed{3, 2, 3, 4, 5, 6, 7, 8};
        std::size_t count = 0;
        for (const Attack& attack : attacks) {
            const std::uint32_t own =
                attack.struck + (attack.top << 12U) +
                (static_cast<std::uint32_t>(std::min(8 * attack.gap + 0.5F, 4000.0F)) << 19U);
            std::uint32_t repeats = 0;
            for (std::size_t lag = 0; lag < runs.size(); ++lag) {
                runs[lag] = earlier[lag] == own ? runs[lag] + 1 : 0;
                repeats |= runs[lag] >= needed[lag] ? 1 : 0;
            }
            count += repeats;
            std::shift_right(earlier.begin(), earlier.end(), 1);
            earlier[0] = own;
        }
        return std::log2(0.03 + static_cast<double>(count) / static_cast<double>(attacks.size()));
    }
};

struct Wandering {
    static constexpr About about =
        measure("judge_wandering", "form",
                "Mean change of the top voice's register from one bar to the next.", "doublings",
                0.1, higher, {complaints::odd_melody, complaints::plain_melody});

    std::optional<double> operator()(const Piece& piece) const {
        const auto& heard = piece.shared<Reduction>();
        Mean change;
        Mean height;
        std::optional<double> last;
        for (std::size_t i = 0; i < heard.skyline.size(); ++i) {
            const LineNote& note = heard.skyline[i];
            height.add(note.pitch);
            if (i + 1 < heard.skyline.size() &&
                heard.attack_of(heard.skyline[i + 1]).bar == heard.attack_of(note).bar)
                continue;
            const auto own = std::exchange(height, {}).value();
            if (last) change.add(std::abs(*own - *last));
            last = own;
        }
        const auto mean = change.value(2);
        return mean ? std::optional(std::log2(1 + *mean)) : std::nullopt;
    }
};

struct Ending {
    static constexpr About about =
        viewpoint("judge_ending", "form",
                  "Surprise at the last note's degree, length and beat, and at the bass under it.",
                  {complaints::odd_ending, complaints::plain_ending}, 0.7);
    static constexpr Alphabet alphabet{4, 4 * 12};

    void operator()(const Piece& piece, Events& events) const {
        const auto& heard = piece.shared<Reduction>();
        if (heard.skyline.size() < 2 || is_cut_short(piece)) return;
        const LineNote& last = heard.skyline.back();
        const LocalKey key = heard.attacks.back().key;
        const Place end = heard.attacks.back().where();
        events.add(0, key.degree_of(last.pitch), end);
        events.add(1, 12 + key.degree_of(heard.attacks.back().bass), end);
        events.add(2, 24 + length_class(last.length) / 2, end);
        events.add(3, 36 + heard.strength_of(last), end);
    }
};

} // namespace rostrum::judge
