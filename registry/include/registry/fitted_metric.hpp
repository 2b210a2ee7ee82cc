#pragma once

#include <registry/handles.hpp>

namespace rostrum::registry {

struct PlacedEvent {
    std::uint16_t cell;
    rostrum_place place;
};

/// A metric that describes a piece as events. Many threads may use one at once.
class FittedMetric : public MetricHandle {
public:
    explicit FittedMetric(Configured plugin);

    rostrum_alphabet alphabet() const { return alphabet_; }
    /// Appends the piece's events, each as its cell in the alphabet.
    void observe(const Piece& piece, std::vector<std::uint16_t>& cells) const;
    /// The events whose places the metric gives.
    std::vector<PlacedEvent> locate(const Piece& piece) const;

private:
    void send_events(const Piece& piece, rostrum_event_sink sink) const;
    void check_cell(std::uint16_t cell, const Piece& piece) const;

    rostrum_alphabet alphabet_;
};

} // namespace rostrum::registry
