#pragma once

#include "python/values.hpp"

#include <rostrum/requests.hpp>

namespace rostrum::python {

using Item = Pieces::Items::value_type;

/// Takes a name with a `Score`, or with an extension and bytes.
Item item_of(nb::handle item);

/// Takes a `Pieces` as it is, or a pair of a name and a source. The source is a path, or a list
/// of items.
Pieces set_of(nb::handle set);

void bind_pieces(nb::module_& module);

} // namespace rostrum::python
