#include "faults/faults.hpp"
#include "kept_pieces.hpp"

#include <rostrum/generator.hpp>

namespace rostrum::controls {

struct Copier {
    static constexpr About about{
        .name = "copier",
        .summary = "Writes training pieces back unchanged.",
        .details =
            "It scores like real music on every feature, so only the copy audit can expose it.",
        .role = "control"};

    struct Sampling {};

    static void sample(const Sampling& /*sampling*/, const SampleJob& job) {
        emit_changed(job, [](Score& /*score*/, Random& /*random*/) {});
    }
};

struct ShuffledBars {
    static constexpr About about{.name = "shuffled_bars",
                                 .summary =
                                     "Writes training pieces with their bars in random order.",
                                 .details = "Every bar is real and the form is gone. A metric that "
                                            "cannot tell it from real music does not "
                                            "measure form.",
                                 .role = "control"};

    struct Sampling {};

    static void sample(const Sampling& /*sampling*/, const SampleJob& job) {
        emit_changed(job, [](Score& score, Random& random) { shuffle_bars(score, 1, random); });
    }
};

struct RandomNotes {
    static constexpr About about{
        .name = "random_notes",
        .summary = "Writes notes at random: the floor that any model should beat.",
        .details = "Each piece takes the length, tempo, metre, tracks, note counts and pitch "
                   "ranges of a training "
                   "piece. Pitches are uniform, onsets are uniform over sixteenths, and lengths "
                   "run from one to "
                   "eight sixteenths.",
        .role = "control"};

    struct Sampling {};

    static void sample(const Sampling& /*sampling*/, const SampleJob& job) {
        emit_changed(job, randomise_notes);
    }
};

struct Damage {
    static constexpr About about{
        .name = "damage",
        .summary = "Writes training pieces with one fault, to a chosen degree.",
        .details =
            "Sweep it to see which metrics notice. The page on controls describes each fault.",
        .role = "control"};

    struct Sampling {
        std::string fault = "wrong_pitches";
        double degree = 0.25;
        static constexpr std::tuple params{
            param(&Sampling::fault, "fault", "What to spoil")
                .choices("wrong_pitches,octave_jumps,timing,random_dynamics,stuck_notes,dropped_"
                         "notes,random_drums,shuffled_bars,slipping_pulse,key_jumps,loop,backwards,"
                         "late_track,track_in_other_key,wrong_register,noise,collapse"),
            param(&Sampling::degree, "degree", "The share of notes, bars or pieces that it touches")
                .range(0, 1)};
    };

    static void sample(const Sampling& sampling, const SampleJob& job) {
        const auto* fault = std::ranges::find(faults, sampling.fault, &Fault::name);
        const auto spoil = [&](Score& score, Random& random) {
            if (fault != faults.end()) fault->spoil(score, sampling.degree, random);
        };
        emit_changed(job, spoil, sampling.fault == "collapse" ? sampling.degree : 0);
    }
};

} // namespace rostrum::controls

using namespace rostrum::controls;

ROSTRUM_PLUGINS(KeepsPieces<Copier>, KeepsPieces<ShuffledBars>, KeepsPieces<RandomNotes>,
                KeepsPieces<Damage>)
