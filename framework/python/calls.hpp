#pragma once

#include "python/values.hpp"

namespace rostrum::python {

/// Binds `Engine`, whose calls release the GIL, and what they take and return.
void bind_calls(nb::module_& module);

} // namespace rostrum::python
