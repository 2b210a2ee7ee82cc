#pragma once

#include <rostrum/error.hpp>

#include <gtest/gtest.h>

namespace rostrum::test {

/// The message of what `body` throws, which must be of this type.
template <class Thrown = Error, class Body> std::string message_of(Body body) {
    try {
        body();
    } catch (const Thrown& error) {
        return error.what();
    }
    return "(nothing was thrown)";
}

inline testing::AssertionResult holds(const std::string& text,
                                      std::initializer_list<std::string> parts) {
    for (const std::string& part : parts) {
        if (text.find(part) == std::string::npos)
            return testing::AssertionFailure() << "'" << part << "' is not in: " << text;
    }
    return testing::AssertionSuccess();
}

} // namespace rostrum::test
