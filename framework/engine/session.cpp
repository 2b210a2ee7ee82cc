#include "engine/session.hpp"

#include "engine/sets.hpp"
#include "graph/services.hpp"
#include "platform/location.hpp"
#include "runtime/parallel.hpp"
#include "slurm/dispatch.hpp"

#include <support/json_text.hpp>

#include <sstream>

namespace rostrum::engine {
namespace {

template <class... Arguments>
std::function<void(Arguments...)> one_at_a_time(const std::function<void(Arguments...)>& function,
                                                std::mutex& mutex) {
    if (!function) return {};
    return [&](Arguments... arguments) {
        const std::scoped_lock lock(mutex);
        function(arguments...);
    };
}

std::vector<fs::path> search_path(const EngineOptions& options) {
    std::vector<fs::path> places{options.prefix / ROSTRUM_PLUGIN_DIR};
    places.insert(places.end(), options.plugin_path.begin(), options.plugin_path.end());
    const char* variable = std::getenv("ROSTRUM_PLUGIN_PATH");
    std::istringstream entries(variable ? variable : "");
    for (std::string place; std::getline(entries, place, ':');) {
        // An empty entry would mean the working folder.
        if (!place.empty()) places.emplace_back(place);
    }
    return places;
}

} // namespace

State::State(EngineOptions given)
    : options(std::move(given)), pool(runtime::make_pool(options.threads)) {
    if (options.prefix.empty()) options.prefix = platform::install_prefix();
    if (options.cache.empty()) options.cache = store::default_cache_folder();
}

Session::Session(State& state)
    : state_(state),
      context_{.log = {one_at_a_time(state.options.log.message, state.log_mutex),
                       one_at_a_time(state.options.log.progress, state.log_mutex)},
               .cancelled = [&count = state.cancel_count,
                             at_start = state.cancel_count.load()] { return count != at_start; },
               .pool = state.pool,
               .on_enter = state.options.prepare_thread},
      cache_(state.options.cache) {}

const graph::Installation& Session::installation() {
    const std::scoped_lock lock(state_.installation_mutex);
    if (state_.installation) return *state_.installation;
    std::vector<registry::Manifest> linked;
    linked.reserve(state_.options.linked_plugins.size());
    for (const auto& [about, instance] : state_.options.linked_plugins)
        linked.push_back(registry::linked_manifest(*about, instance));
    return state_.installation.emplace(
        registry::Registry(search_path(state_.options), graph::services_for("plugins"),
                           std::move(linked)),
        read_json(state_.options.prefix / ROSTRUM_DATA_DIR / "defaults.json"));
}

evaluate::ReferenceCache* Session::hold(const Pieces& reference) {
    const auto* kept = std::get_if<std::shared_ptr<KeptReference>>(&reference.source);
    if (!kept) return nullptr;
    reference_lock_ = std::unique_lock((*kept)->mutex);
    return reference_cache_ = &(*kept)->cache;
}

graph::Execution Session::execute(const graph::Plan& plan, const RunOptions& options,
                                  const std::vector<std::string>& only, bool is_on_slurm) {
    graph::ExecutionOptions execution{options.out,
                                      only,
                                      options.uses_cache,
                                      options.allows_commands,
                                      options.allows_overwrite,
                                      reference_cache_};
    if (is_on_slurm) {
        if (!options.uses_cache || !cache_.keeps_entries())
            throw UsageError(
                "jobs hand on their results through the cache, so a run on Slurm needs one");
        const EngineOptions& engine = state_.options;
        slurm::delegate(execution, {fs::absolute(engine.prefix / "bin/rostrum"), engine.plugin_path,
                                    std::max(engine.threads, 1)});
    }
    return graph::execute(plan, cache_, execution);
}

Outcome outcome_of(const graph::Execution& outcome) {
    Outcome made{.written = outcome.written, .breaches = outcome.breaches};
    for (const auto& [node, results] : outcome.results)
        made.results.push_back({node, {results, &results->figures}, results});
    return made;
}

} // namespace rostrum::engine
