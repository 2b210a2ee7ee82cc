/// Numbers as a reader wants them. NaN stands for undefined and shows as a dash.
#pragma once

#include <rostrum/results.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace rostrum::reports {

using results::Interval;
using results::undefined;

/// Three significant digits, or all of the whole part.
std::string rounded(double value);
std::string fixed(double value, int decimals);
std::string percent(double share);
std::string p_value(double value);
/// `[low, high]`, or nothing if the interval is undefined.
std::string bracketed(Interval interval, int decimals);
/// "1 piece", "2 pieces".
std::string counted(double count, std::string_view noun);
inline std::string counted(std::size_t count, std::string_view noun) {
    return counted(static_cast<double>(count), noun);
}

} // namespace rostrum::reports
