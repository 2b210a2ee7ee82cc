#include "fluidsynth.hpp"

#include <rostrum/music/edit.hpp>

#include <fmt/format.h>

#include <cmath>
#include <mutex>

#include "library.hpp"

namespace rostrum::sound {
namespace {

struct Settings;
struct SoundFont;

/// FluidSynth starts and stops notes between blocks of so many frames.
constexpr std::size_t block = 64;
constexpr std::size_t second = frames_per_second / block * block;
constexpr int drum_bank = 128;
constexpr int drum_channel = 9;

struct Fluid : Library {
    Fluid()
        : Library("libfluidsynth.so.3",
                  "rendering needs FluidSynth 2.2 or later: `./run build` fetches it in a "
                  "checkout; elsewhere install conda-forge's `fluidsynth`, or `libfluidsynth3` on "
                  "Debian and Ubuntu") {
        // New settings would otherwise probe for sound cards and servers.
        const char* none = nullptr;
        fluid_audio_driver_register(&none);
        settings = new_fluid_settings();
        fluid_audio_driver_register(nullptr);
        fluid_settings_setnum(settings, "synth.sample-rate", frames_per_second);
        fluid_settings_setnum(settings, "synth.gain", 1);
        fluid_settings_setint(settings, "synth.lock-memory", 0);
        fluid_settings_setint(settings, "synth.threadsafe-api", 0);
        fluid_settings_setint(settings, "synth.chorus.active", 0);
    }

    ROSTRUM_IMPORT(fluid_audio_driver_register, int(const char**));
    ROSTRUM_IMPORT(new_fluid_settings, Settings*());
    ROSTRUM_IMPORT(fluid_settings_setint, int(Settings*, const char*, int));
    ROSTRUM_IMPORT(fluid_settings_setnum, int(Settings*, const char*, double));
    ROSTRUM_IMPORT(new_fluid_synth, Synth*(Settings*));
    ROSTRUM_IMPORT(delete_fluid_synth, void(Synth*));
    ROSTRUM_IMPORT(fluid_is_soundfont, int(const char*));
    ROSTRUM_IMPORT(fluid_synth_sfload, int(Synth*, const char*, int));
    ROSTRUM_IMPORT(fluid_synth_get_sfont, SoundFont*(Synth*, unsigned));
    ROSTRUM_IMPORT(fluid_sfont_get_preset, Preset*(SoundFont*, int, int));
    ROSTRUM_IMPORT(fluid_synth_start, int(Synth*, unsigned, Preset*, int, int, int, int));
    ROSTRUM_IMPORT(fluid_synth_stop, int(Synth*, unsigned));
    ROSTRUM_IMPORT(fluid_synth_write_float, int(Synth*, int, void*, int, int, void*, int, int));

    Settings* settings = nullptr;
};

const Fluid& fluid() {
    static const Fluid loaded;
    return loaded;
}

OwnedSynth new_synth() {
    // The first synthesiser fills tables that all share.
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    OwnedSynth synth(fluid().new_fluid_synth(fluid().settings), fluid().delete_fluid_synth);
    if (!synth) throw Error("FluidSynth could not start");
    // Its reverberation is set up only by the first such call, and until then gives garbage.
    fluid().fluid_synth_stop(synth.get(), 0);
    return synth;
}

struct Event {
    std::size_t frame = 0;
    bool is_end = false;
    unsigned note = 0;

    auto operator<=>(const Event&) const = default;
};

std::vector<Event> events_of(const Piece& piece) {
    const auto frame_at = [&](Tick tick) {
        return block * static_cast<std::size_t>(
                           std::lround(piece.seconds(tick) * frames_per_second / block));
    };
    std::vector<Event> events;
    for (unsigned index = 0; const Note& note : piece.all_notes()) {
        events.push_back({frame_at(note.start), false, index});
        events.push_back({frame_at(note.end), true, index++});
    }
    std::ranges::sort(events);
    return events;
}

bool is_silent(Samples samples) {
    return std::ranges::all_of(samples, [](float sample) { return std::abs(sample) < 1e-4F; });
}

} // namespace

void load_fluidsynth() {
    fluid();
}

Player::Player(const std::filesystem::path& soundfont)
    : soundfont_(soundfont), holder_(new_synth()) {
    if (fluid().fluid_is_soundfont(soundfont.c_str()) == 0 ||
        fluid().fluid_synth_sfload(holder_.get(), soundfont.c_str(), 0) < 0)
        throw UsageError(soundfont.string() + " is not a SoundFont, or is damaged");
}

/// Like FluidSynth's own player, it takes the first of a bank in place of one that is missing.
Preset* Player::preset_for(const Score::Part& track) const {
    SoundFont* font = fluid().fluid_synth_get_sfont(holder_.get(), 0);
    for (const int program : {int{track.program}, 0}) {
        if (Preset* preset =
                fluid().fluid_sfont_get_preset(font, track.is_drums ? drum_bank : 0, program))
            return preset;
    }
    throw UsageError(fmt::format(
        "{} has no {}; choose a General MIDI SoundFont", soundfont_.string(),
        track.is_drums ? "drums" : fmt::format("instrument for program {}", track.program)));
}

Samples Player::play(Score score, const Host& host) {
    apply_sustain(score);
    const Piece piece = score.view();
    std::vector<Preset*> presets;
    presets.reserve(score.tracks.size());
    for (const Score::Part& track : score.tracks) presets.push_back(preset_for(track));
    const std::vector<Event> events = events_of(piece);

    // A synthesiser that had played before would start its reverberation in another phase.
    const OwnedSynth synth = new_synth();
    constexpr std::size_t longest_decay = 8 * second;
    samples_.clear();
    samples_.reserve(2 * ((events.empty() ? 0 : events.back().frame) + longest_decay + second));
    const auto now = [&] { return samples_.size() / 2; };
    const auto advance = [&](std::size_t frames) {
        host.throw_if_cancelled();
        samples_.resize(samples_.size() + (2 * frames));
        const Samples part = Samples(samples_).last(2 * frames);
        fluid().fluid_synth_write_float(synth.get(), static_cast<int>(frames), part.data(), 0, 2,
                                        part.data(), 1, 2);
        return part;
    };
    // FluidSynth's queue takes only so many new notes between two blocks.
    constexpr int most_waiting = 64;
    for (int waiting = 0; const Event& event : events) {
        const std::size_t due =
            waiting < most_waiting ? event.frame : std::max(event.frame, now() + block);
        for (; now() < due; waiting = 0) advance(std::min(due - now(), second));
        if (event.is_end) {
            fluid().fluid_synth_stop(synth.get(), event.note);
            continue;
        }
        // Each note is a voice group of its own, so neither a unison nor a 17th track cuts it off.
        const Note& note = score.notes[event.note];
        fluid().fluid_synth_start(synth.get(), event.note, presets[note.track], 0,
                                  score.tracks[note.track].is_drums ? drum_channel : 0, note.pitch,
                                  note.velocity);
        ++waiting;
    }
    const std::size_t latest = now() + longest_decay;
    while (!is_silent(advance(64 * block)) && now() < latest) {
    }
    return samples_;
}

} // namespace rostrum::sound
