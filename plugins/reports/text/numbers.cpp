#include "text/numbers.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace rostrum::reports {

std::string fixed(double value, int decimals) {
    if (!std::isfinite(value)) {
        return "–";
    }
    const bool shows_as_zero = std::abs(value) < 0.5 * std::pow(10.0, -decimals);
    return fmt::format("{}{:.{}f}", value < 0 && !shows_as_zero ? "−" : "", std::abs(value),
                       decimals);
}

std::string rounded(double value) {
    const double size = std::abs(value);
    if (size == 0 || !std::isfinite(value)) {
        return fixed(value, 0);
    }
    if (size < 1e-4 || size >= 1e9) {
        return fmt::format("{}{:.2e}", value < 0 ? "−" : "", size);
    }
    return fixed(value, std::max(0, 2 - static_cast<int>(std::floor(std::log10(size * 1.0005)))));
}

std::string percent(double share) {
    return fixed(100 * share, 1) + (std::isfinite(share) ? "%" : "");
}

std::string p_value(double value) {
    return value < 0.001 ? "< 0.001" : fixed(value, 3);
}

std::string bracketed(Interval interval, int decimals) {
    if (std::isnan(interval.low)) {
        return {};
    }
    return fmt::format("[{}, {}]", fixed(interval.low, decimals), fixed(interval.high, decimals));
}

std::string counted(double count, std::string_view noun) {
    return fmt::format("{} {}{}", fixed(count, 0), noun, count == 1 ? "" : "s");
}

} // namespace rostrum::reports
