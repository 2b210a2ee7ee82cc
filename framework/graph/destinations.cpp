#include "graph/destinations.hpp"

#include <fmt/format.h>

namespace rostrum::graph {

bool is_within(const fs::path& path, const fs::path& folder) {
    return !folder.empty() && std::ranges::mismatch(folder, path).in1 == folder.end();
}

std::map<std::size_t, Destination> destinations(const Plan& plan, const fs::path& out) {
    const fs::path real_out = out.empty() ? out : store::real_folder(out);
    std::map<std::size_t, Destination> all;
    std::map<std::pair<fs::path, std::string>, const Vertex*> writers;
    for (const Vertex& vertex : plan.vertices()) {
        if (!vertex.type->write || vertex.is_duplicate) continue;
        const fs::path folder = vertex.folder.empty() ? out : out / vertex.folder;
        const fs::path real = store::real_folder(folder.empty() ? "." : folder);
        const auto [first, is_new] = writers.try_emplace({real, vertex.type->owner}, &vertex);
        if (!is_new) {
            throw UsageError(fmt::format("node '{}': it would write to {}, as '{}' does", vertex.id,
                                         folder.string(), first->second->id));
        }
        all[vertex.index] = {folder, real, !is_within(real, real_out)};
    }
    return all;
}

} // namespace rostrum::graph
