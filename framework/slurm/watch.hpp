#pragma once

#include "slurm/client.hpp"

#include <mutex>
#include <set>
#include <thread>

namespace rostrum::slurm {

/// Cancels the jobs that it holds if the call is cancelled. It has a thread of its own, because the
/// program ends soon after Ctrl-C, even if the call's thread is busy with a large file.
class CancelWatch {
public:
    CancelWatch();
    ~CancelWatch();
    CancelWatch(const CancelWatch&) = delete;
    CancelWatch& operator=(const CancelWatch&) = delete;

    void hold(JobId job);
    void release(JobId job);

private:
    void cancel_if_asked();

    std::mutex mutex_;
    std::set<JobId> jobs_;
    std::jthread thread_;
};

} // namespace rostrum::slurm
