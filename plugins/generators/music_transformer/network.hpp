#pragma once

#include "kit/networks/network.hpp"
#include "music_transformer/shape.hpp"

namespace rostrum::generators::transformer {

std::shared_ptr<Network> make_transformer(const TransformerShape& shape, const Dropout& dropout);

} // namespace rostrum::generators::transformer
