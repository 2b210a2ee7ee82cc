#pragma once

#include "bars.hpp"
#include "notes.hpp"
#include "pieces.hpp"

namespace rostrum::controls {

struct Fault {
    std::string_view name;
    void (*spoil)(Score&, double degree, Random&);
};

template <void (*spoil)(Score&, Random&)>
void in_some_pieces(Score& score, double share, Random& random) {
    if (random.uniform() < share) spoil(score, random);
}

inline constexpr std::array faults{Fault{"wrong_pitches", change_pitches},
                                   Fault{"octave_jumps", change_octaves},
                                   Fault{"timing", change_timing},
                                   Fault{"random_dynamics", change_dynamics},
                                   Fault{"stuck_notes", stick_notes},
                                   Fault{"dropped_notes", drop_notes},
                                   Fault{"random_drums", change_drums},
                                   Fault{"shuffled_bars", shuffle_bars},
                                   Fault{"slipping_pulse", slip_pulse},
                                   Fault{"key_jumps", change_keys},
                                   Fault{"loop", loop_bars},
                                   Fault{"backwards", in_some_pieces<reverse_time>},
                                   Fault{"late_track", in_some_pieces<delay_melody>},
                                   Fault{"track_in_other_key", in_some_pieces<transpose_melody>},
                                   Fault{"wrong_register", in_some_pieces<lower_register>},
                                   Fault{"noise", in_some_pieces<randomise_notes>}};

} // namespace rostrum::controls
