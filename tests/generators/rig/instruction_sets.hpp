#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cstdint>
#include <functional>

namespace rostrum::test {

/// Runs `check` with the best kernels that this processor has, with no more than AVX2, and with no
/// more than SSE2.
inline void with_each_instruction_set(const std::function<void()>& check) {
    for (const std::int64_t disabled : {0LL, HWY_AVX2 - 1, HWY_SSE2 - 1}) {
        SCOPED_TRACE(disabled);
        hwy::DisableTargets(disabled);
        check();
    }
    hwy::DisableTargets(0);
}

} // namespace rostrum::test
