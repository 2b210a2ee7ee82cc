#pragma once

#include <cstdint>
#include <iterator>
#include <utility>

namespace rostrum {

/// A seed of its own for item `index` of a seeded job (the SplitMix64 finaliser).
constexpr std::uint64_t mix_seed(std::uint64_t seed, std::uint64_t index) {
    const auto scramble = [](std::uint64_t x) {
        x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9ULL;
        x = (x ^ (x >> 27U)) * 0x94d049bb133111ebULL;
        return x ^ (x >> 31U);
    };
    return scramble(scramble(seed) + (index + 1) * 0x9e3779b97f4a7c15ULL);
}

/// Random numbers that, unlike the standard distributions, are the same with every compiler.
class Random {
public:
    explicit Random(std::uint64_t seed) : seed_(seed) {}

    std::uint64_t next() { return mix_seed(seed_, drawn_++); }
    /// In [0, 1).
    double uniform() { return static_cast<double>(next() >> 11U) * 0x1p-53; }
    /// In [0, count).
    std::size_t below(std::size_t count) {
        return static_cast<std::size_t>(uniform() * static_cast<double>(count));
    }
    /// From `low` to `high`, both included.
    int between(int low, int high) {
        return low + static_cast<int>(below(static_cast<std::size_t>(high - low) + 1));
    }
    template <class Range> void shuffle(Range& items) {
        for (std::size_t left = std::size(items); left > 1; --left) {
            std::swap(items[left - 1], items[below(left)]);
        }
    }

private:
    std::uint64_t seed_;
    std::uint64_t drawn_ = 0;
};

} // namespace rostrum
