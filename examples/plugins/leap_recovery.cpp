// A metric that is fitted to the reference: how its tunes go on after a leap.
#include <rostrum/fitted_metric.hpp>
#include <rostrum/music/top_line.hpp>

struct LeapRecovery {
    static constexpr rostrum::About about{.name = "leap_recovery",
                                          .summary = "Surprise at the step that follows a leap.",
                                          .unit = "bits",
                                          .aspects = "melody",
                                          .tolerance = 0.05,
                                          .worse = 1,
                                          .too_high = "The tune goes on oddly after a leap."};

    int min_leap = 5;
    static constexpr std::tuple params{
        rostrum::param(&LeapRecovery::min_leap, "min_leap", "In semitones.").range(3, 24)};

    // The context is the leap's direction, and the symbol the next interval, up to an octave.
    static constexpr rostrum::Alphabet alphabet{.contexts = 2, .symbols = 25};

    void operator()(const rostrum::Piece& piece, rostrum::Events& events) const {
        for (const rostrum::Track& track : piece.tracks()) {
            const auto line = rostrum::top_line(track);
            for (std::size_t i = 2; i < line.size(); ++i) {
                const int leap = line[i - 1].pitch - line[i - 2].pitch;
                const int next = std::clamp(line[i].pitch - line[i - 1].pitch, -12, 12);
                if (std::abs(leap) >= min_leap) events.add(leap > 0 ? 1 : 0, next + 12, line[i]);
            }
        }
    }
};

ROSTRUM_PLUGINS(LeapRecovery)
