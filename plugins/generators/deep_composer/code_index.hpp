#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace rostrum::generators::composer {

inline constexpr int max_digits = 64;
inline constexpr int digit_values = 4;

/// A hash code of up to 64 digits from 0 to 3, as two planes of bits. Unused digits are 0.
struct Code {
    std::uint64_t low = 0;
    std::uint64_t high = 0;

    void set(unsigned position, std::uint64_t digit) {
        low |= (digit & 1U) << position;
        high |= (digit >> 1U) << position;
    }
    bool operator==(const Code&) const = default;
};

/// The number of digits, not bits, that differ.
inline int distance(const Code& a, const Code& b) {
    return std::popcount((a.low ^ b.low) | (a.high ^ b.high));
}

struct Match {
    int distance = 0;
    std::uint32_t index = 0;

    auto operator<=>(const Match&) const = default;
};

/// Exact search by Hamming distance: one vectorised pass over all the codes.
class CodeIndex {
public:
    void add(const Code& code) {
        low_.push_back(code.low);
        high_.push_back(code.high);
    }
    [[nodiscard]] std::size_t size() const { return low_.size(); }

    /// The `count` nearest codes and all that tie with the last of them, by distance, then index.
    [[nodiscard]] std::vector<Match> nearest(const Code& query, std::size_t count) const;

private:
    std::vector<std::uint64_t> low_;
    std::vector<std::uint64_t> high_;
};

} // namespace rostrum::generators::composer
