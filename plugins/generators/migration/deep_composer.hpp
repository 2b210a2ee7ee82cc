#pragma once

#include "deep_composer/hash_composer.hpp"
#include "migration/migration.hpp"

namespace rostrum::generators::composer {

/// The size chose the design too, and a song had no form unless the user gave one.
inline void complete_0_1_0(Value& state, const HashComposer& params) {
    const int steps = StateField(state)["steps"].integer(8, 32);
    state["architecture"] = Value::object({{"networks", params.networks},
                                           {"steps", steps},
                                           {"steps_per_read", params.paper() ? 1 : 4},
                                           {"embedding", 96},
                                           {"hidden", params.paper() ? 256 : 128},
                                           {"layers", 1},
                                           {"digits", params.digits},
                                           {"draws_forms", false}});
}

} // namespace rostrum::generators::composer
