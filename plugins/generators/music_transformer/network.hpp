#pragma once

#include "kit/networks/sequence_network.hpp"
#include "music_transformer/model/shape.hpp"

namespace rostrum::generators::transformer {

std::shared_ptr<SequenceNetwork> make_transformer(const TransformerShape& shape,
                                                  const Dropout& dropout);

} // namespace rostrum::generators::transformer
