#include "graph/report.hpp"

#include "graph/services.hpp"

#include <fmt/format.h>

#include <mutex>

namespace rostrum::graph {

void make_report(const Results& results, const registry::Configured& plugin,
                 const std::string& task, const TakeFile& take) {
    const Value tree = borrow_as_value(results.figures);
    std::mutex writing;
    registry::Report(plugin).write(
        {&tree,
         [&](const std::string& name, std::string_view bytes, WriteMode mode) {
             const std::scoped_lock lock(writing);
             take(name, bytes, mode);
         },
         [&](const std::string& set, const auto& names, const registry::Visit& visit) {
             if (!results.sets.empty() && !results.sets.contains(set))
                 throw Error(fmt::format("there is no set '{}'", set));
             for (auto [part, end] = results.sets.equal_range(set); part != end; ++part)
                 part->second.for_each_named(names, visit);
         }},
        services_for(task));
}

} // namespace rostrum::graph
