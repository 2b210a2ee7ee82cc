/// Hands pieces to the plugin that turns them into sound.
#pragma once

#include "graph/node_type.hpp"
#include "graph/report.hpp"

namespace rostrum::graph {

inline constexpr const char* audio_owner = "audio";

/// The plugin that the installed defaults name for it.
const registry::Manifest& renderer(const Installation& installation);

/// The readable pieces of a set, less those that are too long to render, which are named in the
/// log.
std::vector<Score> pieces_to_render(const corpus::Corpus& pieces);

/// Makes a file of each score, named as the score is but for the ending. `take` is called by one
/// thread at a time.
void render(const registry::Configured& plugin, std::span<Score> scores, const TakeFile& take);

} // namespace rostrum::graph
