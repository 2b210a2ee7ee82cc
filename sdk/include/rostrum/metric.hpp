#pragma once

#include <rostrum/findings.hpp>
#include <rostrum/music/bars.hpp>
#include <rostrum/piece.hpp>
#include <rostrum/plugin.hpp>

#include <optional>
#include <string>
#include <vector>

/// A metric is a struct with `about`, optional `params`, and one of these, which sets its scope:
///
///     Result operator()(const Piece&) const;
///     Result operator()(const Piece&, const Bar&) const;
///     Result operator()(const Piece&, const Track&) const;
///     Result operator()(const Piece&, const Track&, const Track&) const;
///
/// `Result` is a `double`, a `std::array` or a `std::vector` of them, or a `std::optional` of
/// those, empty where the metric is undefined. The host averages over bars, tracks or pairs.
/// `Shape shape() const` labels an array, and a vector needs it. Many threads call one instance.
/// With `find`, which findings.hpp describes, it can also point at bars.
namespace rostrum {

/// Columns alone make a vector; with rows, a row-major matrix.
struct Shape {
    std::vector<std::string> rows;
    std::vector<std::string> columns;
};

namespace detail {

template <class M, class... Units>
concept Measures = std::is_invocable_v<const M&, const Piece&, const Units&...>;

template <class M>
concept Metric = Measures<M> || Measures<M, Bar> || Measures<M, Track> || Measures<M, Track, Track>;

template <class T> struct Unwrapped {
    using Type = T;
};
template <class T> struct Unwrapped<std::optional<T>> : Unwrapped<T> {};

/// Calls `take` with the metric's result for each unit of its scope.
template <Metric M, class Take> void measure_units(const M& metric, const Piece& piece, Take take) {
    const auto tracks = piece.tracks();
    if constexpr (Measures<M>) {
        take(metric(piece));
    } else if constexpr (Measures<M, Bar>) {
        for_each_bar(piece, [&](const Bar& bar) { take(metric(piece, bar)); });
    } else if constexpr (Measures<M, Track>) {
        for (const Track& track : tracks) take(metric(piece, track));
    } else {
        for (std::size_t a = 0; a < tracks.size(); ++a) {
            for (const Track& other : tracks.subspan(a + 1)) take(metric(piece, tracks[a], other));
        }
    }
}

template <class M, class... Units>
auto result_of() ->
    typename Unwrapped<std::invoke_result_t<const M&, const Piece&, const Units&...>>::Type;

template <Metric M> auto plain_result() {
    if constexpr (Measures<M>) {
        return decltype(result_of<M>()){};
    } else if constexpr (Measures<M, Bar>) {
        return decltype(result_of<M, Bar>()){};
    } else if constexpr (Measures<M, Track>) {
        return decltype(result_of<M, Track>()){};
    } else {
        return decltype(result_of<M, Track, Track>()){};
    }
}

template <class Result> void send(rostrum_value_sink sink, const Result& result) {
    if constexpr (requires { result.has_value(); }) {
        result ? send(sink, *result) : sink.add(sink.context, nullptr, 0);
    } else if constexpr (std::is_arithmetic_v<Result>) {
        const auto number = static_cast<double>(result);
        sink.add(sink.context, &number, 1);
    } else {
        sink.add(sink.context, result.data(), result.size());
    }
}

template <Metric M> struct Adapter<M> {
    static constexpr int kind = ROSTRUM_METRIC;

    struct Instance {
        explicit Instance(M made) : metric(std::move(made)) {
            using Result = decltype(plain_result<M>());
            if constexpr (requires { metric.shape(); }) {
                shape = metric.shape();
            } else if constexpr (!std::is_arithmetic_v<Result>) {
                static_assert(
                    requires { std::tuple_size<Result>::value; }, "A vector needs shape().");
                for (std::size_t i = 0; i < Result{}.size(); ++i)
                    shape.columns.push_back(std::to_string(i));
            }
            for (const auto& label : shape.rows) rows.push_back(label.c_str());
            for (const auto& label : shape.columns) columns.push_back(label.c_str());
        }
        M metric;
        Shape shape;
        std::vector<const char*> rows;
        std::vector<const char*> columns;
    };

    static const M& metric_of(const void* self) {
        return static_cast<const Instance*>(self)->metric;
    }

    static const void* table() {
        static const rostrum_metric table{
            sizeof(rostrum_metric),
            Measures<M>          ? ROSTRUM_PER_PIECE
            : Measures<M, Bar>   ? ROSTRUM_PER_BAR
            : Measures<M, Track> ? ROSTRUM_PER_TRACK
                                 : ROSTRUM_PER_TRACK_PAIR,
            [](const void* self, const rostrum_piece* piece, rostrum_value_sink sink) {
                return to_status([&] {
                    measure_units(metric_of(self), Piece(*piece),
                                  [&](const auto& result) { send(sink, result); });
                });
            },
            [](const void* self) {
                const auto& [metric, shape, rows, columns] = *static_cast<const Instance*>(self);
                return rostrum_shape{rows.data(), rows.size(), columns.data(), columns.size()};
            },
            nullptr,
            nullptr,
            finder<M, metric_of>()};
        return &table;
    }
};

} // namespace detail
} // namespace rostrum
