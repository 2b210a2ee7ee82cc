#pragma once

#include "graph/node_type.hpp"

#include <rostrum/error.hpp>

namespace rostrum::graph {

/// Throws if `name` is one of our generators that this installation was made without.
inline void refuse_if_absent(const Installation& installation, const std::string& name) {
    if (installation.plugins.find(name)) return;
    for (const Value& neural : installation.defaults["neural_generators"].items()) {
        if (neural.text() != name) continue;
        throw UsageError(name + " is a neural generator, and those are not installed. With torch "
                                "installed, run `./run wheel neural` in a clone of Rostrum, and "
                                "`pip install build/wheel/*.whl`");
    }
}

} // namespace rostrum::graph
