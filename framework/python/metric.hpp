#pragma once

#include "python/values.hpp"

#include <rostrum/engine.hpp>

namespace rostrum::python {

/// Makes a plugin of an object that has the attributes of `rostrum.Metric`, and a method `measure`
/// from a `Score` to a list of numbers. The object must outlive the plugin's use.
LinkedPlugin plugin_of(nb::handle metric);

} // namespace rostrum::python
