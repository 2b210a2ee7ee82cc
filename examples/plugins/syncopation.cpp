// A metric whose scope is the bar: the host finds the barlines and averages.
#include <rostrum/metric.hpp>

struct Syncopation {
    static constexpr rostrum::About about{
        .name = "syncopation",
        .version = 1,
        .summary = "Share of a bar's notes that start off a quarter and are held over the next.",
        .aspects = "rhythm"};

    std::optional<double> operator()(const rostrum::Piece& piece, const rostrum::Bar& bar) const {
        if (bar.notes.empty()) return std::nullopt;
        const rostrum::Tick quarter = piece.ticks_per_quarter();
        const auto held_over = std::ranges::count_if(bar.notes, [&](const rostrum::Note& note) {
            const rostrum::Tick late = (note.start - bar.start) % quarter;
            return late > 0 && late + rostrum::length(note) > quarter;
        });
        return static_cast<double>(held_over) / static_cast<double>(bar.notes.size());
    }
};

ROSTRUM_PLUGINS(Syncopation)
