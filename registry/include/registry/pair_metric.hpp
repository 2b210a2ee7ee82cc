#pragma once

#include <registry/handles.hpp>
#include <rostrum/pair.hpp>

namespace rostrum::registry {

/// Many threads may use one at once.
class PairMetric : public Handle {
public:
    using Handle::Handle;
    /// 1 if higher values are better, -1 if lower ones are, and 0 if the metric only describes.
    int direction() const;
    /// NaN if it is undefined.
    double measure(const Pair& pair) const;
};

} // namespace rostrum::registry
