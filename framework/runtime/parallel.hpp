#pragma once

#include <functional>
#include <memory>

/// The two shapes of parallel work, on one pool of threads.
namespace rostrum::runtime {

std::size_t thread_count();

/// Caps the threads of all work while the result lives.
std::shared_ptr<void> limit_threads(int count);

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
