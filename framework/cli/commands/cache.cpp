#include "cli/command.hpp"
#include "cli/table.hpp"

namespace rostrum::cli {
namespace {

int print_entries(const std::vector<CacheEntry>& entries, const Call& call) {
    Table table{{"key", "holds", "bytes", "idle_days"}};
    for (const auto& [key, label, bytes, idle_days] : entries)
        table.rows.push_back({key, label, bytes, std::round(idle_days * 100) / 100});
    table.print(call.format);
    return 0;
}

int list_cache(const Call& call) {
    call.inform("The cache is " + call.engine().cache_folder().string());
    return print_entries(call.engine().list_cache(), call);
}

int prune_cache(const Call& call) {
    return print_entries(call.engine().prune_cache(call.number("--days", 30.0, 0.0, 1e6)), call);
}

} // namespace

Commands cache_commands() {
    return {{"cache list", "List the cached models and samples.", {}, list_cache},
            {"cache prune",
             "Remove the unused ones.",
             {{"--days", "Remove what has lain unused this long: 30 by default, 0 for all."}},
             prune_cache}};
}

} // namespace rostrum::cli
