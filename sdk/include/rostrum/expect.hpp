#pragma once

#include <cstdio>
#include <cstdlib>
#include <exception>

namespace rostrum::detail {

inline void expect(bool holds, const char* condition, const char* file, int line) {
    if (holds) return;
    std::fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
    std::exit(EXIT_FAILURE);
}

inline int run_test(void (*test)()) try {
    test();
    return EXIT_SUCCESS;
} catch (const std::exception& error) {
    std::fprintf(stderr, "the test threw: %s\n", error.what());
    return EXIT_FAILURE;
}

} // namespace rostrum::detail

/// Makes the block that follows a test program.
#define ROSTRUM_TEST                                      \
    static void rostrum_test();                           \
    int main() {                                          \
        return ::rostrum::detail::run_test(rostrum_test); \
    }                                                     \
    static void rostrum_test()

/// For a plugin's tests, with no test library. Unlike `assert`, it also works in a release build.
#define ROSTRUM_EXPECT(...) \
    ::rostrum::detail::expect((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
