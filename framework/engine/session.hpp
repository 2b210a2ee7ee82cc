#pragma once

#include "graph/executor.hpp"
#include "runtime/context.hpp"

#include <rostrum/engine.hpp>

#include <atomic>
#include <mutex>

namespace rostrum::engine {

/// What an engine keeps between calls.
struct State {
    explicit State(EngineOptions given);

    /// The defaults are filled in.
    EngineOptions options;
    std::shared_ptr<runtime::ThreadPool> pool;
    /// A call is cancelled once this differs from what it was at the start of the call.
    std::atomic<unsigned> cancel_count = 0;
    std::mutex log_mutex;
    std::mutex installation_mutex;
    std::optional<graph::Installation> installation;
};

/// One call on an engine. While it lives, this thread has that engine's log, threads and stop
/// token.
class Session {
public:
    explicit Session(State& state);

    /// Reads the manifests at the engine's first need.
    const graph::Installation& installation();

    /// Where the fits to `reference` are kept, or null unless it comes from `Engine::fit`. Other
    /// calls with that reference wait until this session ends.
    evaluate::ReferenceCache* hold(const Pieces& reference);

    /// Samples that the cache does not keep can be read until the session ends.
    graph::Execution execute(const graph::Plan& plan, const RunOptions& options,
                             const std::vector<std::string>& only = {}, bool is_on_slurm = false);

private:
    State& state_;
    runtime::Context context_;
    runtime::Scope scope_{context_};
    store::Cache cache_;
    evaluate::ReferenceCache* reference_cache_ = nullptr;
    std::unique_lock<std::mutex> reference_lock_;
};

Outcome outcome_of(const graph::Execution& outcome);

} // namespace rostrum::engine
