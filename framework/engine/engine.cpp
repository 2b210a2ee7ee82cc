#include "engine/session.hpp"

namespace rostrum {
namespace {

std::vector<CacheEntry> entries_of(const std::vector<store::Cache::Listed>& listed) {
    std::vector<CacheEntry> entries;
    entries.reserve(listed.size());
    for (const auto& entry : listed)
        entries.push_back({entry.key, entry.label, entry.bytes, entry.idle_days});
    return entries;
}

} // namespace

Engine::Engine(EngineOptions options)
    : state_(std::make_unique<engine::State>(std::move(options))) {}

Engine::~Engine() = default;

void Engine::cancel() noexcept {
    ++state_->cancel_count;
}

const fs::path& Engine::cache_folder() const {
    return state_->options.cache;
}

std::vector<CacheEntry> Engine::list_cache() {
    const engine::Session session(*state_);
    return entries_of(store::Cache(cache_folder()).list());
}

std::vector<CacheEntry> Engine::prune_cache(double idle_days) {
    const engine::Session session(*state_);
    return entries_of(store::Cache(cache_folder()).prune(idle_days));
}

} // namespace rostrum
