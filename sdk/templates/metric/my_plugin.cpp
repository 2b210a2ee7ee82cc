#include <rostrum/metric.hpp>

struct MyPlugin {
    static constexpr rostrum::About about{
        .name = "my_plugin", .version = 1, .summary = "Share of melodic steps that are leaps."};

    int min_leap = 3;
    static constexpr std::tuple params{
        rostrum::param(&MyPlugin::min_leap, "min_leap", "In semitones.").range(1, 24)};

    std::optional<double> operator()(const rostrum::Piece& piece) const {
        double steps = 0;
        double leaps = 0;
        for (const rostrum::Track& track : piece.tracks()) {
            const auto onsets = track.onsets(); // a chord is one onset
            for (std::size_t i = 1; i < onsets.size(); ++i, ++steps) {
                const int step = track.top(onsets[i]).pitch - track.top(onsets[i - 1]).pitch;
                if (std::abs(step) >= min_leap) ++leaps;
            }
        }
        if (steps == 0) return std::nullopt; // undefined, which is not zero
        return leaps / steps;
    }
};

ROSTRUM_PLUGINS(MyPlugin)
