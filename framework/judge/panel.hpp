#pragma once

#include <registry/fitted_metric.hpp>
#include <rostrum/score.hpp>

namespace rostrum::judge {

/// A metric that has a say in the score.
struct PanelMember {
    std::string label;
    registry::Configured plugin;
    /// False for a metric that may depend on the key. It is then given each piece moved to C.
    bool ignores_key = false;

    /// What is said of a value that lies far above real music's, or far below.
    std::string complaint(bool is_above) const;
};

/// One number of a metric's value.
struct Column {
    /// Indices into the panel's members and aspects.
    std::size_t member = 0;
    std::size_t aspect = 0;
    /// The columns of one metric weigh 1 together.
    float weight = 1;
    float tolerance = 0;
    int worse = 0;
    bool counts_bars = false;
};

/// What the panel makes of a piece or an excerpt before any model is fitted.
struct Observation {
    /// From the first onset to the end.
    double quarters = 0;
    /// Whether its onsets keep to no grid.
    bool is_free = false;
    /// Equal for duplicates and for pieces of one origin, and often for versions of one piece.
    std::uint64_t family = 0;
    /// A value for each column, NaN where undefined. Those of fitted metrics are still to come.
    std::vector<float> values;
    /// The events of each fitted metric, one after another, and where those of each end.
    std::vector<std::uint16_t> cells;
    std::vector<std::uint32_t> ends;

    std::span<const std::uint16_t> events(std::size_t fitted) const {
        return std::span(cells).first(ends[fitted]).subspan(fitted == 0 ? 0 : ends[fitted - 1]);
    }
};

/// The metrics through which the judge hears a piece. Many threads may use it at once.
class Panel {
public:
    explicit Panel(std::vector<PanelMember> members);

    const std::vector<PanelMember>& members() const { return members_; }
    const std::vector<Column>& columns() const { return columns_; }
    /// Those that its members declare, in the manual's order.
    const std::vector<std::string>& aspects() const { return aspects_; }

    template <class Handle> struct PlacedMetric {
        Handle metric;
        std::size_t first_column;
        bool ignores_key;
        /// Only the metrics of the ensemble hear the tracks that a generator was given.
        bool hears_given;
    };
    const std::vector<PlacedMetric<registry::Metric>>& plain() const { return plain_; }
    const std::vector<PlacedMetric<registry::FittedMetric>>& fitted() const { return fitted_; }

    Observation observe(const Piece& whole) const;

private:
    std::vector<PanelMember> members_;
    std::vector<std::string> aspects_;
    std::vector<Column> columns_;
    std::vector<PlacedMetric<registry::Metric>> plain_;
    std::vector<PlacedMetric<registry::FittedMetric>> fitted_;
};

/// Where a piece's first note starts.
Tick first_onset(const Piece& piece);

} // namespace rostrum::judge
