#pragma once

#include <rostrum/metric.hpp>
#include <rostrum/music/key.hpp>
#include <rostrum/music/tally.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <optional>
#include <span>
#include <vector>

/// Counting notes, and turning counts into shares.
namespace rostrum::metrics {

/// A note's pitch class. The table is faster than a division.
inline std::size_t class_of(const auto& note) {
    static constexpr auto classes = [] {
        std::array<std::uint8_t, 128> table{};
        for (std::size_t pitch = 0; pitch < table.size(); ++pitch) table[pitch] = pitch % 12;
        return table;
    }();
    return classes[note.pitch];
}

/// Undefined, never zero, where there is nothing to divide by.
template <class Part, class Whole> std::optional<double> ratio(Part part, Whole whole) {
    if (whole == 0) return std::nullopt;
    return static_cast<double>(part) / static_cast<double>(whole);
}

inline double sum(std::span<const double> values) {
    return std::reduce(values.begin(), values.end());
}

/// Scales the values to sum to 1, unless all are zero.
inline bool scale_to_one(std::span<double> values) {
    const double total = sum(values);
    if (total == 0) return false;
    for (double& value : values) value /= total;
    return true;
}

template <class Counts> std::optional<Counts> shares_of(Counts counts) {
    if (!scale_to_one(counts)) return std::nullopt;
    return counts;
}

/// Shannon entropy in bits.
template <class Counts> std::optional<double> entropy_of(const Counts& counts) {
    const auto total = static_cast<double>(std::reduce(counts.begin(), counts.end()));
    if (total == 0) return std::nullopt;
    double bits = 0;
    for (const auto count : counts) {
        const double share = static_cast<double>(count) / total;
        if (share > 0) bits -= share * std::log2(share);
    }
    return bits;
}

template <class Item> std::optional<double> distinct_share(std::vector<Item> items) {
    std::ranges::sort(items);
    return ratio(std::ranges::unique(items).begin() - items.begin(), items.size());
}

/// 1 for each pitch that is played.
inline std::array<std::uint8_t, 128> used_pitches(std::span<const Note> notes) {
    std::array<std::uint8_t, 128> used{};
    for (const Note& note : notes) used[note.pitch] = 1;
    return used;
}

inline int distinct_pitches(std::span<const Note> notes) {
    const auto used = used_pitches(notes);
    return std::accumulate(used.begin(), used.end(), 0);
}

inline constexpr auto once = [](const Note& /*note*/) { return 1; };

inline std::vector<std::string> pitch_class_labels() {
    return {pitch_class_names.begin(), pitch_class_names.end()};
}

} // namespace rostrum::metrics
