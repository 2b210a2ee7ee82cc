#include <registry/activity.hpp>
#include <registry/pair_metric.hpp>

#include <fmt/format.h>

#include <cmath>

namespace rostrum::registry {

int PairMetric::direction() const {
    const std::int32_t better = table<rostrum_pair_metric>().better;
    if (better == ROSTRUM_HIGHER_IS_BETTER) return 1;
    return better == ROSTRUM_LOWER_IS_BETTER ? -1 : 0;
}

double PairMetric::measure(const Pair& pair) const {
    constexpr double no_value = std::numeric_limits<double>::quiet_NaN();
    const Activity activity(manifest().name.c_str(), pair.abi().output->name);
    double value = no_value;
    const rostrum_status status =
        table<rostrum_pair_metric>().measure(instance(), &pair.abi(), &value);
    if (status.code != ROSTRUM_OK) {
        throw_if_failed(status, fmt::format("{} failed on '{}' against '{}': ", manifest().name,
                                            pair.output().name(), pair.target().name()));
    }
    return std::isfinite(value) ? value : no_value;
}

} // namespace rostrum::registry
