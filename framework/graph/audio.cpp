#include "graph/audio.hpp"

#include "graph/services.hpp"
#include "runtime/log.hpp"

#include <fmt/format.h>

#include <mutex>

namespace rostrum::graph {

const registry::Manifest& renderer(const Installation& installation) {
    return installation.plugins.get(installation.defaults["renderer"].text(),
                                    registry::Kind::report);
}

std::vector<Score> pieces_to_render(const corpus::Corpus& pieces) {
    // A piece's sound is held whole, at 21 MB a minute.
    constexpr double longest_minutes = 60;
    std::vector<Score> scores;
    pieces.for_each([&](const Piece& piece) {
        const double minutes = piece.seconds(piece.end()) / 60;
        if (minutes <= longest_minutes) {
            scores.emplace_back(piece);
            return;
        }
        log::warn(fmt::format("skipped {}: it lasts {:.0f} minutes, and at most {} can be rendered",
                              piece.name(), std::ceil(minutes), longest_minutes));
    });
    return scores;
}

void render(const registry::Configured& plugin, std::span<Score> scores, const TakeFile& take) {
    Value tree = Value::object({{"names", Value::list()}});
    for (const Score& score : scores) tree["names"].push_back(score.name);
    std::mutex writing;
    registry::Report(plugin).write(
        {.results = &tree,
         .write =
             [&](const std::string& name, std::string_view bytes, WriteMode mode) {
                 const std::scoped_lock lock(writing);
                 take(name, bytes, mode);
             },
         .pieces =
             [&](const auto&, const auto&, const registry::Visit& visit) {
                 for (Score& score : scores) visit(score.view());
             }},
        services_for("render"));
}

} // namespace rostrum::graph
