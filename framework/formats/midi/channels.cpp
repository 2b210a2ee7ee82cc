#include "formats/midi/channels.hpp"

#include "formats/limits.hpp"
#include "formats/midi/protocol.hpp"

#include <utility>

namespace rostrum::formats::midi {
namespace {

constexpr Tick never = std::numeric_limits<Tick>::max();

/// The first tick after `tick` among the sorted moments that have this key.
Tick next_moment(std::span<const std::pair<std::uint32_t, Tick>> moments, std::uint32_t key,
                 Tick tick) {
    const auto next = std::ranges::upper_bound(moments, std::pair(key, tick));
    return next != moments.end() && next->first == key ? next->second : never;
}

} // namespace

void Channels::clear() {
    addresses_.clear();
    ranges_.clear();
    file_tracks_ = 0;
    is_gs_ = is_xg_ = false;
    controls_.clear();
    sounds_.clear();
    silences_.clear();
    resets_.clear();
    stray_offs_.clear();
    unreleased_.clear();
    offshoots_.clear();
}

void Channels::add(const FileTrack& track, const NotePairing& pairing, Score& score) {
    const unsigned base = track.port * channels;
    const std::size_t first = score.notes.size() - track.ons.size();
    limits::other_events.check(controls_.size() + score.pedal.size() + track.controls.size());
    for (const ChannelEvent& event : track.controls) {
        if (event.number() == control::sustain) [[likely]] {
            // Until `share_pedal`, a pedal event holds its address in place of its track.
            Pedal& added = score.pedal.emplace_back();
            added.tick = event.tick;
            added.track = base + event.channel();
            added.value = event.value();
        } else {
            controls_.push_back(
                {event.tick, base + event.channel(), file_tracks_, event.number(), event.value()});
        }
    }
    for (const ChannelEvent& off : pairing.stray_offs())
        stray_offs_.emplace_back((base * 128) + off.key(), off.tick);
    for (const std::uint32_t index : pairing.unreleased()) unreleased_.push_back(first + index);
    if (!track.ons.empty())
        ranges_.push_back({first, score.notes.size(), file_tracks_, track.channels_with_notes});
    is_gs_ |= track.is_gs;
    is_xg_ |= track.is_xg;
    if (file_tracks_ < UINT16_MAX) ++file_tracks_;
}

void Channels::apply(Score& score) {
    const auto place = [](const Control& control) {
        return std::pair(control.address, control.tick);
    };
    if (!std::ranges::is_sorted(controls_, {}, place))
        std::ranges::stable_sort(controls_, {}, place);
    follow_controls();
    end_notes(score);
    assign_sounds(score);
    share_pedal(score);
}

/// Finds the sounds, silences and resets.
void Channels::follow_controls() {
    constexpr unsigned no_bank = 128;
    Sound sound{.address = UINT32_MAX};
    unsigned bank = no_bank;
    for (const Control& event : controls_) {
        if (event.address != sound.address) {
            sound = {.address = event.address,
                     .is_drums = event.address % channels == drum_channel};
            bank = no_bank;
        }
        if (event.number == control::bank) {
            bank = event.value;
        } else if (event.number == control::program || event.number == control::drum_mode) {
            sound.tick = event.tick;
            sound.file_track = event.file_track;
            sound.is_program_change = event.number == control::program;
            if (!sound.is_program_change) {
                sound.is_drums = event.value != 0;
            } else {
                sound.program = event.value;
                // A bank takes effect here. GS has pitched sounds in the banks of XG's drums.
                const unsigned chosen = std::exchange(bank, no_bank);
                if (chosen == 120 || ((chosen == 126 || chosen == 127) && (is_xg_ || !is_gs_))) {
                    sound.is_drums = true;
                } else if (chosen == 121 || (chosen != no_bank && is_xg_ && !is_gs_)) {
                    sound.is_drums = false;
                }
            }
            sounds_.push_back(sound);
        } else if (event.tick > 0) {
            (event.number == control::reset ? resets_ : silences_)
                .emplace_back(event.address, event.tick);
        }
    }
}

void Channels::end_notes(Score& score) {
    if (!unreleased_.empty()) std::ranges::sort(stray_offs_);
    for (const std::size_t index : unreleased_) {
        Note& note = score.notes[index];
        const std::uint32_t address = addresses_[note.track];
        const Tick end =
            std::min(next_moment(stray_offs_, (address * 128) + note.pitch, note.start),
                     next_moment(silences_, address, note.start));
        if (end != never) note.end = end;
    }
    if (silences_.empty()) return;
    for (const auto& [first, end, file_track, channels_used] : ranges_) {
        // The notes of a range are in order, so each channel's next silence is seldom looked up.
        std::array<Tick, channels> silence{};
        for (Note& note : std::span(score.notes).subspan(first, end - first)) {
            const std::uint32_t address = addresses_[note.track];
            Tick& next = silence[address % channels];
            if (next <= note.start) next = next_moment(silences_, address, note.start);
            note.end = std::min(note.end, next);
        }
    }
}

std::pair<Channels::Sound, Tick> Channels::sound_at(std::uint32_t address, Tick tick,
                                                    unsigned file_track) const {
    const auto after = [&](Tick at, unsigned track) {
        return std::ranges::upper_bound(
            sounds_, std::tuple(address, at, track), {}, [](const Sound& sound) {
                return std::tuple(sound.address, sound.tick, unsigned{sound.file_track});
            });
    };
    const auto next = after(tick, UINT16_MAX);
    const Tick until = next != sounds_.end() && next->address == address ? next->tick : never;
    if (next == sounds_.begin() || next[-1].address != address)
        return {{.is_drums = address % channels == drum_channel}, until};
    Sound sound = next[-1];
    // Of programs on one tick, a track keeps its own: files with many tracks reuse channels so.
    if (const auto own = after(sound.tick, file_track);
        own != sounds_.begin() && own[-1].address == address && own[-1].tick == sound.tick &&
        own[-1].file_track == file_track && own[-1].is_program_change) {
        sound.program = own[-1].program;
    }
    return {sound, until};
}

void Channels::assign_sounds(Score& score) {
    has_sound_.assign(score.tracks.size(), false);
    for (const auto& [first, end, file_track, channels_used] : ranges_) {
        const std::span<Note> notes = std::span(score.notes).subspan(first, end - first);
        unsigned unsettled = channels_used;
        std::array<Tick, channels> until{};
        std::array<std::uint32_t, channels> track{};
        for (Note& note : notes) {
            const std::uint32_t address = addresses_[note.track];
            const unsigned channel = address % channels;
            if (note.start >= until[channel]) [[unlikely]] {
                const auto [sound, next] = sound_at(address, note.start, file_track);
                until[channel] = next;
                track[channel] = track_for(note.track, sound, score);
                if (next > notes.back().start && track[channel] == note.track)
                    unsettled &= ~(1U << channel);
                if (unsettled == 0) break;
            }
            note.track = track[channel];
        }
    }
}

/// A track has the sound of its first note, and each other sound gets a track of its own.
std::uint32_t Channels::track_for(std::uint32_t first_track, const Sound& sound, Score& score) {
    Score::Part& first = score.tracks[first_track];
    if (!has_sound_[first_track]) {
        has_sound_[first_track] = true;
        first.program = sound.program;
        first.is_drums = sound.is_drums;
    }
    // A change of drum kit is no change of instrument.
    if (first.is_drums == sound.is_drums && (sound.is_drums || first.program == sound.program))
        return first_track;
    const auto [offshoot, is_new] =
        offshoots_.try_emplace({first_track, sound.is_drums ? -1 : sound.program},
                               static_cast<std::uint32_t>(score.tracks.size()));
    if (is_new) {
        Score::Part part = first;
        part.program = sound.program;
        part.is_drums = sound.is_drums;
        score.tracks.push_back(std::move(part));
        addresses_.push_back(addresses_[first_track]);
        limits::tracks.check(score.tracks.size());
    }
    return offshoot->second;
}

void Channels::share_pedal(Score& score) const {
    if (score.pedal.empty()) return;
    // Pedal can be half of a piano file, and there one track has all of it.
    const std::uint32_t only = score.pedal.front().track;
    if (resets_.empty() && std::ranges::count(addresses_, only) == 1 &&
        std::ranges::all_of(score.pedal, [&](const Pedal& move) { return move.track == only; })) {
        const auto track =
            static_cast<std::uint32_t>(std::ranges::find(addresses_, only) - addresses_.begin());
        for (Pedal& move : score.pedal) move.track = track;
        return;
    }
    std::vector<Pedal> moves;
    moves.reserve(resets_.size() + score.pedal.size());
    constexpr std::uint8_t reset = 255;
    for (const auto& [address, tick] : resets_) moves.push_back({tick, address, reset});
    moves.insert(moves.end(), score.pedal.begin(), score.pedal.end());
    const auto place = [](const Pedal& move) { return Moment(move.track, move.tick); };
    if (!std::ranges::is_sorted(moves, {}, place)) std::ranges::stable_sort(moves, {}, place);
    score.pedal.clear();
    std::size_t handled = 0;
    for (std::uint32_t track = 0; track < addresses_.size(); ++track) {
        const auto own = std::ranges::equal_range(moves, addresses_[track], {}, &Pedal::track);
        limits::other_events.check(handled += own.size());
        std::uint8_t depth = 0;
        for (const Pedal& move : own) {
            if (move.value == reset && depth == 0) continue;
            depth = move.value == reset ? 0 : move.value;
            score.pedal.push_back({move.tick, track, depth});
        }
    }
}

} // namespace rostrum::formats::midi
