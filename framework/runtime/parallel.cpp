#include "runtime/parallel.hpp"

#include "runtime/context.hpp"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <exception>
#include <vector>

#include <unistd.h>

namespace rostrum::runtime {

class ThreadPool {
public:
    explicit ThreadPool(int count)
        : count(count), arena(std::min(count, tbb::info::default_concurrency())) {}

    const int count;
    tbb::task_arena arena;
};

namespace {

/// A forked child lacks TBB's threads, and may have their locks taken for good. If its parent used
/// TBB, it works on the calling thread alone.
bool can_use_threads() {
    static const pid_t first_user = getpid();
    return first_user == getpid();
}

template <class Work> void on_current_pool(const Work& work) {
    const auto& pool = Context::current().pool;
    pool ? pool->arena.execute(work) : work();
}

/// Puts this thread, while it lives, in a copy of a context that has another pool.
class ScopeWithOwnPool {
public:
    ScopeWithOwnPool(Context context, int count) : context_(std::move(context)) {
        context_.pool = make_pool(count);
    }

private:
    Context context_;
    Scope scope_{context_};
};

/// Restates an ordering that TBB guarantees. ThreadSanitizer cannot see inside its library, and
/// would otherwise take every hand-over for a race.
class Handover {
public:
    void give() { count_.fetch_add(1, std::memory_order_release); }
    void take() const { std::ignore = count_.load(std::memory_order_acquire); }

private:
    std::atomic<unsigned> count_ = 0;
};

/// Not a member of `Team`, since a worker must take it before it reads anything of the team's.
Handover team_start;

/// The threads that run one call's tasks. The first exception stops the rest, and is thrown again.
class Team {
public:
    template <class Task> void attempt(Task task) {
        try {
            const Scope scope(context_);
            if (!has_failed_.load(std::memory_order_relaxed)) task();
        } catch (...) {
            if (!has_failed_.exchange(true)) failure_ = std::current_exception();
        }
        end_.give();
    }
    void finish() const {
        end_.take();
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    const Context& context_ = Context::current();
    Handover end_;
    std::atomic<bool> has_failed_ = false;
    std::exception_ptr failure_;
};

} // namespace

std::shared_ptr<ThreadPool> make_pool(int count) {
    return std::make_shared<ThreadPool>(count > 0 ? count : tbb::info::default_concurrency());
}

std::size_t thread_count() {
    const auto& pool = Context::current().pool;
    return pool ? pool->count : tbb::info::default_concurrency();
}

std::shared_ptr<void> limit_threads(int count) {
    return std::make_shared<ScopeWithOwnPool>(Context::current(), count);
}

std::function<void(const std::function<void()>&)> context_carrier() {
    return [&context = Context::current(), count = thread_count()](const auto& work) {
        if (&Context::current() == &context) return work();
        // The threads of the pool may all be waiting for this one, so it must not wait for them.
        const ScopeWithOwnPool scope(context, static_cast<int>(count));
        work();
    };
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
    if (!can_use_threads()) {
        for (std::size_t index = 0; index < count; ++index) body(index);
        return;
    }
    Team team;
    const auto task = [&](std::size_t index) {
        team_start.take();
        team.attempt([&] { body(index); });
    };
    team_start.give();
    on_current_pool([&] { tbb::parallel_for(std::size_t{0}, count, task); });
    team.finish();
}

void run(const Pipeline& pipeline) {
    using tbb::filter_mode;
    if (!can_use_threads()) {
        while (pipeline.fill(0)) {
            pipeline.work(0);
            pipeline.drain(0);
        }
        return;
    }
    Team team;
    std::vector<Handover> slots(pipeline.slots);
    Handover filling;
    Handover draining;
    std::size_t filled = 0;
    const auto step = [&](std::size_t slot, Handover& turn, const auto& action) {
        team.attempt([&] {
            slots[slot].take();
            action(slot);
            slots[slot].give();
            turn.give();
        });
    };
    // Items leave in order and at most `slots` are under way, so the next slot is always free.
    const auto steps =
        tbb::make_filter<void, std::size_t>(
            filter_mode::serial_in_order,
            [&](tbb::flow_control& flow) {
                team_start.take();
                filling.take();
                const std::size_t slot = filled++ % pipeline.slots;
                bool has_more = false;
                step(slot, filling, [&](std::size_t) { has_more = pipeline.fill(slot); });
                if (!has_more) flow.stop();
                return slot;
            }) &
        tbb::make_filter<std::size_t, std::size_t>(filter_mode::parallel,
                                                   [&](std::size_t slot) {
                                                       team_start.take();
                                                       step(slot, slots[slot], pipeline.work);
                                                       return slot;
                                                   }) &
        tbb::make_filter<std::size_t, void>(filter_mode::serial_in_order, [&](std::size_t slot) {
            team_start.take();
            draining.take();
            step(slot, draining, pipeline.drain);
        });
    team_start.give();
    on_current_pool([&] { tbb::parallel_pipeline(pipeline.slots, steps); });
    team.finish();
}

} // namespace rostrum::runtime
