#pragma once

#include "migration/migration.hpp"
#include "musegan/musegan.hpp"

namespace rostrum::generators::musegan {

/// The size chose the design too, and our own design had no compass.
inline void complete_0_1_0(Value& state, const MuseGan& params) {
    state["architecture"] = Value::object({{"model", params.model},
                                           {"tracks", params.tracks.size()},
                                           {"given_track", params.shape().given_track},
                                           {"published", params.paper()},
                                           {"has_compass", false},
                                           {"width", params.paper() ? 512 : 128}});
}

} // namespace rostrum::generators::musegan
