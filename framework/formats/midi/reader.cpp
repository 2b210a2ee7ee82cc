#include "formats/midi/reader.hpp"

#include "formats/limits.hpp"
#include "formats/midi/protocol.hpp"
#include "formats/text.hpp"

namespace rostrum::formats::midi {
namespace {

/// Each channel of a file track gets a copy of its name.
constexpr std::size_t longest_name = 1024;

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
    channels_.clear();
    Chunks chunks(file);
    const Header& header = chunks.header();
    score.ticks_per_quarter = header.ticks_per_quarter;
    Tick start = 0;
    while (const auto events = chunks.next_track()) {
        const FileTrack& track = decoder_.decode(*events, start, header, score);
        add_track(track, score);
        start = header.tracks_in_sequence ? track.end : 0;
    }
    channels_.apply(score);
    if (header.tick_scale != 1) scale_ticks(score, header.tick_scale);
}

void Reader::add_track(const FileTrack& track, Score& score) {
    std::array<std::uint32_t, channels> track_of_channel{};
    for (unsigned left = track.channels_with_notes; left != 0; left &= left - 1) {
        const auto channel = static_cast<unsigned>(std::countr_zero(left));
        if (!track.continues_track || !channels_.is_last_track(track.port, channel)) {
            score.add_track(valid_utf8(track.name.substr(0, longest_name)));
            score.tracks.back().is_given = track.is_given;
            score.tracks.back().is_chord_symbols = track.is_chord_symbols;
            channels_.add_track(track.port, channel);
        }
        track_of_channel[channel] = static_cast<std::uint32_t>(score.tracks.size() - 1);
    }
    limits::tracks.check(score.tracks.size());
    limits::notes.check(score.notes.size() + track.ons.size());
    pairing_.pair(track.ons, track.offs, track.end, track_of_channel, score.notes);
    channels_.add(track, pairing_, score);
}

} // namespace rostrum::formats::midi
