#pragma once

#include <rostrum/host.hpp>
#include <rostrum/score.hpp>

#include <filesystem>
#include <memory>

#include "audio.hpp"

namespace rostrum::sound {

struct Synth;
struct Preset;
using OwnedSynth = std::unique_ptr<Synth, void (*)(Synth*)>;

/// Throws an `Error` that says how to get FluidSynth, unless it can be loaded.
void load_fluidsynth();

/// Plays pieces on a SoundFont, for one thread at a time. All that are open on one file share its
/// samples.
class Player {
public:
    explicit Player(const std::filesystem::path& soundfont);

    /// The sound from time 0 until the last note has died away, which may pass full scale. It
    /// lasts until the next call, and does not depend on earlier ones.
    Samples play(Score score, const Host& host);

private:
    Preset* preset_for(const Score::Part& track) const;

    std::filesystem::path soundfont_;
    /// It holds the SoundFont, and plays nothing.
    OwnedSynth holder_;
    std::vector<float> samples_;
};

} // namespace rostrum::sound
