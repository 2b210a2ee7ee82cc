#pragma once

#include "migration/migration.hpp"

namespace rostrum::generators {

inline void complete_music_vae(Value& state, bool paper, int bars, bool flat) {
    struct Dimensions {
        int lowest, highest, latent, encoder_width, encoder_layers, conductor_width,
            conductor_layers, width, layers;
    };
    const Dimensions size = !paper ? Dimensions{48, 83, 16 * bars, 96, 1, 64, 1, 128, 2}
                            : flat ? Dimensions{21, 108, 512, 2048, 2, 1024, 2, 2048, 3}
                                   : Dimensions{21, 108, 512, 2048, 2, 1024, 2, 1024, 2};
    const Value old = state;
    state["architecture"] = Value::object({{"lowest", size.lowest},
                                           {"highest", size.highest},
                                           {"bars", bars},
                                           {"steps_per_bar", old["steps_per_bar"]},
                                           {"latent", size.latent},
                                           {"encoder_width", size.encoder_width},
                                           {"encoder_layers", bars == 2 ? 1 : size.encoder_layers},
                                           {"conductor_width", size.conductor_width},
                                           {"conductor_layers", flat ? 0 : size.conductor_layers},
                                           {"width", size.width},
                                           {"layers", size.layers},
                                           {"shortcuts", !paper}});
}

} // namespace rostrum::generators
