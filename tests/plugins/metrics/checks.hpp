#pragma once

#include "support/plugins.hpp"

#include <rostrum/builder.hpp>

#include <gtest/gtest.h>

#include <map>

namespace rostrum::test {

/// A metric that is one number; NaN, which equals nothing, where it is undefined.
inline double number(const std::string& metric, const PieceBuilder& piece,
                     const Value& params = {}) {
    const auto values = measure(metric, piece.build(), params);
    return values.size() == 1 ? values[0] : std::nan("");
}

inline bool is_undefined(const std::string& metric, const PieceBuilder& piece) {
    return measure(metric, piece.build()).empty();
}

inline Value with(const std::string& name, const Value& value) {
    return Value::object({{name, value}});
}

/// An array that is zero but for these cells.
inline std::vector<double> cells(std::size_t size, const std::map<int, double>& filled) {
    std::vector<double> all(size);
    for (const auto& [index, value] : filled) all.at(index) = value;
    return all;
}

inline testing::AssertionResult agree(const std::vector<double>& got,
                                      const std::vector<double>& wanted, double tolerance = 1e-9) {
    if (got.size() != wanted.size()) {
        return testing::AssertionFailure() << got.size() << " numbers, not " << wanted.size();
    }
    for (std::size_t i = 0; i < got.size(); ++i) {
        if (std::abs(got[i] - wanted[i]) <= tolerance) continue;
        return testing::AssertionFailure()
               << "[" << i << "] is " << got[i] << ", not " << wanted[i];
    }
    return testing::AssertionSuccess();
}

} // namespace rostrum::test
