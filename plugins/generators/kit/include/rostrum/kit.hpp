#pragma once

/// The generator kit, in the namespace `rostrum::generators`. Link `Rostrum::kit` to use it.

#include "kit/generator/sequence_generator.hpp"
#include "kit/layers/layers.hpp"
#include "kit/networks/network.hpp"
#include "kit/networks/token_lstm.hpp"
#include "kit/weights/weights.hpp"
