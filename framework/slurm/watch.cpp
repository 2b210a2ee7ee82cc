#include "slurm/watch.hpp"

#include "runtime/cancel.hpp"
#include "runtime/context.hpp"
#include "runtime/log.hpp"

#include <fmt/ranges.h>

namespace rostrum::slurm {

CancelWatch::CancelWatch()
    : thread_([this, &context = runtime::Context::current()](const std::stop_token& stop) {
          const runtime::Scope scope(context);
          while (!stop.stop_requested()) {
              cancel_if_asked();
              std::this_thread::sleep_for(std::chrono::milliseconds(50));
          }
      }) {}

CancelWatch::~CancelWatch() {
    cancel_if_asked();
}

void CancelWatch::hold(JobId job) {
    const std::scoped_lock lock(mutex_);
    jobs_.insert(job);
}

void CancelWatch::release(JobId job) {
    const std::scoped_lock lock(mutex_);
    jobs_.erase(job);
}

void CancelWatch::cancel_if_asked() {
    if (!runtime::cancelled()) return;
    std::unique_lock lock(mutex_);
    const std::vector<JobId> jobs(jobs_.begin(), jobs_.end());
    jobs_.clear();
    lock.unlock();
    if (jobs.empty()) return;
    const rostrum_status status = to_status([&] {
        cancel(jobs);
        log::info(fmt::format("cancelled the jobs {}", fmt::join(jobs, " ")));
    });
    if (status.code != ROSTRUM_OK) log::warn(status.message);
}

} // namespace rostrum::slurm
