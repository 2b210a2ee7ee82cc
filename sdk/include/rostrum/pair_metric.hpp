#pragma once

#include <rostrum/pair.hpp>
#include <rostrum/plugin.hpp>

#include <limits>
#include <optional>

/// A pair metric is a struct with `about`, optional `params`, and one of these:
///
///     Result operator()(const Piece& output, const Piece& target) const;
///     Result operator()(const Pair&) const;
///
/// `Result` is a `double`, or a `std::optional` of one that is empty where the metric is undefined.
/// Higher is better, unless `static constexpr Better better` says otherwise. The two pieces may
/// differ in resolution, and either may be empty. Many threads call one instance.
namespace rostrum {

/// `neither` is for a figure that only describes, and is read against the targets' own.
enum class Better : std::uint8_t {
    higher = ROSTRUM_HIGHER_IS_BETTER,
    lower = ROSTRUM_LOWER_IS_BETTER,
    neither = ROSTRUM_NEITHER_IS_BETTER
};

namespace detail {

template <class M>
concept PairMetric = std::is_invocable_v<const M&, const Piece&, const Piece&> ||
                     std::is_invocable_v<const M&, const Pair&>;

template <PairMetric M> struct Adapter<M> {
    static constexpr int kind = ROSTRUM_PAIR_METRIC;
    using Instance = M;

    static constexpr Better better() {
        if constexpr (requires { M::better; }) return M::better;
        return Better::higher;
    }

    static std::optional<double> measure(const M& metric, const Pair& pair) {
        if constexpr (std::is_invocable_v<const M&, const Pair&>) {
            return metric(pair);
        } else {
            return metric(pair.output(), pair.target());
        }
    }

    static const void* table() {
        static const rostrum_pair_metric table{
            sizeof(rostrum_pair_metric), static_cast<std::int32_t>(better()),
            [](const void* self, const rostrum_pair* pair, double* value) {
                return to_status([&] {
                    *value = measure(*static_cast<const M*>(self), Pair(*pair))
                                 .value_or(std::numeric_limits<double>::quiet_NaN());
                });
            }};
        return &table;
    }
};

} // namespace detail
} // namespace rostrum
