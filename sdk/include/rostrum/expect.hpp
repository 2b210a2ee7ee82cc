#pragma once

#include <cstdio>
#include <cstdlib>

namespace rostrum::detail {

inline void expect(bool holds, const char* condition, const char* file, int line) {
    if (holds) return;
    std::fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
    std::exit(EXIT_FAILURE);
}

} // namespace rostrum::detail

/// For a plugin's tests, with no test library. Unlike `assert`, it also works in a release build.
#define ROSTRUM_EXPECT(...) \
    ::rostrum::detail::expect((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
