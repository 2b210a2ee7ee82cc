#pragma once

#include "python/values.hpp"

#include <rostrum/requests.hpp>

namespace rostrum::python {

/// Takes a `Pieces` as it is, or a pair of a name and a source. The source is a path, or a list
/// that holds a name with a `Score`, or with an extension and bytes, for each piece.
Pieces set_of(nb::handle set);

void bind_pieces(nb::module_& module);

} // namespace rostrum::python
