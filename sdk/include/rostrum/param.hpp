#pragma once

#include <rostrum/value.hpp>

#include <array>
#include <tuple>
#include <type_traits>

namespace rostrum {

/// One parameter: a member that is a bool, a number, a `std::string`, or a `std::vector` or
/// `std::optional` of those. The member's initial value is the default.
template <class Owner, class T> struct Param {
    struct Preset {
        const char* profile = nullptr;
        const char* text = nullptr;
        double number = 0;
    };

    T Owner::* member;
    const char* name;
    const char* help;
    bool has_range = false;
    double min = 0;
    double max = 0;
    const char* allowed = nullptr;
    bool is_path = false;
    bool is_input = false;
    bool is_per_run = false;
    std::array<Preset, 4> presets{};
    std::size_t preset_count = 0;

    /// Both ends are allowed.
    constexpr Param range(double low, double high) const {
        Param next = *this;
        next.has_range = true;
        next.min = low;
        next.max = high;
        return next;
    }
    /// The values that text may take, separated by commas.
    constexpr Param choices(const char* names) const {
        Param next = *this;
        next.allowed = names;
        return next;
    }
    /// Text that names a file or folder, relative to the graph. The cache looks at its content.
    constexpr Param path() const {
        Param next = folder();
        next.is_input = true;
        return next;
    }
    /// A path like that, whose content does not count.
    constexpr Param folder() const {
        Param next = *this;
        next.is_path = true;
        return next;
    }
    /// It belongs to one training run, as a budget does. Fine-tuning takes a generator's other
    /// parameters from the model that it starts from.
    constexpr Param per_run() const {
        Param next = *this;
        next.is_per_run = true;
        return next;
    }
    /// The default under `--profile`.
    template <class V> constexpr Param preset(const char* profile, V value) const {
        Param next = *this;
        Preset& added = next.presets.at(next.preset_count++);
        added.profile = profile;
        if constexpr (std::is_arithmetic_v<V>) {
            added.number = static_cast<double>(value);
        } else {
            added.text = value;
        }
        return next;
    }
};

template <class Owner, class T>
constexpr Param<Owner, T> param(T Owner::* member, const char* name, const char* help) {
    return {member, name, help};
}

} // namespace rostrum
