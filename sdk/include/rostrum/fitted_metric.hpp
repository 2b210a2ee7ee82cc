#pragma once

#include <rostrum/findings.hpp>
#include <rostrum/piece.hpp>
#include <rostrum/plugin.hpp>

#include <array>

/// A fitted metric is a struct with `about`, optional `params`, and:
///
///     static constexpr Alphabet alphabet{.contexts = 12, .symbols = 12};  // or a const function
///     void operator()(const Piece&, Events&) const;
///
/// It describes a piece as events: symbols, each in a context. The host counts the events of the
/// reference, and a piece's value is its mean surprise in bits, or undefined without an event. The
/// metric never sees the counts, and the host scores no piece by counts that hold it. If events
/// have places, the host points at the bars that surprise most, in the words of `about.too_high`.
namespace rostrum {

/// `contexts` times `symbols` is 65,536 at most.
using Alphabet = rostrum_alphabet;

class Events {
public:
    Events(Alphabet alphabet, rostrum_event_sink sink) : alphabet_(alphabet), sink_(sink) {}

    /// Both count from 0.
    void add(std::uint32_t context, std::uint32_t symbol) {
        cells_[count_++] = cell_of(context, symbol);
        if (count_ == cells_.size()) [[unlikely]]
            flush();
    }
    /// `place` is a `Place`, a note or a bar, or a function that gives one when the host asks.
    template <class Where>
    void add(std::uint32_t context, std::uint32_t symbol, const Where& place) {
        if (!sink_.add_at) [[likely]]
            return add(context, symbol);
        if constexpr (std::is_invocable_v<Where>) {
            add_at(cell_of(context, symbol), place());
        } else {
            add_at(cell_of(context, symbol), place);
        }
    }
    void flush() { sink_.add(sink_.context, cells_.data(), std::exchange(count_, 0)); }

private:
    std::uint16_t cell_of(std::uint32_t context, std::uint32_t symbol) const {
        if (context >= alphabet_.contexts || symbol >= alphabet_.symbols) [[unlikely]]
            refuse(context, symbol);
        return static_cast<std::uint16_t>(context * alphabet_.symbols + symbol);
    }
    void add_at(std::uint16_t cell, const Place& place) const {
        sink_.add_at(sink_.context, cell, &place);
    }
    [[noreturn]] static void refuse(std::uint32_t context, std::uint32_t symbol) {
        throw Error("the symbol " + std::to_string(static_cast<int>(symbol)) + " in the context " +
                    std::to_string(static_cast<int>(context)) + " lies outside the alphabet");
    }

    Alphabet alphabet_;
    rostrum_event_sink sink_;
    std::size_t count_ = 0;
    std::array<std::uint16_t, 1024> cells_;
};

namespace detail {

template <class M>
concept FittedMetric = requires { &M::alphabet; };

template <FittedMetric M> struct Adapter<M> {
    static constexpr int kind = ROSTRUM_METRIC;
    using Instance = M;

    static Alphabet alphabet_of(const void* self) {
        if constexpr (std::is_invocable_v<decltype(&M::alphabet), const M&>) {
            return static_cast<const M*>(self)->alphabet();
        } else {
            return M::alphabet;
        }
    }

    static const M& metric_of(const void* self) { return *static_cast<const M*>(self); }

    static const void* table() {
        static const rostrum_metric table{
            .size = sizeof(rostrum_metric),
            .scope = ROSTRUM_PER_PIECE,
            // A host that knows no fitted metrics calls this.
            .measure =
                [](const void*, const rostrum_piece*, rostrum_value_sink) {
                    return rostrum_status{ROSTRUM_FAILED, "it must be fitted to a reference"};
                },
            .shape = nullptr,
            .alphabet = alphabet_of,
            .observe =
                [](const void* self, const rostrum_piece* piece, rostrum_event_sink sink) {
                    return to_status([&] {
                        Events events(alphabet_of(self), sink);
                        metric_of(self)(Piece(*piece), events);
                        events.flush();
                    });
                },
            .find = finder<M, metric_of>()};
        return &table;
    }
};

} // namespace detail
} // namespace rostrum
