#pragma once

#include <algorithm>
#include <cmath>
#include <ctime>

/// The least processor time that `work` takes in some rounds.
template <class Work> double best_seconds(int rounds, Work work) {
    double best = HUGE_VAL;
    for (int round = 0; round < rounds; ++round) {
        const std::clock_t start = std::clock();
        work();
        best = std::min(best, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
    return best;
}
