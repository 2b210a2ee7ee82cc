#include "kit/training/time_limit.hpp"

#include "kit/training/runtime.hpp"

#include <rostrum/random.hpp>

#include <chrono>

#include <numeric>

namespace rostrum::generators {
namespace {

constexpr double unbroken_seconds = 0.5;

struct OutOfTime : std::exception {};

} // namespace

double clock_seconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

std::size_t visit_batches(std::size_t count, std::size_t most, double deadline, bool shuffled,
                          const VisitBatch& visit) {
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    if (shuffled) Random(0).shuffle(order);
    std::size_t done = 0;
    while (done < std::min(count, most) && (done == 0 || clock_seconds() < deadline)) {
        check_interrupt();
        visit(order[done++]);
    }
    return done;
}

bool run_until(double deadline, const Host& host, const std::function<void()>& work) {
    const InterruptScope scope([=, began = clock_seconds()] {
        const double now = clock_seconds();
        if (now < began + unbroken_seconds) return;
        host.throw_if_cancelled();
        // A pass that heeds the deadline itself needs a moment to finish its last batch.
        if (now > deadline + unbroken_seconds) throw OutOfTime();
    });
    try {
        work();
        return true;
    } catch (const OutOfTime&) {
        return false;
    }
}

} // namespace rostrum::generators
