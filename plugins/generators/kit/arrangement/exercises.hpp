#pragma once

#include "kit/arrangement/draft.hpp"

#include <rostrum/random.hpp>

namespace rostrum::generators::arrangement {

/// Makes the melody the one given track.
void give_melody(Commission& commission);

/// What a training excerpt of about `length` tokens asks of a whole song: a random place in a
/// random task. A song whose melody is given is only ever accompanied.
Commission draw_exercise(Commission whole, Random& random, std::size_t length);

} // namespace rostrum::generators::arrangement
