#include "slurm/dispatch.hpp"

#include "graph/folders.hpp"
#include "runtime/cancel.hpp"
#include "runtime/log.hpp"
#include "slurm/job_graph.hpp"
#include "slurm/job_log.hpp"
#include "slurm/watch.hpp"

#include <support/names.hpp>

#include <fmt/ranges.h>

namespace rostrum::slurm {
namespace {

using Seconds = std::chrono::duration<double>;

constexpr Seconds first_pause{0.5};
constexpr Seconds longest_pause{30};
constexpr int max_restarts = 20;
constexpr std::size_t max_failures_listed = 10;

/// The making of one cache entry, by however many jobs it takes.
struct Task {
    enum class Status { open, done, failed };

    graph::Job work;
    fs::path folder;
    std::set<Task*> needs;
    Status status = Status::open;
    /// Its job as last seen. The number is 0 while it has none.
    QueuedJob job;
    /// The poll in which that job was submitted.
    int submitted_in = -1;
    int restarts = 0;
    /// Its job was ending when it was adopted, so an earlier call may have cancelled it.
    bool has_leftover = false;

    const std::string& name() const { return work.vertex.id; }
};

/// One answer from Slurm.
struct Queue {
    explicit Queue(const std::vector<QueuedJob>& jobs) {
        for (const QueuedJob& job : jobs) {
            by_id[job.id] = job;
            if (job.has_ended()) continue;
            QueuedJob& newest = live[job.name.substr(job.name.rfind('.') + 1)];
            if (job.id > newest.id) newest = job;
        }
    }

    std::map<JobId, QueuedJob> by_id;
    /// By the identity that ends a job's name. Slurm is thus the only record of what is submitted.
    std::map<std::string, QueuedJob> live;
};

/// Gives a vertex its output from the cache, and so its inputs. False if an entry is missing.
bool load(const graph::Job& work) {
    graph::Artifacts& output = work.outcome.artifacts[work.vertex.index];
    if (!output.empty()) return true;
    for (const auto& [port, source] : work.vertex.inputs()) {
        if (!load(work.for_vertex(*source.vertex))) return false;
    }
    runtime::throw_if_cancelled();
    return with_context(fmt::format("node '{}'", work.vertex.id), [&] {
        try {
            output = work.vertex.type->run(work);
            return true;
        } catch (const graph::NotCached&) {
            return false;
        }
    });
}

class Dispatch {
public:
    Dispatch(const std::vector<graph::Job>& run, const Launch& launch) : launch_(launch) {
        Identities identities;
        std::map<std::string, Task*> by_identity;
        std::map<const graph::Vertex*, std::set<Task*>> awaited;
        for (const graph::Job& work : run) {
            std::set<Task*>& needs = awaited[&work.vertex];
            for (const auto& [port, source] : work.vertex.inputs())
                needs.insert(awaited[source.vertex].begin(), awaited[source.vertex].end());
            const graph::NodeType& type = *work.vertex.type;
            // A command that the cache cannot keep is refused here, before anything is submitted.
            if (!type.can_be_job && type.gives(graph::PortType::model)) load(work);
            if (!type.can_be_job || work.may_make()) continue;
            if (needs.empty() && load(work)) {
                log::info(work.vertex.id + ": cached");
                continue;
            }
            const std::string& identity = identities.of(work);
            Task*& task = by_identity[identity];
            if (!task) {
                task = &tasks_.emplace_back(work, work.cache.jobs_folder() / identity, needs);
                with_context(fmt::format("node '{}'", task->name()),
                             [&] { write_job_graph(work, task->folder); });
            }
            needs = {task};
        }
    }

    void run() {
        for (Seconds pause = first_pause; count(Task::Status::open) > 0; ++poll_) {
            if (poll_ > 0) {
                wait(pause);
                pause = std::min(1.5 * pause, longest_pause);
            }
            try {
                poll();
            } catch (const Cancelled&) {
                throw;
            } catch (const std::exception&) {
                if (with_jobs() > 0) log::warn("the jobs go on, and the same call adopts them");
                throw;
            }
        }
        if (failures_.empty()) return;
        const std::size_t failed = failures_.size();
        failures_.resize(std::min(failed, max_failures_listed));
        throw Error(fmt::format("{} of {} jobs failed, and {} that needed them did not run. The "
                                "same call submits only what is left.\n{}",
                                failed, tasks_.size(), count(Task::Status::failed) - failed,
                                fmt::join(failures_, "\n")));
    }

private:
    std::size_t count(Task::Status status) const {
        return std::ranges::count(tasks_, status, &Task::status);
    }

    std::size_t with_jobs() const {
        return std::ranges::count_if(tasks_, [](const Task& task) { return task.job.id != 0; });
    }

    void wait(Seconds pause) const {
        const auto running = std::ranges::count_if(
            tasks_, [](const Task& task) { return task.job.state == "RUNNING"; });
        const std::size_t open = count(Task::Status::open);
        const double share = 1 - static_cast<double>(open) / static_cast<double>(tasks_.size());
        const std::string counts = fmt::format("{} done, {} running, {} waiting",
                                               count(Task::Status::done), running, open - running);
        for (const auto end = std::chrono::steady_clock::now() + pause;
             std::chrono::steady_clock::now() < end;) {
            runtime::throw_if_cancelled();
            log::progress("jobs", share, counts);
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
        }
    }

    void poll() {
        // Without it, two calls could both find a job missing.
        const store::FileLock lock(tasks_.front().folder.parent_path() / "lock",
                                   store::FileLock::Mode::exclusive);
        std::optional<Queue> queue;
        try {
            queue.emplace(list_jobs());
        } catch (const Cancelled&) {
            throw;
        } catch (const Error& error) {
            // Jobs outlive a restart of the controller, and so should the wait for them.
            if (poll_ == 0) throw;
            if (std::exchange(was_answered_, false))
                log::warn(fmt::format("{}; still waiting", error.what()));
            return;
        }
        was_answered_ = true;
        is_queue_full_ = false;
        for (Task& task : tasks_) {
            runtime::throw_if_cancelled();
            if (task.status == Task::Status::open) advance(task, *queue);
        }
    }

    void advance(Task& task, const Queue& queue) {
        const auto needs_one = [&](auto test) { return std::ranges::any_of(task.needs, test); };
        const bool is_doomed =
            needs_one([](Task* it) { return it->status == Task::Status::failed; });
        const bool is_ready = !needs_one([](Task* it) { return it->status != Task::Status::done; });
        const bool is_early =
            needs_one([](Task* it) { return it->status == Task::Status::open && it->job.id == 0; });
        // A job that waits for one that has been replaced would never start.
        const bool is_stale =
            is_doomed || is_early || needs_one([&](Task* it) { return it->submitted_in == poll_; });

        if (const auto live = queue.live.find(task.folder.filename()); live != queue.live.end()) {
            if (!is_stale) return follow(task, live->second);
            // Slurm is about to end it anyway, so a failure here does no harm.
            to_status([&] { cancel({live->second.id}); });
        }
        if (is_stale) set_job(task, {});
        if (is_doomed) return close(task, Task::Status::failed);
        if (is_ready && load(task.work)) {
            log::info(task.name() + ": done");
            if (task.job.id != 0) repeat_warnings(task);
            return close(task, Task::Status::done);
        }
        if (task.job.id != 0) {
            // What becomes of the jobs that it needs will explain its end.
            if (!is_ready) return;
            const auto found = queue.by_id.find(task.job.id);
            const QueuedJob ended =
                found == queue.by_id.end() ? QueuedJob{task.job.id} : found->second;
            if (!task.has_leftover && !(ended.was_ousted() && ++task.restarts <= max_restarts))
                return fail(task, ended);
            log::info(fmt::format("{}: job {} ended as {}", task.name(), ended.id, ended.state));
            set_job(task, {});
        }
        if (!is_early && !is_queue_full_) start(task);
    }

    void set_job(Task& task, const QueuedJob& job) {
        watch_.release(task.job.id);
        if (job.id != 0) watch_.hold(job.id);
        task.job = job;
        task.has_leftover = job.state == "COMPLETING";
    }

    void close(Task& task, Task::Status status) {
        set_job(task, {});
        task.status = status;
    }

    void follow(Task& task, const QueuedJob& job) {
        const auto say = [&](const std::string& news) {
            log::info(fmt::format("{}: job {} {}", task.name(), job.id, news));
        };
        if (job.id != task.job.id) {
            set_job(task, job);
            say("adopted");
        } else if (job.state == "RUNNING" && task.job.state != job.state) {
            say("is running");
        } else if (job.state == "PENDING" && job.reason != task.job.reason &&
                   job.reason != "None" && job.reason != "Dependency") {
            say(fmt::format("waits ({})", job.reason));
        }
        task.job = job;
    }

    void start(Task& task) {
        Submission job{graph::file_name_for(task.name()) + "." + task.folder.filename().string(),
                       task.work.vertex.resources,
                       {},
                       task.folder};
        if (!job.resources.contains("cores")) job.resources["cores"] = launch_.cores;
        for (const Task* need : task.needs) {
            if (need->status == Task::Status::open) job.after.push_back(need->job.id);
        }
        job.command = {launch_.program, "job", task.folder, "--threads",
                       std::to_string(job.resources["cores"].integer())};
        for (const fs::path& place : launch_.plugin_path)
            job.command.insert(job.command.end(), {"--plugin-path", fs::absolute(place)});
        if (task.work.options.allows_commands) job.command.emplace_back("--allow-commands");
        if (task.restarts == 0) fs::remove(log_in(task.folder));
        with_context(fmt::format("node '{}'", task.name()), [&] {
            try {
                set_job(task, {submit(job), "PENDING"});
                task.submitted_in = poll_;
                log::info(fmt::format("{}: job {} submitted", task.name(), task.job.id));
            } catch (const NotNow&) {
                if (with_jobs() == 0) throw;
                is_queue_full_ = true;
            }
        });
    }

    /// Each once, since every job that reads a corpus warns of the same files.
    void repeat_warnings(const Task& task) {
        for (const std::string& warning : warnings_in(log_in(task.folder))) {
            if (repeated_.insert(warning).second) log::warn(warning);
        }
    }

    void fail(Task& task, const QueuedJob& job) {
        failures_.push_back(fmt::format("node '{}': {}", task.name(),
                                        account_of_failure(job, log_in(task.folder))));
        close(task, Task::Status::failed);
        log::warn(fmt::format("{}: job {} failed; see {}", task.name(), job.id,
                              log_in(task.folder).string()));
    }

    const Launch& launch_;
    /// Each comes after those that it needs.
    std::deque<Task> tasks_;
    std::vector<std::string> failures_;
    std::set<std::string> repeated_;
    CancelWatch watch_;
    int poll_ = 0;
    bool was_answered_ = true;
    bool is_queue_full_ = false;
};

} // namespace

void delegate(graph::ExecutionOptions& options, const Launch& launch) {
    // A generator that is part of this program can work nowhere else.
    options.may_make = [](const graph::Vertex& vertex) {
        return vertex.generator->linked != nullptr;
    };
    options.before_work = [launch](const std::vector<graph::Job>& run) {
        Dispatch(run, launch).run();
    };
}

} // namespace rostrum::slurm
