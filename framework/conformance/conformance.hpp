#pragma once

#include "graph/node_type.hpp"

namespace rostrum::conformance {

struct Finding {
    std::string check;
    /// Empty if the plugin passed.
    std::string failure;
};

/// Tries a plugin of any kind on odd pieces, and checks that its answer does not change when it is
/// asked again, on other threads or, for metrics, at another resolution.
std::vector<Finding> verify(const registry::Manifest& plugin, const Value& params,
                            const graph::Installation& installation, bool allows_commands);

} // namespace rostrum::conformance
