#pragma once

#include <functional>
#include <memory>

/// The two shapes of parallel work. They run on the pool of the current context, and hand that
/// context on to their tasks.
namespace rostrum::runtime {

class ThreadPool;

/// A `count` of 0 means all cores. No thread starts before there is work.
std::shared_ptr<ThreadPool> make_pool(int count);

std::size_t thread_count();

/// Caps the threads of the work that this thread starts while the result lives.
std::shared_ptr<void> limit_threads(int count);

/// A function that runs its argument in the current context, from whichever thread calls it.
std::function<void(const std::function<void()>&)> context_carrier();

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body);

/// Items pass through three steps in `slots` places that are used again and again. `fill` and
/// `drain` see them one at a time and in order; `fill` returns false at the end.
struct Pipeline {
    std::size_t slots;
    std::function<bool(std::size_t slot)> fill;
    std::function<void(std::size_t slot)> work;
    std::function<void(std::size_t slot)> drain;
};

void run(const Pipeline& pipeline);

} // namespace rostrum::runtime
