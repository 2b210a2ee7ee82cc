#include "formats/midi/track_decoder.hpp"

#include "formats/limits.hpp"
#include "formats/midi/protocol.hpp"
#include "formats/text.hpp"

namespace rostrum::formats::midi {
namespace {

/// The fast loop runs over this many bytes between checks for room and limits.
constexpr std::size_t stride = 1U << 12U;
constexpr std::size_t shortest_event = 3;

/// Field by field: a copy of the whole would wait for these stores to finish.
void store(ChannelEvent& event, Tick tick, std::size_t link, std::uint32_t message) {
    event.tick = tick;
    event.link = static_cast<std::uint32_t>(link);
    event.message = message;
}

/// 1 or 0, given the status of an on or an off.
unsigned starts_note(unsigned status, unsigned velocity) {
    return (status >> 4U) & static_cast<unsigned>(velocity != 0);
}

/// 1 for the controllers that change what a channel plays, and 0 for the rest.
constexpr auto kept_controllers = [] {
    std::array<std::uint8_t, 128> kept{};
    std::fill(kept.begin() + control::all_sound_off, kept.end(), 1);
    kept[control::bank] = kept[control::sustain] = 1;
    kept[control::local] = 0;
    return kept;
}();

unsigned is_kept_control(unsigned status, unsigned number) {
    return kept_controllers[number] & static_cast<unsigned>((status & 0xF0U) == status::controller);
}

} // namespace

const FileTrack& TrackDecoder::decode(std::string_view events, Tick start, const Header& header,
                                      Score& score) {
    rest_ = events;
    running_status_ = 0;
    ons_.count = offs_.count = controls_.count = 0;
    track_ = {};
    track_.end = start;
    const Tick last_tick =
        static_cast<Tick>(limits::quarters.most) * header.ticks_per_quarter / header.tick_scale;
    while (!rest_.empty()) {
        for (Events* kind : {&ons_, &offs_, &controls_}) {
            kind->reserve_more((std::min(rest_.size(), stride) / shortest_event) + 2);
        }
        decode_common_events();
        decode_any_event(header, score);
        limits::notes.check(std::max(ons_.count, offs_.count / 2));
        limits::other_events.check(controls_.count);
        if (track_.end > last_tick) limits::quarters.refuse();
    }
    track_.ons = ons_.filled();
    track_.offs = offs_.filled();
    track_.controls = controls_.filled();
    return track_;
}

void TrackDecoder::Events::reserve_more(std::size_t more) {
    if (count + more > room.size()) room.resize(count + more);
}

/// Notes and controllers after a delta of one or two bytes are nearly all of a file. The length of
/// the delta and on against off are each a coin toss, so neither is a branch. Running status is
/// one, since a guess lets the processor find the next event sooner.
void TrackDecoder::decode_common_events() {
    constexpr std::size_t longest_event = 5;
    if (rest_.size() <= longest_event) return;
    const auto* const first = reinterpret_cast<const std::uint8_t*>(rest_.data());
    const std::uint8_t* const stop = first + std::min(rest_.size() - longest_event, stride);
    const std::uint8_t* at = first;
    ChannelEvent* const ons = ons_.room.data();
    std::size_t on_count = ons_.count;
    ChannelEvent* off = &offs_.room[offs_.count];
    ChannelEvent* kept = &controls_.room[controls_.count];
    unsigned running = running_status_;
    unsigned sounded = track_.channels_with_notes;
    Tick tick = track_.end;
    while (at < stop) {
        const unsigned lead = at[0];
        const std::size_t long_delta = lead >> 7U;
        const unsigned delta_end = at[long_delta];
        const std::uint8_t* next = at + 3 + long_delta;
        unsigned status = running;
        if (next[-2] >= status::note_off) status = (next++)[-2];
        const unsigned number = next[-2];
        const unsigned value = next[-1];
        const unsigned delta =
            delta_end + (((lead & 0x7FU) << 7U) & -static_cast<unsigned>(long_delta));
        if (((delta_end | number | value) & 0x80U) != 0) [[unlikely]] {
            break;
        }
        const std::uint32_t message = ChannelEvent::pack(status % channels, number, value);
        if (status - status::note_off < 2 * channels) [[likely]] {
            const unsigned is_on = starts_note(status, value);
            store(ons[on_count], tick + delta, 0, message);
            store(*off, tick + delta, on_count, message);
            on_count += is_on;
            off += 1 - is_on;
            sounded |= is_on << (status % channels);
        } else if (status - status::key_pressure < 2 * channels ||
                   status - status::pitch_bend < channels) {
            store(*kept, tick + delta, 0, message);
            kept += is_kept_control(status, number);
        } else {
            break;
        }
        tick += delta;
        running = status;
        at = next;
    }
    rest_.remove_prefix(static_cast<std::size_t>(at - first));
    ons_.count = on_count;
    offs_.count = static_cast<std::size_t>(off - offs_.room.data());
    controls_.count = static_cast<std::size_t>(kept - controls_.room.data());
    running_status_ = running;
    track_.channels_with_notes = sounded;
    track_.end = tick;
}

void TrackDecoder::decode_any_event(const Header& header, Score& score) {
    if (rest_.size() < 3 && rest_.find_first_not_of('\0') == std::string_view::npos) {
        rest_ = {}; // Padding where the end-of-track event should be.
        return;
    }
    track_.end += static_cast<Tick>(take_quantity());
    const bool has_status = rest_.empty() || big_endian(rest_.substr(0, 1)) >= status::note_off;
    const unsigned status = has_status ? big_endian(take(1)) : running_status_;
    if (status == 0) throw FormatError("damaged: a track has data with no status byte before it");
    if (status < status::sysex) {
        running_status_ = status;
        decode_channel_event();
    } else if (status == status::meta) {
        decode_meta_event(header, score);
    } else if (status == status::sysex) {
        decode_system_exclusive(take(take_quantity()));
    } else if (status == status::escape) {
        take(take_quantity());
    } else if (status <= status::song_select) {
        take(status == status::song_position ? 2 : 1);
    }
}

void TrackDecoder::decode_channel_event() {
    const unsigned status = running_status_;
    const unsigned channel = status % channels;
    const unsigned number = take_data_byte();
    if (status >= status::program && status < status::pitch_bend) {
        if (status - channel == status::program)
            add_event(controls_, channel, control::program, number);
        return;
    }
    const unsigned value = take_data_byte();
    if (is_kept_control(status, number) != 0) {
        add_event(controls_, channel, number, value);
    } else if (status < status::key_pressure) {
        track_.channels_with_notes |= starts_note(status, value) << channel;
        add_event(starts_note(status, value) != 0 ? ons_ : offs_, channel, number, value);
    }
}

void TrackDecoder::add_event(Events& events, unsigned channel, unsigned number,
                             unsigned value) const {
    store(events.room[events.count++], track_.end, ons_.count,
          ChannelEvent::pack(channel, number, value));
}

/// GS and XG each have a message that turns a channel to drums or back. XG also has messages
/// for a bank and a program.
void TrackDecoder::decode_system_exclusive(std::string_view data) {
    const auto byte = [&](std::size_t index) { return big_endian(data.substr(index, 1)); };
    if (data.size() < 7) return;
    if (byte(0) == 0x41 && byte(2) == 0x42 && byte(3) == 0x12) {
        track_.is_gs = true;
        if (data.size() < 8 || byte(4) != 0x40 || byte(5) / 16 != 1 || byte(6) != 0x15) return;
        // GS counts its parts from channel 10, and then from channel 1.
        const unsigned part = byte(5) % 16;
        const unsigned channel = part == 0 ? drum_channel : part - (part <= drum_channel ? 1 : 0);
        add_event(controls_, channel, control::drum_mode, byte(7));
    } else if (byte(0) == 0x43 && byte(1) / 16 == 1 && byte(2) == 0x4C) {
        track_.is_xg = true;
        if (byte(3) != 0x08 || byte(4) >= channels || byte(6) > 127) return;
        if (byte(5) == 0x01) add_event(controls_, byte(4), control::bank, byte(6));
        if (byte(5) == 0x03) add_event(controls_, byte(4), control::program, byte(6));
        if (byte(5) == 0x07) add_event(controls_, byte(4), control::drum_mode, byte(6));
    }
}

void TrackDecoder::decode_meta_event(const Header& header, Score& score) {
    const unsigned type = big_endian(take(1));
    if (type == meta::end_of_track) {
        rest_ = {};
        return;
    }
    const std::string_view data = take(take_quantity());
    const auto byte = [&](std::size_t index) {
        return static_cast<int>(big_endian(data.substr(index, 1)));
    };
    const Tick tick = track_.end;
    if (type == meta::tempo && data.size() >= 3 && !header.is_smpte) {
        if (const std::uint32_t microseconds = big_endian(data.substr(0, 3)); microseconds > 0) {
            score.tempos.push_back(
                {.tick = tick, .seconds_per_quarter = microseconds / 1e6, .seconds = 0});
        }
    } else if (type == meta::metre && data.size() >= 2 && byte(0) > 0 && byte(1) <= 7) {
        score.metres.push_back({.tick = tick, .numerator = byte(0), .denominator = 1 << byte(1)});
    } else if (type == meta::key && data.size() >= 2 && (byte(0) <= 7 || byte(0) >= 256 - 7) &&
               byte(1) <= 1) {
        score.keys.push_back(
            {.tick = tick, .sharps = byte(0) <= 7 ? byte(0) : byte(0) - 256, .is_minor = byte(1)});
    } else if (type == meta::marker && data == primer_end_marker) {
        score.primer_end = tick;
    } else if (type == meta::marker) {
        score.markers.push_back({.tick = tick, .text = valid_utf8(data)});
    } else if (type == meta::track_name && track_.name.empty()) {
        track_.name = data;
    } else if (type == meta::sequencer && data.starts_with(tag::origin)) {
        score.origin = valid_utf8(data.substr(tag::origin.size()));
    } else if (type == meta::sequencer) {
        track_.continues_track |= data == tag::continues_track;
        track_.is_given |= data == tag::given;
        track_.is_chord_symbols |= data == tag::chord_symbols;
    } else if (type == meta::port && data.size() == 1) {
        track_.port = big_endian(data);
    }
    limits::other_events.check(score.tempos.size() + score.metres.size() + score.keys.size() +
                               score.markers.size());
}

std::string_view TrackDecoder::take(std::size_t count) {
    if (count > rest_.size()) throw FormatError("truncated: a track ends inside an event");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
}

unsigned TrackDecoder::take_data_byte() {
    return std::min(big_endian(take(1)), 127U);
}

/// The standard allows four bytes, but some writers go on for a very long silence.
std::size_t TrackDecoder::take_quantity() {
    constexpr int most_bytes = 6;
    std::size_t value = 0;
    for (int count = 0; count < most_bytes; ++count) {
        const unsigned byte = big_endian(take(1));
        value = (value << 7U) | (byte & 0x7FU);
        if (byte < 0x80) return value;
    }
    throw FormatError("damaged: a track has a number of more than six bytes");
}

} // namespace rostrum::formats::midi
