#include <registry/activity.hpp>
#include <registry/transform.hpp>
#include <rostrum/host.hpp>

#include <fmt/format.h>

namespace rostrum::registry {

std::vector<Score> Transform::apply(const Piece& piece, std::uint64_t seed) const {
    const Activity activity(manifest().name.c_str(), piece.abi().name);
    std::vector<Score> results;
    const auto keep = [&](const Piece& result) { results.emplace_back(result); };
    const rostrum_transform_job job{sizeof job, seed, &piece.abi(), as_visitor(keep)};
    const rostrum_status status = table<rostrum_transform>().apply(instance(), &job);
    if (status.code != ROSTRUM_OK)
        throw_if_failed(status, fmt::format("{} failed on '{}': ", manifest().name, piece.name()));
    return results;
}

} // namespace rostrum::registry
