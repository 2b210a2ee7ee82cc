#include "formats/midi/reader.hpp"

#include "formats/limits.hpp"
#include "formats/midi/protocol.hpp"
#include "formats/text.hpp"

namespace rostrum::formats::midi {
namespace {

/// Each channel of a file track gets a copy of its name.
constexpr std::size_t longest_name = 1024;

void add_pedal(Score& score, const ChannelEvent& event, std::uint32_t track) {
    Pedal& added = score.pedal.emplace_back();
    added.tick = event.tick;
    added.track = track;
    added.value = event.value();
}

void scale_ticks(Score& score, Tick factor) {
    for (Note& note : score.notes) {
        note.start *= factor;
        note.end *= factor;
    }
    const auto scale = [factor](auto& events) {
        for (auto& event : events) {
            event.tick *= factor;
        }
    };
    scale(score.metres);
    scale(score.keys);
    scale(score.pedal);
    scale(score.markers);
    score.primer_end *= factor;
}

} // namespace

void Reader::read(std::string_view file, Score& score) {
    origins_.clear();
    loose_programs_ = {};
    loose_pedal_.clear();
    Chunks chunks(file);
    const Header& header = chunks.header();
    score.ticks_per_quarter = header.ticks_per_quarter;
    Tick start = 0;
    while (const auto events = chunks.next_track()) {
        const FileTrack& track = decoder_.decode(*events, start, header, score);
        add_track(track, score);
        start = header.tracks_in_sequence ? track.end : 0;
    }
    share_channel_events(score);
    if (header.tick_scale != 1) scale_ticks(score, header.tick_scale);
}

void Reader::add_track(const FileTrack& track, Score& score) {
    constexpr std::uint32_t no_track = UINT32_MAX;
    std::array<std::uint32_t, channels> track_of_channel{};
    for (unsigned channel = 0; channel < channels; ++channel) {
        const std::optional<std::uint8_t> program = track.programs[channel];
        if (((track.channels_with_notes >> channel) & 1U) == 0) {
            track_of_channel[channel] = no_track;
            loose_programs_[channel] = program.value_or(loose_programs_[channel]);
            continue;
        }
        if (!track.continues_track || origins_.empty() || origins_.back().channel != channel) {
            score.add_track(valid_utf8(track.name.substr(0, longest_name)), program.value_or(0),
                            channel == drum_channel);
            score.tracks.back().is_given = track.is_given;
            score.tracks.back().is_chord_symbols = track.is_chord_symbols;
            origins_.push_back({.channel = channel, .has_program = program.has_value()});
        }
        track_of_channel[channel] = static_cast<std::uint32_t>(origins_.size() - 1);
    }
    limits::tracks.check(origins_.size());
    limits::notes.check(score.notes.size() + track.ons.size());
    limits::other_events.check(score.pedal.size() + loose_pedal_.size() + track.pedal.size());

    pairing_.pair(track.ons, track.offs, track.end, track_of_channel, score.notes);
    for (const ChannelEvent& event : track.pedal) {
        if (const std::uint32_t own = track_of_channel[event.channel()]; own != no_track) {
            add_pedal(score, event, own);
        } else {
            loose_pedal_.push_back(event);
        }
    }
}

/// Programs and pedal are often kept in a track of their own, and hold for the whole channel.
void Reader::share_channel_events(Score& score) const {
    std::array<std::vector<std::uint32_t>, channels> tracks_of_channel;
    for (std::uint32_t index = 0; index < origins_.size(); ++index) {
        const Origin& origin = origins_[index];
        if (!origin.has_program) score.tracks[index].program = loose_programs_[origin.channel];
        if (!loose_pedal_.empty()) tracks_of_channel[origin.channel].push_back(index);
    }
    for (const ChannelEvent& event : loose_pedal_) {
        for (const std::uint32_t index : tracks_of_channel[event.channel()]) {
            add_pedal(score, event, index);
        }
        limits::other_events.check(score.pedal.size());
    }
}

} // namespace rostrum::formats::midi
