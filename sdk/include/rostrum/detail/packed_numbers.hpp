#pragma once

#include <span>
#include <utility>
#include <vector>

namespace rostrum::detail {

/// Numbers that are owned, or borrowed from the host to spare a copy. A copy always owns them.
class PackedNumbers {
public:
    PackedNumbers() = default;
    explicit PackedNumbers(std::vector<double> owned) : owned_(std::move(owned)) {}
    explicit PackedNumbers(std::span<const double> borrowed) : borrowed_(borrowed) {}
    PackedNumbers(const PackedNumbers& other) : owned_(other.all().begin(), other.all().end()) {}
    PackedNumbers(PackedNumbers&&) = default;
    PackedNumbers& operator=(const PackedNumbers& other) { return *this = PackedNumbers(other); }
    PackedNumbers& operator=(PackedNumbers&&) = default;

    std::span<const double> all() const {
        return borrowed_.empty() ? std::span(owned_) : borrowed_;
    }

private:
    std::vector<double> owned_;
    std::span<const double> borrowed_;
};

} // namespace rostrum::detail
