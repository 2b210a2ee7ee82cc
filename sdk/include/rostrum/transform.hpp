#pragma once

#include <rostrum/plugin.hpp>
#include <rostrum/random.hpp>
#include <rostrum/score.hpp>

#include <functional>

/// A transform is a struct with `about`, optional `params`, and
///
///     void apply(Score&, TransformJob&) const;
///
/// It may change the score, and emits what the piece becomes: nothing, one piece or several. Many
/// threads call one instance.
namespace rostrum {

struct TransformJob {
    /// Seeded for this piece alone, so that no other piece changes what it draws.
    Random random;
    /// Hands a copy of the score to the host.
    std::function<void(Score&)> emit;
};

namespace detail {

template <class T>
concept Transform =
    requires(const T& transform, Score& score, TransformJob& job) { transform.apply(score, job); };

template <Transform T> struct Adapter<T> {
    static constexpr int kind = ROSTRUM_TRANSFORM;
    using Instance = T;

    static void apply(const T& transform, const rostrum_transform_job& raw) {
        Score score{Piece(*raw.piece)};
        TransformJob job{Random(raw.seed), [&](Score& result) {
                             const Piece piece = result.view();
                             throw_if_failed(raw.emit.visit(raw.emit.context, &piece.abi()));
                         }};
        transform.apply(score, job);
    }

    static const void* table() {
        static const rostrum_transform table{
            sizeof(rostrum_transform), [](const void* self, const rostrum_transform_job* job) {
                return to_status([&] { apply(*static_cast<const T*>(self), *job); });
            }};
        return &table;
    }
};

} // namespace detail
} // namespace rostrum
