#include "fluidsynth.hpp"

#include <rostrum/music/edit.hpp>

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <mutex>
#include <queue>

#include "library.hpp"

namespace rostrum::sound {
namespace {

struct Settings;
struct SoundFont;
struct Voice;

/// FluidSynth starts and stops notes between blocks of so many frames.
constexpr std::size_t block = 64;
constexpr std::size_t second = frames_per_second / block * block;
constexpr int drum_bank = 128;
constexpr int drum_channel = 9;
/// SoundFont generators: the timecents in which a released voice falls by 96 dB, and its centibels.
constexpr int release_time = 38;
constexpr int attenuation = 48;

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
    ROSTRUM_IMPORT(fluid_synth_get_voicelist, void(Synth*, Voice**, int, int));
    ROSTRUM_IMPORT(fluid_voice_gen_get, float(Voice*, int));
    ROSTRUM_IMPORT(fluid_voice_gen_incr, void(Voice*, int, float));
    ROSTRUM_IMPORT(fluid_voice_update_param, void(Voice*, int));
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

/// The second half of a release is lost under the reverberation, yet costs as much as the first. So
/// there a note is muted, which takes a block and makes no click, and then dropped.
struct Event {
    enum Kind : std::uint8_t { start, release, mute, drop };

    std::size_t frame = 0;
    Kind kind = start;
    unsigned note = 0;

    auto operator<=>(const Event&) const = default;
};

using Events = std::priority_queue<Event, std::vector<Event>, std::greater<>>;

std::size_t frames_in(double seconds) {
    return block * static_cast<std::size_t>(std::lround(seconds * frames_per_second / block));
}

Events events_of(const Piece& piece) {
    Events events;
    for (unsigned index = 0; const Note& note : piece.all_notes()) {
        events.push({frames_in(piece.seconds(note.start)), Event::start, index});
        events.push({frames_in(piece.seconds(note.end)), Event::release, index++});
    }
    return events;
}

std::vector<Voice*> voices_of(Synth* synth, unsigned note) {
    std::array<Voice*, 32> voices{};
    fluid().fluid_synth_get_voicelist(synth, voices.data(), voices.size(), static_cast<int>(note));
    return {voices.begin(), std::ranges::find(voices, nullptr)};
}

std::size_t half_a_release(Synth* synth, unsigned note) {
    double seconds = 0;
    for (Voice* voice : voices_of(synth, note))
        seconds =
            std::fmax(seconds, std::exp2(fluid().fluid_voice_gen_get(voice, release_time) / 1200));
    // FluidSynth holds every note for 10 ms, and takes at least 16 ms to release it.
    return frames_in(0.02 + (seconds / 2));
}

void adjust(Synth* synth, unsigned note, int generator, float amount) {
    for (Voice* voice : voices_of(synth, note)) {
        fluid().fluid_voice_gen_incr(voice, generator, amount);
        fluid().fluid_voice_update_param(voice, generator);
    }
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
    Events events = events_of(piece);

    // A synthesiser that had played before would start its reverberation in another phase.
    const OwnedSynth synth = new_synth();
    constexpr std::size_t longest_decay = 8 * second;
    samples_.clear();
    const std::size_t latest = frames_in(piece.seconds(piece.end())) + longest_decay;
    samples_.reserve(2 * (latest + second));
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
    constexpr std::size_t most_waiting = 64;
    // The last notes die away in full.
    for (std::size_t waiting = 0, unended = score.notes.size(); unended > 0;) {
        const Event event = events.top();
        events.pop();
        const std::size_t due =
            waiting < most_waiting ? event.frame : std::max(event.frame, now() + block);
        for (; now() < due; waiting = 0) advance(std::min(due - now(), second));
        const Note& note = score.notes[event.note];
        switch (event.kind) {
        case Event::start:
            // Each note is a voice group of its own, so no unison or 17th track cuts it off.
            fluid().fluid_synth_start(synth.get(), event.note, presets[note.track], 0,
                                      score.tracks[note.track].is_drums ? drum_channel : 0,
                                      note.pitch, note.velocity);
            ++waiting;
            break;
        case Event::release:
            fluid().fluid_synth_stop(synth.get(), event.note);
            events.push({now() + half_a_release(synth.get(), event.note), Event::mute, event.note});
            --unended;
            break;
        case Event::mute:
            adjust(synth.get(), event.note, attenuation, 1440);
            events.push({now() + block, Event::drop, event.note});
            break;
        case Event::drop: adjust(synth.get(), event.note, release_time, -20000); break;
        }
    }
    while (!is_silent(advance(64 * block)) && now() < latest) {
    }
    return samples_;
}

} // namespace rostrum::sound
