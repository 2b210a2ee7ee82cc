#pragma once

#include "python/values.hpp"

#include <rostrum/engine.hpp>

/// Python functions as plugins. `about` is a `rostrum.Metric` or its like, and `work` stands for
/// its method `_work`. That is borrowed, so that a thread without the GIL may destroy the plugin.
namespace rostrum::python {

LinkedPlugin metric_plugin(nb::handle about, nb::handle work);
LinkedPlugin pair_metric_plugin(nb::handle about, nb::handle work);
LinkedPlugin generator_plugin(nb::handle about, nb::handle work);

/// Takes a pair of `about` and `work`, of any kind.
LinkedPlugin plugin_of(nb::handle pair);

/// Runs `body` with the GIL. Python's exceptions need the GIL, so they leave as the library's.
template <class Body> auto in_python(Body body) {
    const nb::gil_scoped_acquire gil;
    try {
        return body();
    } catch (const nb::python_error& error) {
        throw Error(text_of(nb::str(error.value())));
    }
}

} // namespace rostrum::python
