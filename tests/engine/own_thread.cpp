#include <rostrum/set_metric.hpp>

#include <future>

/// Asks everything of the host from a thread of its own.
struct OwnThread {
    static constexpr rostrum::About about{.name = "own_thread"};

    bool waits = false;
    static constexpr std::tuple params{
        rostrum::param(&OwnThread::waits, "waits", "Until it is cancelled.")};

    rostrum::Value operator()(const rostrum::SetJob& job, const rostrum::Set& candidate) const {
        const rostrum::Host host = job.host();
        const auto work = [&] {
            host.parallel_for(8, [&](std::size_t) {
                host.warn(std::to_string(candidate.rows()) + " pieces on " +
                          std::to_string(host.threads()) + " threads");
            });
            if (!waits) return;
            host.info("waiting");
            // Only the host's pass can end this, by noticing the request to stop.
            for (;;) candidate.pieces().for_each([](const rostrum::Piece&) {});
        };
        std::async(std::launch::async, work).get();
        return rostrum::Value::object({{"value", 1}});
    }
};

ROSTRUM_PLUGINS(OwnThread)
