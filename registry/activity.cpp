#include <registry/activity.hpp>

#include <atomic>

namespace rostrum::registry {
namespace {

thread_local const Activity* innermost = nullptr;
/// Only a signal handler reads it, which on a plugin's own thread has nothing else to go by.
std::atomic<const char*> last_job_started = nullptr;

} // namespace

Activity::Activity(const char* plugin, const char* piece)
    : plugin(plugin), piece(piece), outer_(innermost) {
    innermost = this;
    if (!piece) last_job_started = plugin;
}

Activity::~Activity() {
    innermost = outer_;
    if (!piece) last_job_started = nullptr;
}

const Activity* Activity::current() {
    return innermost;
}

const char* Activity::likely_plugin() {
    return innermost ? innermost->plugin : last_job_started.load();
}

} // namespace rostrum::registry
