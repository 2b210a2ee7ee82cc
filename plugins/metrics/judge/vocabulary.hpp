#pragma once

#include "../common/complaints.hpp"
#include "finders.hpp"
#include "reduction/reduction.hpp"

#include <rostrum/fitted_metric.hpp>
#include <rostrum/metric.hpp>

#include <bit>

/// What the judge's metrics share: their descriptions, and the classes of intervals and lengths.
/// Their names start with `judge_`, which leaves plain words free for users' own metrics.
namespace rostrum::judge {

/// What is said of a value far above real music's, and far below.
struct Words {
    const char* too_high;
    const char* too_low;
};

/// A count model of one side of the music, after Conklin and Witten's viewpoints. Music that
/// surprises the reference's model is at fault more than music that bores it.
constexpr About viewpoint(const char* name, const char* aspect, const char* summary, Words words,
                          double tolerance = 0.05) {
    return {.name = name,
            .summary = summary,
            .unit = "bits",
            .groups = "judge",
            .aspects = aspect,
            .tolerance = tolerance,
            .worse = 1,
            .too_high = words.too_high,
            .too_low = words.too_low};
}

enum Worse : std::int8_t { lower = -1, either = 0, higher = 1 };

constexpr About measure(const char* name, const char* aspect, const char* summary, const char* unit,
                        double tolerance, Worse worse, Words words) {
    return {.name = name,
            .summary = summary,
            .unit = unit,
            .groups = "judge",
            .aspects = aspect,
            .tolerance = tolerance,
            .worse = worse,
            .too_high = words.too_high,
            .too_low = words.too_low};
}

/// Marks a metric that is left out where the reference is free playing, which has no bars.
constexpr About metrical(About about) {
    about.counts_bars = 1;
    return about;
}

/// Each interval up to an octave has a class, and wider ones have two in each direction.
inline constexpr std::uint32_t interval_classes = 29;

inline std::uint32_t interval_class(int semitones) {
    const int size = std::abs(semitones);
    const int rank = size <= 12 ? size : size <= 19 ? 13 : 14;
    return static_cast<std::uint32_t>(14 + (semitones < 0 ? -rank : rank));
}

/// Two classes to a doubling, from one step to eight quarters and more. Triplets fall between the
/// plain lengths, with the dotted ones.
inline constexpr std::uint32_t length_classes = 14;

inline std::uint32_t length_class(float steps) {
    // A float's exponent and first fraction bit count in halves of an octave.
    const auto halves = static_cast<int>(std::bit_cast<std::uint32_t>(steps * 1.1F) >> 22U);
    return static_cast<std::uint32_t>(std::clamp<int>(halves - 254, 0, length_classes - 1));
}

/// The mean of some numbers, or nothing if there are too few to tell.
class Mean {
public:
    void add(double value, double weight = 1) {
        sum_ += value * weight;
        weight_ += weight;
    }
    std::optional<double> value(double least_weight = 1) const {
        return weight_ >= least_weight ? std::optional(sum_ / weight_) : std::nullopt;
    }

private:
    double sum_ = 0;
    double weight_ = 0;
};

} // namespace rostrum::judge
