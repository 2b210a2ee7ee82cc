#pragma once

#include <registry/handles.hpp>
#include <rostrum/score.hpp>

namespace rostrum::registry {

/// Many threads may use one at once.
class Transform : public Handle {
public:
    using Handle::Handle;
    /// What the piece becomes.
    std::vector<Score> apply(const Piece& piece, std::uint64_t seed) const;
};

} // namespace rostrum::registry
