#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace rostrum::formats {

/// A kind of malformation that a reader can read past. docs/3-formats/music-files.md says when each
/// is found.
enum class Fault : std::uint8_t {
    truncated,
    garbled,
    unclosed,
    overfull_bar,
    underfull_bar,
    unequal_voices
};

/// The names that results give the faults, in the order of `Fault`.
inline constexpr std::array<std::string_view, 6> fault_names{
    "truncated", "garbled", "unclosed", "overfull_bar", "underfull_bar", "unequal_voices"};

/// The kinds of fault that one piece has.
class Faults {
public:
    void add(Fault fault) { bits_ |= 1U << static_cast<unsigned>(fault); }
    void add(Faults others) { bits_ |= others.bits_; }

    [[nodiscard]] bool empty() const { return bits_ == 0; }
    [[nodiscard]] bool has(Fault fault) const {
        return ((bits_ >> static_cast<unsigned>(fault)) & 1U) != 0;
    }

    /// The names of the faults found, in the order of `fault_names`.
    [[nodiscard]] std::vector<std::string_view> names() const {
        std::vector<std::string_view> found;
        for (std::size_t index = 0; index < fault_names.size(); ++index) {
            if (has(static_cast<Fault>(index))) found.push_back(fault_names.at(index));
        }
        return found;
    }

private:
    std::uint32_t bits_ = 0;
};

} // namespace rostrum::formats
