#pragma once

#include <rostrum/log_sink.hpp>

#include <memory>

namespace rostrum::runtime {

class ThreadPool;

/// What `log`, `cancelled` and `parallel_for` act on. Each thread has a current one. The default
/// is silent, is never cancelled, and uses all cores.
struct Context {
    LogSink log;
    std::function<bool()> cancelled;
    std::shared_ptr<ThreadPool> pool;
    /// Called on a thread each time that it enters this context.
    std::function<void()> on_enter;

    static const Context& current();
};

/// Makes a context the current one of this thread while it lives.
class Scope {
public:
    explicit Scope(const Context& context);
    explicit Scope(Context&&) = delete;
    ~Scope();
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

private:
    const Context* outer_;
};

} // namespace rostrum::runtime
