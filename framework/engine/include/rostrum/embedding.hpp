#pragma once

#include <rostrum/engine.hpp>
#include <rostrum/set_metric.hpp>

namespace rostrum {

/// A model that turns pieces into vectors.
struct Embedding {
    std::string name;
    std::string summary;
    /// Gives the vectors of a batch, one after another. A piece whose vector is not finite is left
    /// out. Calls come one at a time, but not always on the same thread.
    std::function<std::vector<double>(std::vector<Score> batch)> embed;
    std::size_t batch_size = 32;
    /// A larger set is sampled.
    std::size_t most_pieces = 10000;
};

/// A set metric for `EngineOptions::linked_plugins`. It gives the Frechet and kernel distances,
/// precision and recall of the vectors, and embeds a piece of a reference only once.
ROSTRUM_EXPORT LinkedPlugin link_embedding(Embedding embedding);

/// The squared Frechet distance alone, of vectors that are at hand.
ROSTRUM_EXPORT double frechet_distance(FeatureRows real, FeatureRows made);

} // namespace rostrum
